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
    const http = context.switchToHttp();
    const offered = bearerOf(http.getRequest());
    if (isToken(offered, this.settings.ADMIN_TOKEN)) return true;
    if (isToken(offered, this.settings.SITE_TOKEN)) {
      throw new ForbiddenException(
        "SITE_TOKEN opens only the site's routes. This needs ADMIN_TOKEN.",
      );
    }
    throw unauthorized(http.getResponse(), 'ADMIN_TOKEN');
  }
}

@Injectable()
export class SiteGuard implements CanActivate {
  constructor(private readonly settings: Settings) {}

  canActivate(context: ExecutionContext): boolean {
    const http = context.switchToHttp();
    if (hasAnyToken(http.getRequest(), this.settings)) return true;
    throw unauthorized(http.getResponse(), 'SITE_TOKEN');
  }
}

export function hasAnyToken(request: FastifyRequest, settings: Settings): boolean {
  const offered = bearerOf(request);
  return isToken(offered, settings.SITE_TOKEN) || isToken(offered, settings.ADMIN_TOKEN);
}

function bearerOf({ headers: { authorization = '' } }: FastifyRequest): string | undefined {
  return /^Bearer +(\S+)$/i.exec(authorization)?.[1];
}

export function unauthorized(reply: FastifyReply, setting: string): UnauthorizedException {
  reply.header('www-authenticate', 'Bearer');
  return new UnauthorizedException(
    `Send "Authorization: Bearer" with the value of ${setting}. Without that setting this is closed.`,
  );
}
