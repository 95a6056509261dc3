import { applyDecorators } from '@nestjs/common';
import { Transform } from 'class-transformer';
import { IsLine } from '../admin/inputs.js';

/** The site's name for an account or a resource. A number is its digits, unless JSON rounded it. */
export function IsSiteId(): PropertyDecorator {
  return applyDecorators(
    Transform(({ value }) => (Number.isSafeInteger(value) ? String(value) : (value as unknown))),
    IsLine(255),
  );
}
