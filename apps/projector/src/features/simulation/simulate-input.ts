import { Type } from 'class-transformer';
import { IsIn, IsInt, IsOptional, IsString, Max, Min } from 'class-validator';
import { InvalidInput } from '#infra/errors';
import { IsFlag, IsId, IsSiteId } from '../../operation/inputs.js';

/** The fields that each action needs, and the others that it takes. */
const FIELDS = {
  subscribe: { needs: ['account_id', 'plan'], takes: ['resource', 'quantity', 'trial'] },
  buy: { needs: ['account_id', 'plan'], takes: ['resource', 'quantity'] },
  renew: { needs: ['id'], takes: [] },
  fail: { needs: ['id'], takes: [] },
  pause: { needs: ['id'], takes: [] },
  resume: { needs: ['id'], takes: [] },
  cancel: { needs: ['id'], takes: ['at_period_end'] },
  refund: { needs: ['id'], takes: [] },
};

export type SimulatedAction = keyof typeof FIELDS;
export const SIMULATED_ACTIONS = Object.keys(FIELDS) as SimulatedAction[];

export class SimulateInput {
  @IsIn(SIMULATED_ACTIONS) action!: SimulatedAction;
  @IsOptional() @IsSiteId() account_id?: string;
  @IsOptional() @IsString() plan?: string;
  @IsOptional() @IsSiteId() resource?: string;
  @Type(() => Number) @IsOptional() @Max(1_000_000) @Min(1) @IsInt() quantity?: number;
  @IsFlag() trial?: boolean;
  /** A subscription that was simulated. `refund` takes a transaction too. */
  @IsOptional() @IsId() id?: string;
  @IsFlag() at_period_end?: boolean;
}

/** A field that went unheeded would let a site's test pass without testing what it says. */
export function checkFields({ action, ...fields }: SimulateInput): void {
  const { needs, takes } = FIELDS[action];
  const given = Object.entries(fields).flatMap(([name, value]) =>
    value === undefined || value === false ? [] : name,
  );
  const missing = needs.filter((name) => !given.includes(name));
  const stray = given.filter((name) => ![...needs, ...takes].includes(name));
  if (missing.length > 0) throw new InvalidInput(`${action} needs ${missing.join(' and ')}.`);
  if (stray.length > 0) throw new InvalidInput(`${action} does not take ${stray.join(' or ')}.`);
}
