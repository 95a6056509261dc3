import 'reflect-metadata';
import { plainToInstance } from 'class-transformer';
import { validateSync, type ValidationError } from 'class-validator';
import { isDeeper, isObject } from '#domain/json';
import { InvalidInput } from './errors.js';

const MAX_DEPTH = 8;

/** The input as an instance of its class, or an `InvalidInput` that names every wrong field. */
export function validate<T extends object>(shape: new () => T, input: unknown): T {
  if (input instanceof shape) return input;
  if (!isObject(input)) throw new InvalidInput('The input must be a JSON object.');
  if (isDeeper(input, MAX_DEPTH)) throw nestedTooDeep();
  const instance = plainToInstance(shape, withoutNulls(input), { exposeUnsetFields: false });
  const errors = validateSync(instance, {
    whitelist: true,
    forbidNonWhitelisted: true,
    forbidUnknownValues: false,
  });
  if (errors.length > 0) throw invalidInput(errors);
  return instance;
}

export function nestedTooDeep(): InvalidInput {
  return new InvalidInput(`The input is nested deeper than ${MAX_DEPTH} levels.`);
}

/** Many clients spell "not given" as null. Such a field takes its default, if it has one. */
export function withoutNulls(input: object): object {
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
}

function invalidInput(errors: readonly ValidationError[]): InvalidInput {
  return new InvalidInput(errors.flatMap(problemsOf).slice(0, 20).join('\n'));
}

function problemsOf({ constraints = {}, children = [] }: ValidationError): string[] {
  return [...Object.values(constraints).slice(0, 1), ...children.flatMap(problemsOf)];
}
