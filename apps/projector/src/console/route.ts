import type { Settings } from '#infra/settings';
import type { Operations } from '../operation/operations.js';
import type { Answer } from './answer.js';
import type { Jobs } from './jobs.js';
import type { Fields } from './paths.js';

export interface Visit {
  /** The path's, the query's and the form's fields. One that was left empty is absent. */
  input: Fields;
  /** The page that the form was on. */
  back: string;
  run: Operations['run'];
  jobs: Jobs;
  settings: Settings;
  /** What a destination at Paddle must subscribe to. Any other type is only logged. */
  eventTypes: readonly string[];
  /** Where Paddle reaches the webhook: `PUBLIC_URL`, or on one port where the admin signed in. */
  publicUrl?: string;
}

export interface Route {
  method: 'GET' | 'POST';
  url: string;
  answer: (visit: Visit) => Promise<Answer>;
  /** It hands out data in bulk. */
  isExport?: boolean;
}

/** Only reads. */
export const page = (url: string, answer: Route['answer']): Route => ({
  method: 'GET',
  url,
  answer,
});

/** Only reads, and answers with a file. */
export const download = (url: string, answer: Route['answer']): Route => ({
  ...page(url, answer),
  isExport: true,
});

/** Takes a form, which must carry the session's CSRF token. */
export const action = (url: string, answer: Route['answer']): Route => ({
  method: 'POST',
  url,
  answer,
});
