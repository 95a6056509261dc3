import { applyDecorators, RequestMethod } from '@nestjs/common';
import { METHOD_METADATA, PATH_METADATA } from '@nestjs/common/constants.js';
import { DiscoveryService } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import {
  ApiBearerAuth,
  ApiBody,
  ApiDefaultResponse,
  ApiHeader,
  ApiOkResponse,
  ApiOperation,
  ApiParam,
  ApiQuery,
  ApiTags,
  DocumentBuilder,
  type OpenAPIObject,
  type SchemaObject,
  SwaggerModule,
} from '@nestjs/swagger';
import { targetConstructorToSchema } from 'class-validator-jsonschema';
import { AUDIENCE, type Description, DESCRIPTION } from '../operation/routes.js';
import { type Class, Is } from '../operation/shapes.js';
import { Problem, PROBLEM_JSON } from './problem.filter.js';

/**
 * Built once per process: Swagger's decorators change the controller classes, and must not be
 * applied twice.
 */
let document: OpenAPIObject | undefined;

/**
 * The API's description, from each route's input class and its `Describe`. Swagger's decorators
 * are applied only here, so that a command, which loads the controllers too, need not load them.
 */
export function openApiOf(app: NestFastifyApplication): OpenAPIObject {
  if (document) return document;
  for (const { metatype } of app.get(DiscoveryService).getControllers()) {
    if (metatype && Reflect.hasMetadata(AUDIENCE, metatype)) describeController(metatype as Class);
  }
  const header = new DocumentBuilder()
    .setTitle('paddle-ledger')
    .setVersion('1')
    .addBearerAuth({
      type: 'http',
      scheme: 'bearer',
      bearerFormat: 'ADMIN_TOKEN, VIEWER_TOKEN or SITE_TOKEN',
    })
    .build();
  // With a second tag, a generator that makes a class for each tag would write every call twice.
  document = SwaggerModule.createDocument(app, header, { autoTagControllers: false });
  document.components = {
    ...document.components,
    schemas: Object.fromEntries(titledSchemasIn(document.paths)),
  };
  return document;
}

/**
 * Every titled schema in this part of the document, for `components`, from which client generators
 * take their type names. `nullable` is dropped, since it describes one field and not the type.
 */
function titledSchemasIn(part: unknown): [string, SchemaObject][] {
  if (typeof part !== 'object' || part === null) return [];
  const inner = Object.values(part).flatMap(titledSchemasIn);
  const { nullable, ...schema } = part as SchemaObject;
  return typeof schema.title === 'string' ? [[schema.title, schema], ...inner] : inner;
}

function describeController(controller: Class): void {
  const prototype = controller.prototype as object;
  for (const [name, method] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    const handler = method.value as object;
    const description = Reflect.getMetadata(DESCRIPTION, handler) as Description | undefined;
    if (!description) continue;
    const [input] = Reflect.getMetadata('design:paramtypes', prototype, name) as Class[];
    applyDecorators(
      ApiTags(Reflect.getMetadata(AUDIENCE, controller) as string),
      ApiBearerAuth(),
      ApiOperation({ summary: description.summary }),
      ...describeResponses(description),
      ...(description.header ? [ApiHeader({ name: description.header, required: false })] : []),
      ...(input ? describeInput(input, handler, description) : []),
    )(prototype, name, method);
  }
}

function describeResponses({
  result,
  mediaType = 'application/json',
}: Description): MethodDecorator[] {
  return [
    ApiOkResponse({ description: 'Done.', content: { [mediaType]: { schema: result.schema } } }),
    ApiDefaultResponse({
      description: 'An error, as RFC 9457 problem details.',
      content: { [PROBLEM_JSON]: { schema: Is.a(Problem).schema } },
    }),
  ];
}

function describeInput(
  input: Class,
  handler: object,
  { document }: Description,
): MethodDecorator[] {
  const { properties = {}, required = [] } = targetConstructorToSchema(input) as SchemaObject;
  // Our patterns need JavaScript's Unicode mode, which OpenAPI's do not have.
  const fields = Object.entries(properties).map(([name, field]) => ({
    name,
    schema: { ...field, pattern: undefined },
    required: required.includes(name),
  }));
  const segments = (Reflect.getMetadata(PATH_METADATA, handler) as string).split('/');
  const inPath = fields.filter(({ name }) => segments.includes(`:${name}`));
  const others = fields.filter((field) => !inPath.includes(field));

  const verb = Reflect.getMetadata(METHOD_METADATA, handler) as RequestMethod;
  const isInBody = !document && (verb === RequestMethod.POST || verb === RequestMethod.PUT);
  const needed = others.filter((field) => field.required).map(({ name }) => name);
  const body: SchemaObject = document?.schema ?? {
    type: 'object',
    properties: Object.fromEntries(others.map(({ name, schema }) => [name, schema])),
    required: needed.length > 0 ? needed : undefined,
  };
  return [
    ...inPath.map((field) => ApiParam(field)),
    ...(isInBody ? [] : others.map((field) => ApiQuery(field))),
    ...(isInBody || document ? [ApiBody({ schema: body, required: !!body.required })] : []),
  ];
}
