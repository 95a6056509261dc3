import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { IsOptional } from 'class-validator';
import { Database } from '#infra/database/database';
import { NotFound } from '#infra/errors';
import { IsId, IsLine, IsSiteId } from '../admin/inputs.js';
import { AdminCommand } from '../admin/operation.js';
import { recordAction } from '../admin/record-action.js';
import { readPlanName } from '../catalog/catalog-document.js';
import { announceEnds, GRANT_COLUMNS, type GrantRecord } from './grants.js';

/** Each optional field narrows which of the account's grants end. */
export class RevokeInput {
  @IsSiteId() account_id!: string;
  @IsOptional() @IsLine(100) plan?: string;
  @IsOptional() @IsSiteId() resource?: string;
  @IsOptional() @IsId() grant_id?: string;
}

interface Revoked {
  grants: GrantRecord[];
}

/** Ends an account's grants now. What it pays for stays. */
export class Revoke extends AdminCommand<RevokeInput, Revoked>(RevokeInput) {}

@CommandHandler(Revoke)
export class RevokeHandler implements ICommandHandler<Revoke> {
  constructor(private readonly database: Database) {}

  execute({ input, caller }: Revoke): Promise<Revoked> {
    const { account_id, plan, resource, grant_id } = input;
    return this.database.transaction(async (tx) => {
      const grants = await tx.query<GrantRecord>(
        `UPDATE paddle.grants SET ends_at = now(), is_end_announced = true
         WHERE account_id = $1 AND ends_at > now() AND NOT is_end_announced
           AND ($2::text IS NULL OR plan = $2) AND ($3::text IS NULL OR resource = $3)
           AND ($4::text IS NULL OR grant_id = $4)
         RETURNING ${GRANT_COLUMNS}`,
        [account_id, plan && readPlanName(plan), resource, grant_id],
      );
      if (grants.length === 0) {
        throw new NotFound(
          `Account ${account_id} has no such running grant. "explain" lists its grants. ` +
            'To end a subscription, cancel it at Paddle.',
        );
      }
      await recordAction(tx, caller, 'revoke', { grants });
      await announceEnds(tx, grants);
      return { grants };
    });
  }
}
