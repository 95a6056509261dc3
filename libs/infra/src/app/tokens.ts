import { timingSafeEqual } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Settings } from '../settings.js';
import { WrongTokens } from './wrong-tokens.js';

export type Holder = 'admin' | 'viewer' | 'site';

/** The one place where a token is checked, so that every wrong one is counted. */
@Injectable()
export class Tokens {
  constructor(
    private readonly settings: Settings,
    private readonly wrongTokens: WrongTokens,
  ) {}

  /** Whose token this is, if anyone's. */
  holderOf(offered: string | undefined, address: string): Holder | undefined {
    if (!offered) return undefined;
    if (isToken(offered, this.settings.ADMIN_TOKEN)) return 'admin';
    if (isToken(offered, this.settings.SITE_TOKEN)) return 'site';
    if (isToken(offered, this.settings.VIEWER_TOKEN)) return 'viewer';
    this.wrongTokens.add(address);
    return undefined;
  }

  bearerOf({ headers: { authorization = '' }, ip }: FastifyRequest): Holder | undefined {
    return this.holderOf(/^Bearer +(.+)$/i.exec(authorization)?.[1], ip);
  }
}

/** Compares in constant time. A token that is not set matches nothing. */
function isToken(offered: string, token: string | undefined): boolean {
  if (!token) return false;
  const [theirs, ours] = [Buffer.from(offered), Buffer.from(token)];
  const isAsLong = theirs.length === ours.length;
  return timingSafeEqual(isAsLong ? theirs : ours, ours) && isAsLong;
}
