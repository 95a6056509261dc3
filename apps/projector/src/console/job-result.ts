import { type AccessDiff, gains } from '#domain/access/access-diff';
import { lossOf } from '#domain/access/fingerprint';
import { lossesFirst } from '../operation/access-report.js';
import { type RefoldReport, setAsideWarning } from '../operation/refold-report.js';
import type { Tone } from './format.js';
import type { Fields } from './paths.js';

/** What a finished job has to say. */
export interface JobResult<Diffs = DiffSummary> {
  tone: Tone;
  headline: string;
  detail: string;
  diffs?: Diffs;
  confirm?: Confirmation;
}

/** The form that does for real what a dry run showed. */
export interface Confirmation {
  label: string;
  to: string;
  fields: Fields;
  needsForce?: boolean;
}

export interface DiffCounts {
  gaining: number;
  losing: number;
  total: number;
}

export interface DiffSummary extends DiffCounts {
  /** All of them, losses first. */
  rows: AccessDiff[];
}

/** It is stored as JSON, so that any projector can show it. The rows are stored apart, in pages. */
export type StoredResult = JobResult<DiffCounts>;

export const INTERRUPTED: StoredResult = {
  tone: 'warn',
  headline: 'This was interrupted',
  detail: 'The projector that ran it has stopped. It is safe to run it again.',
};

export function summarize(diffs: readonly AccessDiff[]): DiffSummary {
  return {
    gaining: diffs.filter(gains).length,
    losing: diffs.filter(lossOf).length,
    total: diffs.length,
    rows: lossesFirst(diffs),
  };
}

/** The result of a change to the projection, with a warning if part of it was set aside. */
export function withSetAside(report: RefoldReport, result: JobResult): JobResult {
  const warning = setAsideWarning(report);
  if (!warning) return result;
  const headline = result.tone === 'good' ? 'Only a part of this went through' : result.headline;
  return { ...result, tone: 'warn', headline, detail: `${result.detail} ${warning}` };
}
