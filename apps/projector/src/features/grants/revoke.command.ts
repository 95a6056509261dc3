import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { IsOptional } from 'class-validator';
import { Raw } from 'typeorm';
import { Database } from '#infra/database/database';
import { NotFound } from '#infra/errors';
import { IsId, IsLine, IsSiteId } from '../../operation/inputs.js';
import { AdminCommand } from '../../operation/operation.js';
import { because } from '../../operation/refusal-codes.js';
import { Field, Is } from '../../operation/shapes.js';
import { recordAction } from '../actions/record-action.js';
import { readPlanName } from '../catalog/read-catalog-document.js';
import { endGrants } from './end-grants.js';
import { GrantRecord } from './grant.entity.js';

/** Each optional field narrows which of the account's grants end. */
export class RevokeInput {
  @IsSiteId() account_id!: string;
  @IsOptional() @IsLine(100) plan?: string;
  @IsOptional() @IsSiteId() resource?: string;
  @IsOptional() @IsId() grant_id?: string;
}

export class Revoked {
  @Field(Is.listOf(Is.a(GrantRecord))) grants!: GrantRecord[];
}

/** Ends an account's grants now. What it pays for stays. */
export class Revoke extends AdminCommand<RevokeInput, Revoked>(RevokeInput) {}

@CommandHandler(Revoke)
export class RevokeHandler implements ICommandHandler<Revoke> {
  constructor(private readonly database: Database) {}

  execute({ input, caller }: Revoke): Promise<Revoked> {
    const { account_id, plan, resource, grant_id } = input;
    return this.database.transaction(async (tx) => {
      const where = {
        // The input is trimmed, and a stored id may not be.
        account_id: Raw((column) => `btrim(${column}) = :account_id`, { account_id }),
        ends_at: Raw((column) => `${column} > now()`),
        is_end_announced: false,
        ...(plan && { plan: readPlanName(plan) }),
        ...(resource && { resource }),
        ...(grant_id && { grant_id }),
      };
      const grants = await endGrants(tx, { where, lock: { mode: 'pessimistic_write' } }, 'now');
      if (grants.length === 0) {
        throw new NotFound(
          `Account ${account_id} has no such running grant. To end a subscription, cancel it at Paddle.`,
          because('no_running_grant', { account_id }),
        );
      }
      await recordAction(tx, caller, 'revoke', { grants });
      return { grants };
    });
  }
}
