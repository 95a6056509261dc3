import type { VNode } from 'preact';

export class Redirect {
  constructor(
    readonly to: string,
    /** Shown once, on the page that it leads to. */
    readonly notice?: string,
  ) {}
}

/** A page that the browser asks for again every second. It needs no script. */
export class Refreshing {
  constructor(readonly view: VNode) {}
}

export type Answer = VNode | Redirect | Refreshing;
