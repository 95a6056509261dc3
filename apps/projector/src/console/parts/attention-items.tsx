import type { VNode } from 'preact';
import { word } from '#domain/finding';
import { count, money } from '#infra/numbers';
import {
  type AttentionCodes,
  type AttentionItem,
  findingOf,
} from '../../features/attention/attention-item.js';
import type { PriceDescription } from '../../features/attention/describe-price.query.js';
import { CAUSES, ITEM_WORDS } from '../causes.js';
import { LinkDialog } from './account-forms.js';
import { Field, Form, FormDialog, PlanField } from './forms.js';
import { Ago, Day, EventLink, SourceLink, SubscriptionLink } from './values.js';

/** The page must offer the catalog's plans as the suggestions `plans`. */
export function UnmappedPrice({
  item,
  price,
}: {
  item: AttentionItem;
  price: PriceDescription;
}): VNode {
  const { product_name, price_name } = price;
  return (
    <li>
      <div>
        <h3>{product_name ?? 'A product with no name'}</h3>
        <p>{[costOf(price), price_name].filter(Boolean).join(' · ')}</p>
        <p class="quiet">
          <code>{item.subject}</code>
        </p>
        <p class="quiet">
          {word(ITEM_WORDS, findingOf(item))} since <Day at={item.since} />, such as{' '}
          <SourceLink id={buyerOf(item)} />
        </p>
      </div>
      <div class="row">
        <Form to="/catalog/map" fields={{ paddle_id: item.subject, dry_run: 'true' }}>
          <PlanField placeholder="Pick or name one" />
          <button class="primary">Preview</button>
        </Form>
        <Form to="/catalog/ignore" fields={{ paddle_id: item.subject, dry_run: 'true' }}>
          <button>Ignore…</button>
        </Form>
        <DismissDialog {...item} />
      </div>
    </li>
  );
}

/** A subscription or a transaction that waits for an unmapped price. */
export function buyerOf({ subscription_id, params }: AttentionItem): string | null {
  return subscription_id ?? (params as AttentionCodes['unmapped_price']).transaction_id;
}

function costOf({ amount, currency_code, interval, frequency }: PriceDescription): string | null {
  const cost = money(amount, currency_code);
  if (!cost || !interval) return cost;
  return `${cost} every ${frequency === 1 ? interval : count(frequency, interval)}`;
}

export function OtherItem({ item }: { item: AttentionItem }): VNode {
  const { kind, subject, subscription_id, since } = item;
  const { remedy } = CAUSES[kind];
  return (
    <li>
      <div>
        <p>
          {kind === 'failed_event' ? (
            <EventLink id={subject} />
          ) : (
            subject !== subscription_id && <code>{subject}</code>
          )}
          {subscription_id && (
            <>
              {subject !== subscription_id && ' of '}
              <SubscriptionLink id={subscription_id} />
            </>
          )}
        </p>
        <p>{word(ITEM_WORDS, findingOf(item))}</p>
        <small>
          <Ago at={since} />
        </small>
      </div>
      <div class="row">
        {remedy === 'replay' && (
          <Form to="/replay" fields={{ event_id: subject }}>
            <button>Replay</button>
          </Form>
        )}
        {remedy === 'link' && <LinkDialog subscription_id={subject} />}
        <DismissDialog {...item} />
      </div>
    </li>
  );
}

function DismissDialog({ kind, subject, fingerprint }: AttentionItem): VNode {
  return (
    <FormDialog
      verb="Dismiss"
      title="Take this off the list"
      lead={
        <>
          <code>{subject}</code> comes back if something new happens to it.
        </>
      }
      to="/dismiss"
      fields={{ kind, subject, fingerprint }}
    >
      <Field label="Note">
        <input name="note" maxlength={1000} required />
      </Field>
    </FormDialog>
  );
}
