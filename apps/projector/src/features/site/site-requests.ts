import { Type } from 'class-transformer';
import { IsInt, IsOptional, Max, Min } from 'class-validator';
import { IsId, IsExactSiteId } from '../../operation/inputs.js';

export class CustomerInput {
  @IsId() id!: string;
}

export class EntitlementsInput {
  @IsExactSiteId() id!: string;
  @IsOptional() @IsExactSiteId() resource?: string;
  @IsOptional() @IsExactSiteId() plan?: string;
}

export class CheckoutTokenInput {
  @IsExactSiteId() account_id!: string;
  @IsOptional() @IsExactSiteId() resource?: string;
}

export class ChangesInput {
  @Type(() => Number) @IsOptional() @Max(Number.MAX_SAFE_INTEGER) @Min(0) @IsInt() after: number =
    0;
  @Type(() => Number) @IsOptional() @Max(10_000) @Min(1) @IsInt() limit: number = 100;
}
