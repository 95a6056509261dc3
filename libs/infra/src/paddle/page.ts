import { parseJson } from '#domain/json';
import { PaddleApiError } from './api-error.js';
import { fieldOf, partsOf } from './raw-json.js';

export interface Page {
  /** Each entry as Paddle wrote it, in JSON. */
  entries: string[];
  /** Paddle's estimate of the length of the whole list, when it gives one. */
  estimatedTotal: number | null;
  /** The cursor of the next page, or null on the last. */
  after: string | null;
}

interface ListBody {
  data?: unknown;
  meta?: { pagination?: { has_more?: unknown; next?: unknown; estimated_total?: unknown } };
}

/** Refuses anything doubtful: a list that ends early would pass for a complete check. */
export function readPage(text: string, path: string): Page {
  const body = parseJson(text) as ListBody | null | undefined;
  const { has_more: hasMore, next, estimated_total: total } = body?.meta?.pagination ?? {};
  // Only the cursor is taken from `next`, so that it cannot lead the key to another host.
  const after = hasMore ? (URL.parse(String(next))?.searchParams.get('after') ?? null) : null;
  if (!Array.isArray(body?.data) || typeof hasMore !== 'boolean' || (hasMore && !after)) {
    throw new PaddleApiError(
      `The answer to GET /${path} is not a page of Paddle's API. Check PADDLE_API_URL.`,
    );
  }
  return {
    entries: partsOf(fieldOf(text, 'data')!),
    estimatedTotal: typeof total === 'number' && total >= 0 ? total : null,
    after,
  };
}
