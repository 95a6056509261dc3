import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { IsOptional } from 'class-validator';
import { InvalidInput, NotFound, Refused } from '#infra/errors';
import { Engine } from '../../engine/engine.js';
import { ConsentInput } from '../../operation/consent.js';
import { IsLine } from '../../operation/inputs.js';
import { AdminCommand } from '../../operation/operation.js';
import { because } from '../../operation/refusal-codes.js';
import { listProblems, type WantedLink } from './link-edits.js';
import type { LinkReport } from './link-report.js';
import { readLink } from './link.command.js';
import { writeLinks } from './write-links.js';

export class LinkCustomDataInput extends ConsentInput {
  /** The key of `custom_data` that holds the account's id. */
  @IsLine(255) key!: string;
  @IsOptional() @IsLine(255) resource_key?: string;
}

/**
 * Takes over the accounts that a site has so far kept in `custom_data`. The browser can write
 * there, so this happens once, at an admin's word, and never overrides a token or a link.
 */
export class LinkCustomData extends AdminCommand<LinkCustomDataInput, LinkReport>(
  LinkCustomDataInput,
) {}

/** PostgreSQL gives a number's digits as text, so that a 64-bit id is not rounded. */
const valueAt = (key: string): string => `
  CASE WHEN jsonb_typeof(custom_data -> ${key}) = 'number' THEN to_jsonb(custom_data ->> ${key})
       ELSE nullif(custom_data -> ${key}, '""') END`;

const CLAIMS = `
  SELECT subscription_id, ${valueAt('$1::text')} AS account_id, ${valueAt('$2::text')} AS resource,
         s.account_id IS NOT NULL OR EXISTS (
           SELECT FROM paddle.links l WHERE l.subscription_id = s.subscription_id) AS is_decided
  FROM paddle.subscriptions s WHERE custom_data ->> $1::text <> '' ORDER BY subscription_id`;

interface Claim {
  subscription_id: string;
  is_decided: boolean;
}

@CommandHandler(LinkCustomData)
export class LinkCustomDataHandler implements ICommandHandler<LinkCustomData> {
  constructor(private readonly engine: Engine) {}

  async execute({ input, caller }: LinkCustomData): Promise<LinkReport> {
    const { key, resource_key } = input;
    const claims = await this.engine.database.query<Claim>(CLAIMS, [key, resource_key]);
    if (claims.length === 0) {
      throw new NotFound(
        `No subscription has ${key} in its custom_data. Check the key's spelling.`,
        because('unknown_key', { key }),
      );
    }
    const links = readClaims(claims, key);
    const report = await writeLinks(this.engine, links, input, caller);
    return { ...report, unchanged: claims.length - report.edits.length };
  }
}

function readClaims(claims: readonly Claim[], key: string): WantedLink[] {
  const links: WantedLink[] = [];
  const problems: string[] = [];
  for (const { is_decided, ...claim } of claims) {
    try {
      if (!is_decided) links.push(readLink(claim));
    } catch (error) {
      if (!(error instanceof InvalidInput)) throw error;
      problems.push(`${claim.subscription_id}: ${error.message}`);
    }
  }
  if (problems.length === 0) return links;
  throw new Refused(
    `${listProblems(problems)} Link or unlink these by hand, then repeat this.`,
    because('unusable_custom_data', { key }),
  );
}
