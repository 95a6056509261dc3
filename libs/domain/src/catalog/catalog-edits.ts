import { isDeepStrictEqual } from 'node:util';
import { type Catalog, PLAIN_TERMS, type PlanTerms } from './catalog.js';
import { includedIn } from './plans.js';

/** An id's plan before and after. With no plan it is either ignored or has no entry. */
export interface MappingEdit {
  paddle_id: string;
  from: string | null;
  to: string | null;
  was_ignored: boolean;
  is_ignored: boolean;
}

/** Null where the plan is not in the catalog. */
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
  const edits = keysOf(before.mappings, after.mappings)
    .map((paddle_id) => ({
      paddle_id,
      from: before.mappings.get(paddle_id),
      to: after.mappings.get(paddle_id),
    }))
    .filter(({ from, to }) => from !== to)
    .map(({ paddle_id, from, to }) => ({
      paddle_id,
      from: from ?? null,
      to: to ?? null,
      was_ignored: from === null,
      is_ignored: to === null,
    }));
  const plan_edits = keysOf(before.plans, after.plans)
    .map((plan) => ({ plan, from: termsOf(plan, before), to: termsOf(plan, after) }))
    .filter(({ from, to }) => !isDeepStrictEqual(from, to));
  return { edits, plan_edits };
}

export function isEdited({ edits, plan_edits }: CatalogEdits): boolean {
  return edits.length + plan_edits.length > 0;
}

/** The plans whose holders may get something else: the edited ones, and those that include them. */
export function plansAffected({ plan_edits }: CatalogEdits, before: Catalog): string[] {
  const gives = (terms: PlanTerms | null): unknown => [
    terms?.includes ?? [],
    terms?.features ?? {},
  ];
  const edited = plan_edits
    .filter(({ from, to }) => !isDeepStrictEqual(gives(from), gives(to)))
    .map(({ plan }) => plan);
  const includers = [...before.plans.keys()].filter((plan) =>
    includedIn(plan, before).some((each) => edited.includes(each)),
  );
  return [...new Set([...edited, ...includers])];
}

export function termsOf(plan: string, { plans, mappings }: Catalog): PlanTerms | null {
  return plans.get(plan) ?? ([...mappings.values()].includes(plan) ? PLAIN_TERMS : null);
}

function keysOf(a: ReadonlyMap<string, unknown>, b: ReadonlyMap<string, unknown>): string[] {
  return [...new Set([...a.keys(), ...b.keys()])].sort();
}
