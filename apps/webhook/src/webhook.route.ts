import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyError, FastifyInstance, FastifyReply } from 'fastify';
import { type DeliveryOutcome, isRefusal, REFUSALS } from '#domain/log/delivery';
import { readEnvelope } from '#domain/log/envelope';
import { signatureFault } from '#domain/log/signature';
import { Settings } from '#infra/settings';
import { BodyReader } from './body-reader.js';
import { DeliveryCounts } from './delivery-counts.js';
import { DeliveryMetrics } from './delivery-metrics.js';
import { GroupCommit } from './group-commit.js';

interface Result {
  outcome: DeliveryOutcome;
  /** For the sender. */
  detail?: string;
  /** For the log only. */
  cause?: string;
}

/** `POST /paddle/webhook`: verify, append, answer. It sits on Fastify itself, for speed. */
@Injectable()
export class WebhookRoute implements OnModuleInit {
  constructor(
    private readonly host: HttpAdapterHost,
    private readonly settings: Settings,
    private readonly bodies: BodyReader,
    private readonly commits: GroupCommit,
    private readonly counts: DeliveryCounts,
    private readonly metrics: DeliveryMetrics,
  ) {}

  onModuleInit(): void {
    const fastify = this.host.httpAdapter.getInstance<FastifyInstance>();
    // The signature covers the exact bytes, so Fastify leaves the body to the handler.
    fastify.removeAllContentTypeParsers();
    fastify.addContentTypeParser('*', (_request, _body, done) => done(null));
    fastify.post('/paddle/webhook', {
      handler: async ({ raw }, reply) => {
        const body = await this.bodies.read(raw);
        if (typeof body === 'string') return this.answer(reply, { outcome: body });

        const startedAt = performance.now();
        const result = await this.receive(raw.headers['paddle-signature']?.toString(), body);
        return this.answer(reply, result, performance.now() - startedAt);
      },
      errorHandler: (error, _, reply) => void reply.send(this.answer(reply, resultOf(error))),
    });
  }

  private receive(header: string | undefined, body: Buffer): Result | Promise<Result> {
    const { PADDLE_WEBHOOK_SECRET: secrets, SIGNATURE_TOLERANCE_SECONDS } = this.settings;
    if (!secrets) return { outcome: 'no_secret' };

    const policy = { secrets, toleranceSeconds: SIGNATURE_TOLERANCE_SECONDS };
    const fault = signatureFault(header, body, policy, Math.floor(Date.now() / 1000));
    if (fault === 'missing_signature' && body.includes('p_signature')) {
      return { outcome: 'paddle_classic' };
    }
    if (fault) return { outcome: fault };

    const envelope = readEnvelope(body);
    if ('problem' in envelope) return { outcome: 'bad_envelope', detail: envelope.problem };
    return this.commits.append({ envelope, body });
  }

  private answer(reply: FastifyReply, { outcome, detail, cause }: Result, elapsedMs = 0): object {
    this.counts.add(outcome, cause);
    this.metrics.add(outcome, elapsedMs);
    if (!isRefusal(outcome)) return { status: outcome };

    const { code, advice } = REFUSALS[outcome];
    reply.code(code);
    return { status: 'refused', reason: outcome, detail: detail ?? advice };
  }
}

function resultOf({ statusCode = 500, message }: FastifyError): Result {
  return { outcome: statusCode < 500 ? 'incomplete_request' : 'error', cause: message };
}
