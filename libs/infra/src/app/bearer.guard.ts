import { createHash, timingSafeEqual } from 'node:crypto';
import {
  type CanActivate,
  type ExecutionContext,
  ForbiddenException,
  Injectable,
  UnauthorizedException,
} from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Settings } from '../settings.js';

/** Compares in constant time. A token that is not set matches nothing. */
export function isToken(offered: string | undefined, token: string | undefined): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return !!offered && !!token && timingSafeEqual(digest(offered), digest(token));
}

@Injectable()
export class AdminGuard implements CanActivate {
  constructor(private readonly settings: Settings) {}

  canActivate(context: ExecutionContext): boolean {
    const offered = bearerOf(context);
    if (isToken(offered, this.settings.ADMIN_TOKEN)) return true;
    if (isToken(offered, this.settings.SITE_TOKEN)) {
      throw new ForbiddenException(
        "SITE_TOKEN opens only the site's routes. This needs ADMIN_TOKEN.",
      );
    }
    throw unauthorized(context, 'ADMIN_TOKEN');
  }
}

@Injectable()
export class SiteGuard implements CanActivate {
  constructor(private readonly settings: Settings) {}

  canActivate(context: ExecutionContext): boolean {
    const offered = bearerOf(context);
    const { SITE_TOKEN, ADMIN_TOKEN } = this.settings;
    if (isToken(offered, SITE_TOKEN) || isToken(offered, ADMIN_TOKEN)) return true;
    throw unauthorized(context, 'SITE_TOKEN');
  }
}

function bearerOf(context: ExecutionContext): string | undefined {
  const { authorization = '' } = context.switchToHttp().getRequest<FastifyRequest>().headers;
  return /^Bearer +(\S+)$/i.exec(authorization)?.[1];
}

function unauthorized(context: ExecutionContext, setting: string): UnauthorizedException {
  context.switchToHttp().getResponse<FastifyReply>().header('www-authenticate', 'Bearer');
  return new UnauthorizedException(
    `Send "Authorization: Bearer" with the value of ${setting}. Without that setting this is closed.`,
  );
}
