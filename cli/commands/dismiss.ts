import { InvalidInput } from '#infra/errors';
import { count } from '#infra/numbers';
import { Dismiss, DismissAll, Undismiss } from '#projector';
import { run } from '../shared/context.js';
import { type JsonOption, print, report } from '../shared/output.js';

interface DismissOptions extends JsonOption {
  note: string;
  all?: boolean;
  fingerprint?: string;
}

export async function dismiss(
  kind: string,
  subject: string | undefined,
  options: DismissOptions,
): Promise<void> {
  const { note, all = false, fingerprint } = options;
  if (all === (subject !== undefined)) throw new InvalidInput('Give either a subject or --all.');
  if (all) {
    const dismissed = await run((caller) => new DismissAll({ kind, note }, caller));
    return report(options, dismissed, ({ subjects }) =>
      print(`Dismissed ${count(subjects.length, `${kind} item`)}.`),
    );
  }
  const dismissal = await run(
    (caller) => new Dismiss({ kind, subject, note, fingerprint }, caller),
  );
  report(options, dismissal, () => print(`Dismissed ${kind} ${dismissal.subject}.`));
}

export async function undismiss(kind: string, subject: string, options: JsonOption): Promise<void> {
  const item = await run((caller) => new Undismiss({ kind, subject }, caller));
  const news = item.is_listed
    ? 'is listed again'
    : 'is no longer dismissed, and its cause has gone';
  report(options, item, () => print(`${kind} ${item.subject} ${news}.`));
}
