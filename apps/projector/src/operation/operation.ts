import { Command, Query } from '@nestjs/cqrs';
import { validate } from '#infra/validate';
import type { Caller } from './caller.js';

/**
 * The base of a query that takes this input. Input is validated as the query is made, so the CLI,
 * the API and the console all refuse the same things in the same words.
 */
export function AdminQuery<Input extends object, Result>(
  shape: new () => Input,
): new (input?: unknown) => Query<Result> & { input: Input } {
  return class extends Query<Result> {
    readonly input: Input;

    constructor(input: unknown = {}) {
      super();
      this.input = validate(shape, input);
    }
  };
}

/** The same for a command, which also knows who runs it. */
export function AdminCommand<Input extends object, Result>(
  shape: new () => Input,
): new (input: unknown, caller: Caller) => Command<Result> & { input: Input; caller: Caller } {
  return class extends Command<Result> {
    readonly input: Input;

    constructor(
      input: unknown = {},
      readonly caller: Caller,
    ) {
      super();
      this.input = validate(shape, input);
    }
  };
}
