export interface Timing {
  name: string;
  ms: number;
  /** True if its work is bound to grow with the ledger, so that it has no target. */
  grows?: boolean;
}
