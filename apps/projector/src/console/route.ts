import type { VNode } from 'preact';
import type { Settings } from '#infra/settings';
import type { Caller } from '../admin/caller.js';
import type { Operations } from '../admin/operations.js';
import type { Jobs } from './jobs/jobs.js';

export const CONSOLE_CALLER: Caller = { actor: 'console' };

export type Fields = Record<string, string | undefined>;

export interface Visit {
  /** The path's, the query's and the form's fields. One that was left empty is absent. */
  input: Fields;
  /** The page that the form was on. */
  back: string;
  run: Operations['run'];
  jobs: Jobs;
  settings: Settings;
}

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

export interface Route {
  method: 'GET' | 'POST';
  url: string;
  answer: (visit: Visit) => Promise<Answer>;
}

/** Only reads. */
export const page = (url: string, answer: Route['answer']): Route => ({
  method: 'GET',
  url,
  answer,
});

/** Takes a form, which must carry the session's CSRF token. */
export const action = (url: string, answer: Route['answer']): Route => ({
  method: 'POST',
  url,
  answer,
});
