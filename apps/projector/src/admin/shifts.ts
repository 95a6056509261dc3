import type { AccessShift, Holder } from '#domain/access';

export function loses(shift: AccessShift): boolean {
  const { access, lost_plans, moved_from } = shift;
  if (access === 'lost' || lost_plans.length > 0) return true;
  return moved_from !== null && isParty(moved_from, shift);
}

export function gains(shift: AccessShift): boolean {
  const { access, gained_plans, moved_from } = shift;
  if (access === 'gained' || gained_plans.length > 0) return true;
  return access === 'same' && moved_from !== null && isParty(shift, moved_from);
}

/** Whether this side of a move is anyone: nobody loses when a subscription gets its first account. */
function isParty(side: Holder, other: Holder): boolean {
  return side.account_id !== null || side.customer_id !== other.customer_id;
}

export function lossesFirst(shifts: readonly AccessShift[]): AccessShift[] {
  return [...shifts.filter(loses), ...shifts.filter((shift) => !loses(shift))];
}

/** What the plans gained and lost leave unsaid. */
export function noteOn(shift: AccessShift & { taken_plans?: string[] }): string {
  const { moved_from, taken_plans = [], lost_plans } = shift;
  if (moved_from) return `Moves from ${nameOf(moved_from, shift)} to ${nameOf(shift, moved_from)}`;
  const held = taken_plans.filter((plan) => !lost_plans.includes(plan));
  return held.length > 0 ? `Keeps ${held.join(', ')} only as a held plan` : '';
}

function nameOf({ customer_id, account_id, resource }: Holder, other: Holder): string {
  const account = account_id === null ? 'no account' : `account ${account_id}`;
  const name = resource === null ? account : `${account} (${resource})`;
  return customer_id === other.customer_id ? name : `${customer_id} with ${name}`;
}
