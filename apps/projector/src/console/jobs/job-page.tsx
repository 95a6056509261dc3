import type { VNode } from 'preact';
import { count, number } from '#infra/numbers';
import { noteOn } from '../../admin/shifts.js';
import { words } from '../format.js';
import { Card, Empty, Verdict } from '../parts/blocks.js';
import { Form } from '../parts/forms.js';
import { Page } from '../parts/page.js';
import { Table } from '../parts/table.js';
import {
  AccountLink,
  Badge,
  CustomerLink,
  None,
  Plans,
  SubscriptionLink,
} from '../parts/values.js';
import { Refreshing } from '../answer.js';
import { page } from '../route.js';
import type { Progress } from './jobs.js';
import type { Outcome, Shifts } from './outcome.js';

const INTERRUPTED: Outcome = {
  tone: 'warn',
  headline: 'This was interrupted',
  detail: 'The projector that ran it has stopped. It is safe to run it again.',
};

export const jobPage = page('/jobs/:id', async ({ input, jobs }) => {
  const { task, progress, outcome, is_running } = await jobs.find(input.id);
  const view = (
    <Page title={task.title} under={task.under}>
      {is_running ? (
        <Running progress={progress} />
      ) : (
        <Finished {...(outcome ?? INTERRUPTED)} back={task.back} />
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
  shifts,
  confirm,
  back,
}: Outcome & { back: string }): VNode {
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
      {shifts && <ShiftTable {...shifts} />}
    </>
  );
}

function ShiftTable({ gaining, losing, total, rows }: Shifts): VNode {
  return (
    <Card
      title="Who gains and who loses"
      lead={total > 0 && `Gaining: ${number(gaining)}. Losing: ${number(losing)}.`}
    >
      <Table
        rows={rows}
        empty={<Empty title="Nobody's access changes" />}
        columns={{
          Subscription: (shift) => <SubscriptionLink id={shift.subscription_id} />,
          'Account or customer': (shift) =>
            shift.account_id ? (
              <AccountLink id={shift.account_id} />
            ) : (
              <CustomerLink id={shift.customer_id} />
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
          Gains: (shift) => <Plans of={shift.gained_plans} />,
          Loses: (shift) => <Plans of={shift.lost_plans} />,
          ...(rows.some(noteOn) && { Note: noteOn }),
        }}
      />
      {total > rows.length && (
        <p class="quiet">And {count(total - rows.length, 'more subscription')}.</p>
      )}
    </Card>
  );
}
