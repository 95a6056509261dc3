import { applyDecorators, Controller, HttpCode, UseGuards } from '@nestjs/common';
import {
  ApiBearerAuth,
  ApiBody,
  type SchemaObject,
  ApiDefaultResponse,
  ApiOkResponse,
  ApiOperation,
  ApiQuery,
  ApiTags,
} from '@nestjs/swagger';
import { targetConstructorToSchema } from 'class-validator-jsonschema';
import { isObject } from '#domain/json';
import { AdminGuard, SiteGuard } from '#infra/app/bearer.guard';
import { withoutNulls } from '#infra/validate';
import type { Caller } from '../admin/caller.js';

export const API_CALLER: Caller = { actor: 'api' };

export type Schema = SchemaObject;
type Shape = new () => object;

export const AdminRoutes = (): ClassDecorator => routes('admin', AdminGuard);
export const SiteRoutes = (): ClassDecorator => routes('site', SiteGuard);

function routes(tag: string, guard: typeof AdminGuard | typeof SiteGuard): ClassDecorator {
  return applyDecorators(
    Controller('api/v1'),
    UseGuards(guard),
    ApiTags(tag),
    ApiBearerAuth(),
    ApiDefaultResponse({ description: 'An error, as RFC 9457 problem details.' }),
  );
}

interface Description {
  query?: Shape;
  body?: Shape | Schema;
  /** The fields of the input that come from the path. */
  path?: string[];
  result?: Schema;
}

/** Describes a route in OpenAPI, from the same classes that validate its input. */
export function Describe(summary: string, parts: Description = {}): MethodDecorator {
  const { query, body, path = [], result = { type: 'object' } } = parts;
  const parameters = query ? schemaOf(query, path) : {};
  return applyDecorators(
    HttpCode(200),
    ApiOperation({ summary }),
    ApiOkResponse({ description: 'Done.', schema: result }),
    ...Object.entries(parameters.properties ?? {}).map(([name, schema]) =>
      ApiQuery({ name, schema, required: parameters.required?.includes(name) ?? false }),
    ),
    ...(body
      ? [ApiBody({ schema: typeof body === 'function' ? schemaOf(body, path) : body })]
      : []),
  );
}

function schemaOf(shape: Shape, omitted: string[]): Schema {
  const { properties = {}, required } = targetConstructorToSchema(shape) as Schema;
  const fields = Object.entries(properties).filter(([name]) => !omitted.includes(name));
  return {
    type: 'object',
    // Our patterns need JavaScript's Unicode mode, which OpenAPI's do not have.
    properties: Object.fromEntries(
      fields.map(([name, field]) => [name, { ...field, pattern: undefined }]),
    ),
    required: required?.filter((name) => !omitted.includes(name)),
  };
}

/**
 * One input from a request's parts. An option counts wherever it is given, so that a `dry_run`
 * in the query string is never taken for a real run.
 */
export function inputOf(query: object, body: unknown = {}, path: object = {}): unknown {
  return isObject(body) ? { ...query, ...withoutNulls(body), ...path } : body;
}
