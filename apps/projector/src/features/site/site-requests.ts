import { Type } from 'class-transformer';
import { IsInt, IsOptional, Max, Min } from 'class-validator';
import { IsId, IsSiteId } from '../../operation/inputs.js';

export class CustomerInput {
  @IsId() id!: string;
}

export class EntitlementsInput {
  @IsSiteId() id!: string;
  @IsOptional() @IsSiteId() resource?: string;
  @IsOptional() @IsSiteId() plan?: string;
}

export class CheckoutTokenInput {
  @IsSiteId() account_id!: string;
  @IsOptional() @IsSiteId() resource?: string;
}

export class ChangesInput {
  @Type(() => Number) @IsOptional() @Max(Number.MAX_SAFE_INTEGER) @Min(0) @IsInt() after: number =
    0;
  @Type(() => Number) @IsOptional() @Max(10_000) @Min(1) @IsInt() limit: number = 100;
}
