import {
  type AccessSource,
  isSameHolder,
  plansOf,
  quantityChanges,
  type Transition,
} from './source.js';

/** What the change feed says of one source. */
export interface Change extends AccessSource {
  plans: string[];
  previous: Omit<Change, 'previous'> | null;
}

/** The feed's row for this transition, or null if the site would see no difference. */
export function changeOf({ before, after }: Transition): Change | null {
  if (before && after && isSame(before, after)) return null;
  const now = after ?? (before && { ...before, status: null, is_entitled: false, quantities: {} });
  const previous = before && { plans: plansOf(before), ...before };
  return now && { previous, plans: plansOf(now), ...now };
}

function isSame(a: AccessSource, b: AccessSource): boolean {
  return (
    a.status === b.status &&
    a.is_entitled === b.is_entitled &&
    a.current_period_end === b.current_period_end &&
    a.scheduled_change_action === b.scheduled_change_action &&
    a.scheduled_change_at === b.scheduled_change_at &&
    isSameHolder(a, b) &&
    quantityChanges(a.quantities, b.quantities).length === 0
  );
}
