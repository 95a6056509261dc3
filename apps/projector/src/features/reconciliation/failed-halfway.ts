import { messageOf, UserError } from '#infra/errors';

/** A run failed after it had done something, which stands. `report` says what, and `cause` why. */
export class FailedHalfway<Report extends object = object> extends UserError {
  constructor(
    readonly report: Report,
    cause: unknown,
  ) {
    const message = `It failed halfway, and what it did until then stands. ${messageOf(cause)}`;
    super(message, { cause, code: 'failed_halfway' });
  }
}

/** What a run did, whether or not it reached its end. A run that did nothing just throws. */
export async function outcomeOf<Report extends object>(
  running: Promise<Report>,
): Promise<{ report: Report; failure?: FailedHalfway<Report> }> {
  try {
    return { report: await running };
  } catch (error) {
    if (!(error instanceof FailedHalfway)) throw error;
    const failure = error as FailedHalfway<Report>;
    return { report: failure.report, failure };
  }
}
