import type { AccessDiff } from '#domain/access/access-diff';
import { sourceIdOf } from '#domain/access/source';
import { Field, TEXTS } from './shapes.js';

/** The result of an operation that refolds something. */
export class RefoldReport {
  /** The entities whose new rows the database refused, or that the site has locked. */
  @Field(TEXTS) set_aside!: string[];
}

const MAX_NAMED = 10;

/** What to tell the admin, unless everything was stored. */
export function setAsideWarning({ set_aside }: RefoldReport): string | null {
  if (set_aside.length === 0) return null;
  const more = set_aside.length > MAX_NAMED ? ` and ${set_aside.length - MAX_NAMED} more` : '';
  return (
    `Could not store the new rows of ${set_aside.slice(0, MAX_NAMED).join(', ')}${more}, so the ` +
    'site still sees the old ones. A projector retries a row that the site has locked. ' +
    'Otherwise mend what the attention list names, then replay the failed events.'
  );
}

/**
 * The previewed diffs that really took effect: all but those of entities that could not be stored.
 */
export function withoutSetAside<Diff extends AccessDiff>(
  diffs: readonly Diff[],
  setAside: readonly string[],
): Diff[] {
  const left = new Set(setAside);
  return diffs.filter((diff) => !left.has(sourceIdOf(diff)));
}
