import {
  type CanActivate,
  type ExecutionContext,
  ForbiddenException,
  Injectable,
  UnauthorizedException,
} from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Tokens } from './tokens.js';

@Injectable()
export class AdminGuard implements CanActivate {
  constructor(private readonly tokens: Tokens) {}

  canActivate(context: ExecutionContext): boolean {
    const http = context.switchToHttp();
    const holder = this.tokens.bearerOf(http.getRequest());
    if (holder === 'admin') return true;
    if (holder === 'site') {
      throw new ForbiddenException(
        "SITE_TOKEN opens only the site's routes. This needs ADMIN_TOKEN.",
      );
    }
    throw unauthorized(http.getResponse(), 'ADMIN_TOKEN');
  }
}

@Injectable()
export class SiteGuard implements CanActivate {
  constructor(private readonly tokens: Tokens) {}

  canActivate(context: ExecutionContext): boolean {
    const http = context.switchToHttp();
    if (this.tokens.bearerOf(http.getRequest())) return true;
    throw unauthorized(http.getResponse(), 'SITE_TOKEN');
  }
}

export function unauthorized(reply: FastifyReply, setting: string): UnauthorizedException {
  reply.header('www-authenticate', 'Bearer');
  return new UnauthorizedException(
    `Send "Authorization: Bearer" with the value of ${setting}. Without that setting this is closed.`,
  );
}
