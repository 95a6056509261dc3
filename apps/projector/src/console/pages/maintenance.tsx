import type { VNode } from 'preact';
import { parseInstant } from '#domain/instant';
import { isObject } from '#domain/json';
import { ListActions } from '../../features/actions/list-actions.query.js';
import { dayAndTime, words } from '../format.js';
import { jobPath } from '../jobs.js';
import { Card, Empty, Notice } from '../parts/blocks.js';
import { Form } from '../parts/forms.js';
import { Page } from '../parts/page.js';
import { PAGE_SIZE, Pager, Table } from '../parts/table.js';
import { Time } from '../parts/values.js';
import { page } from '../route.js';

const MAX_LISTED = 5;

export const maintenancePage = page('/maintenance', async ({ input, run, jobs }) => {
  const [{ data, next }, running] = await Promise.all([
    run(new ListActions({ limit: PAGE_SIZE, ...input })),
    jobs.running(),
  ]);
  return (
    <Page title="Maintenance" lead="All of this is safe beside live traffic.">
      {running.map(({ job_id, task }) => (
        <Notice tone="info">
          Running now: <a href={jobPath(job_id)}>{task.title}</a>
        </Notice>
      ))}
      <div class="columns">
        <Card
          title="Reproject"
          lead="Rebuilds every subscription from the log, in place. A dry run first shows who would gain or lose."
        >
          <Form to="/reproject" fields={{ dry_run: 'true' }}>
            <button class="primary">Start a dry run</button>
          </Form>
        </Card>
        <Card
          title="Replay"
          lead="Runs events through the rules again, as after an upgrade or a mapping that was added with SQL."
        >
          <Form to="/replay">
            <button name="unmapped" value="true">
              Replay unmapped
            </button>
            <button name="failed" value="true">
              Replay failed
            </button>
          </Form>
        </Card>
      </div>
      <Card title="Admin actions" lead="Every change by hand, from here, the command or the API.">
        <Table
          rows={data}
          empty={<Empty title="Nobody has changed anything yet" />}
          columns={{
            When: (row) => <Time at={row.acted_at} />,
            Action: (row) => <span class="whole">{words(row.action)}</span>,
            Through: (row) => <span class="whole">{row.actor}</span>,
            Detail: (row) => <Detail of={row.detail} />,
          }}
        />
      </Card>
      <Pager path="/maintenance" input={input} next={next} />
    </Page>
  );
});

function Detail({ of }: { of: unknown }): VNode {
  if (Array.isArray(of)) {
    return (
      <>
        {of.slice(0, MAX_LISTED).map((item: unknown) => (
          <Detail of={item} />
        ))}
        {of.length > MAX_LISTED && `and ${of.length - MAX_LISTED} more `}
      </>
    );
  }
  if (!isObject(of)) return <>{parseInstant(of) === of ? dayAndTime(String(of)) : String(of)} </>;
  const given = Object.entries(of).filter(
    ([, value]) =>
      value !== null && value !== false && !(Array.isArray(value) && value.length === 0),
  );
  return (
    <>
      {given
        .sort(([a], [b]) => a.localeCompare(b, 'en'))
        .map(([name, value]) => (
          <span class="pair">
            {!isListOfRecords(value) && <span class="quiet">{words(name)} </span>}
            <Detail of={value} />
          </span>
        ))}
    </>
  );
}

/** Such a list needs no label, as its records bring their own. */
const isListOfRecords = (value: unknown): boolean => Array.isArray(value) && isObject(value[0]);
