import type { VNode } from 'preact';
import { sourceIdOf } from '#domain/access/source';
import { number } from '#infra/numbers';
import { noteOn, plansThatGo } from '../../operation/access-report.js';
import { Refreshing } from '../answer.js';
import { words } from '../format.js';
import type { DiffSummary, JobResult } from '../job-result.js';
import type { Progress } from '../job.entity.js';
import { Card, Empty, Verdict } from '../parts/blocks.js';
import { Form } from '../parts/forms.js';
import { Page } from '../parts/page.js';
import { Table } from '../parts/table.js';
import { AccountLink, Badge, CustomerLink, None, Plans, SourceLink } from '../parts/values.js';
import { page } from '../route.js';

const INTERRUPTED: JobResult = {
  tone: 'warn',
  headline: 'This was interrupted',
  detail: 'The projector that ran it has stopped. It is safe to run it again.',
};

export const jobPage = page('/jobs/:id', async ({ input, jobs }) => {
  const { task, progress, result, is_running } = await jobs.find(input.id);
  const view = (
    <Page title={task.title} under={task.under}>
      {is_running ? (
        <Running progress={progress} />
      ) : (
        <Finished {...(result ?? INTERRUPTED)} back={task.back} />
      )}
    </Page>
  );
  return is_running ? new Refreshing(view) : view;
});

function Running({ progress }: { progress: Progress | null }): VNode {
  const { step = 'Working', done = 0, total = 0 } = progress ?? {};
  return (
    <Card title={`${step}…`} lead="It goes on if you leave this page. Maintenance leads back here.">
      <progress aria-label={step} {...(total > 0 && { value: done, max: total })} />
      {done > 0 && (
        <p class="quiet">
          {number(done)}
          {total > 0 && ` of ${number(total)}`}
        </p>
      )}
    </Card>
  );
}

function Finished({
  tone,
  headline,
  detail,
  diffs,
  confirm,
  back,
}: JobResult & { back: string }): VNode {
  return (
    <>
      <Verdict tone={tone} title={headline}>
        <p>{detail}</p>
        {confirm ? (
          <Form to={confirm.to} fields={{ ...confirm.fields, _back: back }} class="stack">
            {confirm.needsForce && (
              <label class="check">
                <input type="checkbox" name="force" value="true" required />
                Take these plans from paying customers
              </label>
            )}
            <div class="row">
              <button class={confirm.needsForce ? 'danger' : 'primary'}>{confirm.label}</button>
              <a class="button" href={back}>
                Cancel
              </a>
            </div>
          </Form>
        ) : (
          <div class="row">
            <a class="button" href={back}>
              Go back
            </a>
          </div>
        )}
      </Verdict>
      {diffs && <DiffTable {...diffs} />}
    </>
  );
}

function DiffTable({ gaining, losing, total, rows }: DiffSummary): VNode {
  return (
    <Card
      title="Who gains and who loses"
      lead={total > 0 && `Gaining: ${number(gaining)}. Losing: ${number(losing)}.`}
    >
      <Table
        rows={rows}
        empty={<Empty title="Nobody's access changes" />}
        columns={{
          Source: (diff) => (diff.grant_id ? 'A grant' : <SourceLink id={sourceIdOf(diff)} />),
          'Account or customer': (diff) =>
            diff.account_id ? (
              <AccountLink id={diff.account_id} />
            ) : (
              <CustomerLink id={diff.customer_id} />
            ),
          Access: ({ access, moved_from }) =>
            access === 'same' ? (
              moved_from ? (
                <Badge tone="warn">Moved</Badge>
              ) : (
                <None>Unchanged</None>
              )
            ) : (
              <Badge tone={access === 'lost' ? 'bad' : 'good'}>{words(access)}</Badge>
            ),
          Gains: (diff) => <Plans of={plansThatGo('up', diff.quantities)} />,
          Loses: (diff) => <Plans of={plansThatGo('down', diff.quantities)} />,
          ...(rows.some(noteOn) && { Note: noteOn }),
        }}
      />
      {total > rows.length && <p class="quiet">And {number(total - rows.length)} more.</p>}
    </Card>
  );
}
