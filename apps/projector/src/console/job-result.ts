import { type AccessDiff, gains } from '#domain/access/access-diff';
import { lossOf } from '#domain/access/fingerprint';
import { lossesFirst } from '../operation/access-report.js';
import { type RefoldReport, setAsideWarning } from '../operation/refold-report.js';
import type { Tone } from './format.js';
import type { Fields } from './paths.js';

/** What a finished job has to say. It is stored as JSON, so that any projector can show it. */
export interface JobResult {
  tone: Tone;
  headline: string;
  detail: string;
  diffs?: DiffSummary;
  confirm?: Confirmation;
}

/** The form that does for real what a dry run showed. */
export interface Confirmation {
  label: string;
  to: string;
  fields: Fields;
  needsForce?: boolean;
}

export interface DiffSummary {
  gaining: number;
  losing: number;
  total: number;
  /** The first few, losses first. */
  rows: AccessDiff[];
}

const MAX_ROWS = 50;

export function summarize(diffs: readonly AccessDiff[]): DiffSummary {
  return {
    gaining: diffs.filter(gains).length,
    losing: diffs.filter(lossOf).length,
    total: diffs.length,
    rows: lossesFirst(diffs).slice(0, MAX_ROWS),
  };
}

/** The result of a change to the projection, with a warning if part of it was set aside. */
export function withSetAside(report: RefoldReport, result: JobResult): JobResult {
  const warning = setAsideWarning(report);
  return warning ? { ...result, tone: 'warn', detail: `${result.detail} ${warning}` } : result;
}
