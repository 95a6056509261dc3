import type { AccessShift } from '#domain/access';

export const loses = (shift: AccessShift): boolean =>
  shift.access === 'lost' || shift.lost_plans.length > 0;
export const gains = (shift: AccessShift): boolean =>
  shift.access === 'gained' || shift.gained_plans.length > 0;

export function lossesFirst(shifts: readonly AccessShift[]): AccessShift[] {
  return [...shifts.filter(loses), ...shifts.filter((shift) => !loses(shift))];
}
