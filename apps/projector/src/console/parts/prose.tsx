import type { VNode } from 'preact';
import type { IdKind, Writer } from '../../features/explain/wording.js';
import { dayAndTime } from '../format.js';
import { AccountLink, EventLink, PriceLink, SourceLink } from './id-links.js';

/** No stored text can hold this, so nobody's text can pass for a link. */
const MARK = '\0';

const LINKS: Record<IdKind, (props: { id: string }) => VNode> = {
  source: SourceLink,
  event: EventLink,
  account: AccountLink,
  price: PriceLink,
};

/** Writes sentences for `Prose`. */
export const MARKED: Writer = { time: dayAndTime, id: (kind, id) => ['', kind, id, ''].join(MARK) };

/** Sentences that were written with `MARKED`, each id in them as a link. */
export function Prose({ of }: { of: string }): VNode {
  const parts = of.split(MARK);
  return (
    <p>
      {parts.map((part, index) => {
        if (index % 3 === 0) return part;
        return index % 3 === 1 && LINKS[part as IdKind]({ id: parts[index + 1]! });
      })}
    </p>
  );
}
