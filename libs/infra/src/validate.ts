import 'reflect-metadata';
import { plainToInstance } from 'class-transformer';
import { validateSync, type ValidationError } from 'class-validator';
import { InvalidInput } from './errors.js';

/** The input as an instance of its class, or an `InvalidInput` that names every wrong field. */
export function validate<T extends object>(shape: new () => T, input: object): T {
  const instance = plainToInstance(shape, input, { exposeUnsetFields: false });
  const errors = validateSync(instance, { whitelist: true, forbidNonWhitelisted: true });
  if (errors.length > 0) throw invalidInput(errors);
  return instance;
}

export function invalidInput(errors: readonly ValidationError[]): InvalidInput {
  return new InvalidInput(errors.flatMap(problemsOf).slice(0, 20).join('\n'));
}

function problemsOf({ constraints = {}, children = [] }: ValidationError): string[] {
  return [...Object.values(constraints).slice(0, 1), ...children.flatMap(problemsOf)];
}
