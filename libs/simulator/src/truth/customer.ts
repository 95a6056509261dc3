import type { Customer } from '../history/customer.js';

/** Under the names of the columns of `paddle.customers`. */
export interface TrueCustomer {
  customer_id: string;
  email: string;
  name: string | null;
  status: string;
}

export function trueCustomer({ id, versions }: Customer): TrueCustomer {
  const { email, name, status } = versions.at(-1)!;
  return { customer_id: id, email, name, status };
}
