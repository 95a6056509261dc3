import { isDeepStrictEqual } from 'node:util';
import type { Catalog, PlanTerms } from './catalog.js';

export interface MappingEdit {
  paddle_id: string;
  from: string | null;
  to: string | null;
}

/** Null where the plan has no entry. */
export interface PlanEdit {
  plan: string;
  from: PlanTerms | null;
  to: PlanTerms | null;
}

export interface CatalogEdits {
  edits: MappingEdit[];
  plan_edits: PlanEdit[];
}

export function catalogEdits(before: Catalog, after: Catalog): CatalogEdits {
  return {
    edits: differences(before.mappings, after.mappings).map(([paddle_id, from, to]) => ({
      paddle_id,
      from,
      to,
    })),
    plan_edits: differences(before.plans, after.plans).map(([plan, from, to]) => ({
      plan,
      from,
      to,
    })),
  };
}

export function isEdited({ edits, plan_edits }: CatalogEdits): boolean {
  return edits.length + plan_edits.length > 0;
}

function differences<T>(
  before: ReadonlyMap<string, T>,
  after: ReadonlyMap<string, T>,
): [string, T | null, T | null][] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .sort()
    .map((key): [string, T | null, T | null] => [
      key,
      before.get(key) ?? null,
      after.get(key) ?? null,
    ])
    .filter(([, from, to]) => !isDeepStrictEqual(from, to));
}
