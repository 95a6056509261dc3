import { FindId, type Match } from '../../features/search/find-id.query.js';
import { Redirect } from '../answer.js';
import { words } from '../format.js';
import { Card, Empty } from '../parts/blocks.js';
import { Page } from '../parts/page.js';
import { Table } from '../parts/table.js';
import { accessPath, eventPath, pathWith, subscriptionPath } from '../paths.js';
import { page } from '../route.js';

const PATHS: Record<Match['kind'], (id: string) => string> = {
  event: eventPath,
  subscription: subscriptionPath,
  transaction: (id) => accessPath(id, 'transaction'),
  customer: (id) => accessPath(id, 'customer'),
  account: (id) => accessPath(id, 'account'),
  entity: (subscription) => pathWith('/events', { subscription }),
  mapping: (paddle_id) => pathWith('/catalog', { paddle_id }),
  unmapped_price: (paddle_id) => pathWith('/catalog', { paddle_id }),
};

export const searchPage = page('/search', async ({ input, run }) => {
  const id = input.id?.trim();
  const matches = id ? await run(new FindId({ id })) : [];
  const [only] = matches;
  if (only && matches.length === 1) return new Redirect(PATHS[only.kind](only.id));
  return (
    <Page title="Search" lead={<code>{id}</code>}>
      <Card>
        <Table
          rows={matches}
          columns={{
            Kind: ({ kind }) => words(kind),
            Id: (match) => (
              <a class="id" href={PATHS[match.kind](match.id)}>
                {match.id}
              </a>
            ),
          }}
          empty={
            <Empty title="Nothing has this id">
              Give the whole id of an event, subscription, customer, transaction, adjustment or
              account, a checkout token, or an id from the catalog.
            </Empty>
          }
        />
      </Card>
    </Page>
  );
});
