import { Controller, Get, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Guest } from './guest.js';
import { Readiness } from './readiness.js';

@Controller()
export class HealthController {
  constructor(
    private readonly readiness: Readiness,
    private readonly guest: Guest,
  ) {}

  @Get('healthz')
  health(): object {
    return { status: 'ok' };
  }

  @Get('readyz')
  async ready(@Res({ passthrough: true }) reply: FastifyReply): Promise<object> {
    const [own, ofGuest] = await Promise.all([
      this.readiness.obstacle(),
      this.guest.app?.get(Readiness).obstacle(),
    ]);
    const reason = own ?? ofGuest;
    if (!reason) return { status: 'ready' };
    reply.code(503);
    return { status: 'not_ready', reason };
  }
}
