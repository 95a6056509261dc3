import type { VNode } from 'preact';
import { type Finding, word, type Wording } from '#domain/finding';
import { number } from '#infra/numbers';
import type { Settings } from '#infra/settings';
import type { GapCodes } from '../../features/explain/explanation.js';
import { wordGap } from '../../features/explain/wording.js';
import { GrantDialog, LinkDialog } from './account-forms.js';
import { Card } from './blocks.js';
import { Form } from './forms.js';
import { MapPriceForm } from './prices.js';
import { MARKED, Prose } from './prose.js';
import { ReconcileButton } from './reconcile-button.js';

const MAX_GAPS = 10;

/** Each gap's cause, beside the button that mends it. */
export function Gaps(props: { gaps: readonly Finding<GapCodes>[]; settings: Settings }): VNode {
  const { gaps, settings } = props;
  const remedies: Wording<GapCodes, VNode> = {
    undescribed: () => <ReconcileButton settings={settings} />,
    failed: ReplayButton,
    stale: ReplayButton,
    unmapped: MapPriceForm,
    no_account: ({ id }) => <LinkDialog subscription_id={id} />,
    ended: ({ account_id, resource }) => <GrantDialog {...{ account_id, resource }} />,
  };
  return (
    <Card
      title="What is missing"
      lead={gaps.length > MAX_GAPS && `The first ${MAX_GAPS} of ${number(gaps.length)}.`}
    >
      <ul class="items">
        {gaps.slice(0, MAX_GAPS).map((gap) => (
          <li>
            <div>
              <Prose of={wordGap(gap, MARKED)} />
            </div>
            <div class="row">{word(remedies, gap)}</div>
          </li>
        ))}
      </ul>
    </Card>
  );
}

/** A row that no event accounts for goes only in a reprojection. */
function ReplayButton({ event_id }: { event_id: string | null }): VNode {
  return event_id ? (
    <Form to="/replay" fields={{ event_id }}>
      <button>Replay</button>
    </Form>
  ) : (
    <a href="/maintenance">Reproject</a>
  );
}
