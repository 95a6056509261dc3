import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Type } from 'class-transformer';
import { IsInt, IsOptional, IsString, Max, Min } from 'class-validator';
import type { Instant } from '#domain/instant';
import { Database } from '#infra/database/database';
import { InvalidInput } from '#infra/errors';
import { IsLine, IsSiteId, IsTime } from '../admin/inputs.js';
import { AdminCommand } from '../admin/operation.js';
import { recordAction } from '../admin/record-action.js';
import { readPlanName } from '../catalog/catalog-document.js';
import { announceStart, GRANT_COLUMNS, type GrantRecord } from './grants.js';

export class GrantInput {
  @IsSiteId() account_id!: string;
  @IsString() plan!: string;
  @IsOptional() @IsSiteId() resource?: string;
  @Type(() => Number) @IsOptional() @Max(1_000_000_000) @Min(1) @IsInt() quantity?: number;
  @IsTime() until!: Instant;
  @IsLine(1000) reason!: string;
}

export interface Granted extends GrantRecord {
  /** False for a plan that is only ever given by hand, or for a misspelt one. */
  is_in_catalog: boolean;
}

/** Gives an account a plan by hand, from now until a set time. */
export class Grant extends AdminCommand<GrantInput, Granted>(GrantInput) {}

@CommandHandler(Grant)
export class GrantHandler implements ICommandHandler<Grant> {
  constructor(private readonly database: Database) {}

  execute({ input, caller }: Grant): Promise<Granted> {
    const { account_id, resource, quantity, reason, until } = input;
    const plan = readPlanName(input.plan);
    return this.database.transaction(async (tx) => {
      const [grant] = await tx.query<Granted>(
        `INSERT INTO paddle.grants (account_id, resource, plan, quantity, reason, ends_at)
         SELECT $1, $2, $3, $4, $5, $6 WHERE $6 > now()
         RETURNING ${GRANT_COLUMNS},
                   EXISTS (SELECT FROM paddle.catalog c WHERE c.plan = $3) AS is_in_catalog`,
        [account_id, resource, plan, quantity ?? 1, reason, until],
      );
      if (!grant) throw new InvalidInput(`until must be in the future, and ${until} has passed.`);
      await recordAction(tx, caller, 'grant', grant);
      await announceStart(tx, grant);
      return grant;
    });
  }
}
