/** A failure that the user can mend. Its message says what is wrong and what to do next. */
export class UserError extends Error {}

/** The input itself is wrong. Nothing was changed. */
export class InvalidInput extends UserError {}

export class NotFound extends UserError {}

/** The input is well formed, but a guard refuses it. `report` holds the particulars. */
export class Refused extends UserError {
  constructor(
    message: string,
    readonly report?: object,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  // A refused connection to a name with two addresses has its messages one level down.
  if (error instanceof AggregateError) return messageOf(error.errors[0]);
  return (error as Partial<Error> | undefined)?.message ?? String(error);
}
