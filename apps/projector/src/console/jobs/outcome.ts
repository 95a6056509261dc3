import type { AccessShift } from '#domain/access';
import { gains, loses, lossesFirst } from '../../admin/shifts.js';
import { setAsideWarning, type Stored } from '../../admin/stored.js';
import type { Tone } from '../parts/blocks.js';
import type { Fields } from '../paths.js';

/** What a finished job has to say. It is stored as JSON, so that any projector can show it. */
export interface Outcome {
  tone: Tone;
  headline: string;
  detail: string;
  shifts?: Shifts;
  /** The form that does for real what a dry run showed. */
  confirm?: { label: string; to: string; fields?: Fields; needsForce?: boolean };
}

export interface Shifts {
  gaining: number;
  losing: number;
  total: number;
  /** The first few, losses first. */
  rows: AccessShift[];
}

const MAX_ROWS = 50;

export function summarize(shifts: readonly AccessShift[]): Shifts {
  return {
    gaining: shifts.filter(gains).length,
    losing: shifts.filter(loses).length,
    total: shifts.length,
    rows: lossesFirst(shifts).slice(0, MAX_ROWS),
  };
}

/** The outcome of a change to the projection, with a warning if part of it was set aside. */
export function storedOutcome(result: Stored, outcome: Outcome): Outcome {
  const warning = setAsideWarning(result);
  return warning ? { ...outcome, tone: 'warn', detail: `${outcome.detail} ${warning}` } : outcome;
}
