import type { FastifyReply } from 'fastify';

const errorPage = (reply: FastifyReply, status: number): FastifyReply =>
  reply.code(status).type('text/html').send(`<html><body><h1>Error ${status}</h1></body></html>`);

export const apiError = (reply: FastifyReply, status: number, code: string): FastifyReply =>
  reply.code(status).send({
    error: {
      type: status < 500 ? 'request_error' : 'api_error',
      code,
      detail: code.replaceAll('_', ' '),
    },
  });

/** The ways in which Paddle's API, or the proxy in front of it, fails a request. */
export const API_FAULTS = {
  rate_limit: (reply) => errorPage(reply.header('retry-after', '1'), 429),
  server_error: (reply) => apiError(reply, 500, 'internal_error'),
  html_error: (reply) => errorPage(reply, 502),
  invalid_key: (reply) => apiError(reply, 403, 'invalid_token'),
  forbidden: (reply) => apiError(reply, 403, 'forbidden'),
  cut_connection: (reply) => reply.hijack().raw.destroy(),
  no_answer: (reply) => reply.hijack(),
} satisfies Record<string, (reply: FastifyReply) => unknown>;

export type ApiFault = keyof typeof API_FAULTS;
