import { STATUS_CODES } from 'node:http';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { FastifyError, FastifyReply } from 'fastify';
import { DatabaseUnavailable } from '#infra/database/faults';
import { InvalidInput, messageOf, NotFound, Refused, UserError } from '#infra/errors';
import { Log } from '#infra/log';
import { PaddleApiError } from '#infra/paddle/api-error';

/** RFC 9457 problem details. */
interface Problem {
  type: 'about:blank';
  title?: string;
  status: number;
  detail: string;
}

export function problemOf(error: unknown, log: Log): Problem {
  const status = statusOf(error);
  if (status === 500) log.error({ err: error }, 'A request failed');
  const detail =
    status === 500 ? "This failed. The service's log has the cause." : messageOf(error);
  const report = error instanceof Refused ? error.report : undefined;
  return { ...report, type: 'about:blank', title: STATUS_CODES[status], status, detail };
}

@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(private readonly log: Log) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const problem = problemOf(error, this.log);
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    reply.code(problem.status).type('application/problem+json').send(problem);
  }
}

function statusOf(error: unknown): number {
  if (error instanceof InvalidInput) return 400;
  if (error instanceof NotFound) return 404;
  if (error instanceof PaddleApiError) return 502;
  if (error instanceof UserError) return 409;
  if (error instanceof DatabaseUnavailable) return 503;
  if (error instanceof HttpException) return error.getStatus();
  return (error as Partial<FastifyError> | undefined)?.statusCode ?? 500;
}
