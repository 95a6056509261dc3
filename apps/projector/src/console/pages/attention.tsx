import type { VNode } from 'preact';
import {
  ATTENTION_KINDS,
  type AttentionItem,
  type AttentionKind,
} from '../../features/attention/attention-item.js';
import { DescribePrice } from '../../features/attention/describe-price.query.js';
import { ListAttention } from '../../features/attention/list-attention.query.js';
import { ShowCatalog } from '../../features/catalog/show-catalog.query.js';
import { CAUSES } from '../causes.js';
import { buyerOf, OtherItem, UnmappedPrice } from '../parts/attention-items.js';
import { Card, Empty } from '../parts/blocks.js';
import { Suggestions } from '../parts/forms.js';
import { Page } from '../parts/page.js';
import { ReconcileButton } from '../parts/reconcile-button.js';
import { PAGE_SIZE, Pager } from '../parts/table.js';
import { pathWith } from '../paths.js';
import { page, type Visit } from '../route.js';

const ITEMS_PER_CAUSE = 5;

export const attentionPage = page('/attention', async (visit) => {
  const { input, run } = visit;
  const { plans } = await run(new ShowCatalog());
  const filters = input.kind
    ? [{ limit: PAGE_SIZE, ...input }]
    : ATTENTION_KINDS.map((kind) => ({ kind, limit: ITEMS_PER_CAUSE }));

  // One query at a time, which leaves the pool to the projector.
  const groups: VNode[] = [];
  for (const filter of filters) {
    const { data, next } = await run(new ListAttention(filter));
    const items: VNode[] = [];
    for (const item of data) items.push(await viewOf(item, visit));
    if (data[0]) groups.push(<Group kind={data[0].kind} {...{ items, next, visit }} />);
  }
  return (
    <Page
      title="Needs attention"
      under={input.kind ? 'Needs attention' : undefined}
      lead="What the ledger cannot decide by itself, the most pressing first."
    >
      {groups}
      {groups.length === 0 && (
        <Card>
          <Empty title="Nothing needs attention">
            Unmapped prices, failed events, refunds and the like would wait here.
          </Empty>
        </Card>
      )}
      <Suggestions id="plans" of={Object.keys(plans)} />
    </Page>
  );
});

async function viewOf(item: AttentionItem, { run }: Visit): Promise<VNode> {
  if (item.kind !== 'unmapped_price') return <OtherItem item={item} />;

  return (
    <UnmappedPrice
      item={item}
      price={await run(new DescribePrice({ price_id: item.subject, entity_id: buyerOf(item) }))}
    />
  );
}

interface GroupProps {
  kind: AttentionKind;
  items: VNode[];
  next: string | null;
  visit: Visit;
}

function Group({ kind, items, next, visit: { input, settings } }: GroupProps): VNode {
  const { title, advice, remedy } = CAUSES[kind];
  return (
    <>
      <Card
        title={title}
        lead={advice}
        aside={remedy === 'reconcile' && <ReconcileButton settings={settings} />}
      >
        <ul class="items">
          {items}
          {next && !input.kind && (
            <li>
              <a href={pathWith('/attention', { kind })}>Show all {title.toLowerCase()}</a>
            </li>
          )}
        </ul>
      </Card>
      {input.kind && <Pager path="/attention" input={input} next={next} />}
    </>
  );
}
