import type { Customer } from '../history/customer.js';
import { address, customer, relatedId } from '../payloads.js';
import type { Change } from './change.js';

export function customerChanges({ id, versions }: Customer): Change[] {
  const createdAt = versions[0]!.at;
  return versions.map(({ at, ...fields }, index) => ({
    at,
    events: [index === 0 ? 'customer.created' : 'customer.updated'],
    entity: () => customer({ id, ...fields, createdAt: createdAt.text(), updatedAt: at.text() }),
  }));
}

export function addressChange({ id, versions }: Customer): Change {
  const { at } = versions[0]!;
  return {
    at,
    events: ['address.created'],
    entity: () => address({ id: relatedId('add', id), updatedAt: at.text() }),
  };
}
