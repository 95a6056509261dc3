import type { ComponentChildren, FunctionComponent, VNode } from 'preact';
import { word } from '#domain/finding';
import { count, money, number } from '#infra/numbers';
import {
  type AttentionCodes,
  type AttentionItem,
  type AttentionKind,
  findingOf,
} from '../../features/attention/attention-item.js';
import type { KindCount } from '../../features/attention/count-attention.query.js';
import type { ItemDescription } from '../../features/attention/describe-item.query.js';
import type { PriceDescription } from '../../features/attention/describe-price.query.js';
import { CAUSES } from '../causes.js';
import { ClaimsLink, LinkDialog } from './account-forms.js';
import { Field, Form, FormDialog, PlanField } from './forms.js';
import { AdjustmentLink } from './id-links.js';
import { ITEM_WORDS } from './item-words.js';
import { PaddleLink } from './paddle-link.js';
import {
  AccountLink,
  Ago,
  CustomerLink,
  Day,
  EventLink,
  SourceLink,
  SubscriptionLink,
} from './values.js';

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
        <Dismissal {...item} />
      </div>
      <Remedies item={item}>
        <Form to="/catalog/map" fields={{ paddle_id: item.subject, dry_run: 'true' }}>
          <PlanField placeholder="Pick or name one" />
          <button class="primary">Preview</button>
        </Form>
        <Form to="/catalog/ignore" fields={{ paddle_id: item.subject, dry_run: 'true' }}>
          <button>Ignore…</button>
        </Form>
      </Remedies>
    </li>
  );
}

/** The subscription that an item concerns, or else the transaction. */
export function buyerOf({ subscription_id, params }: AttentionItem): string | null {
  return subscription_id ?? (params as AttentionCodes['unmapped_price']).transaction_id;
}

export function costOf({
  amount,
  currency_code,
  interval,
  frequency,
}: PriceDescription): string | null {
  const cost = money(amount, currency_code);
  if (!cost || !interval) return cost;
  return `${cost} every ${frequency === 1 ? interval : count(frequency, interval)}`;
}

const SUBJECT_LINKS: Partial<Record<AttentionKind, FunctionComponent<{ id: string }>>> = {
  failed_event: EventLink,
  chargeback: AdjustmentLink,
  refund: AdjustmentLink,
};

export function OtherItem({
  item,
  about,
}: {
  item: AttentionItem;
  about?: ItemDescription;
}): VNode {
  const { kind, subject, subscription_id, since } = item;
  const { remedy } = CAUSES[kind];
  const SubjectLink = SUBJECT_LINKS[kind] ?? SourceLink;
  const amount = about && money(about.amount, about.currency_code);
  const atPaddle = remedy === 'paddle' && buyerOf(item);
  return (
    <li>
      <div>
        {amount && <h3>{amount}</h3>}
        {/* A duplicate's subject is a hash, and its words name the subscriptions. */}
        {kind !== 'duplicate_subscription' && (
          <p>
            <SubjectLink id={subject} />
            {subscription_id && subject !== subscription_id && (
              <>
                {' of '}
                <SubscriptionLink id={subscription_id} />
              </>
            )}
          </p>
        )}
        <p>{word(ITEM_WORDS, findingOf(item))}</p>
        {about && <Payer {...about} />}
        <small>
          <Ago at={since} />
        </small>
        <Dismissal {...item} />
      </div>
      <Remedies item={item}>
        {remedy === 'replay' && (
          <Form to="/replay" fields={{ event_id: subject }}>
            <button>Replay</button>
          </Form>
        )}
        {remedy === 'link' &&
          (kind === 'unlinked' ? (
            <LinkDialog subscription_id={subject} />
          ) : (
            <ClaimsLink id={subject} />
          ))}
        {atPaddle && <PaddleLink id={atPaddle} />}
      </Remedies>
    </li>
  );
}

function Payer({ customer_id, name, email, account_id, resource }: ItemDescription): VNode | null {
  if (!customer_id) return null;
  return (
    <p class="quiet">
      {[name, email].map((text) => text && `${text} · `)}
      <CustomerLink id={customer_id} />
      {account_id && (
        <>
          {' · account '}
          <AccountLink id={account_id} />
          {resource && ` (${resource})`}
        </>
      )}
    </p>
  );
}

function Dismissal({ dismissed_at, note }: AttentionItem): VNode | null {
  if (!dismissed_at) return null;
  return (
    <p>
      Dismissed <Ago at={dismissed_at} />: <q>{note}</q>
    </p>
  );
}

function Remedies({ item, children }: { item: AttentionItem; children: ComponentChildren }): VNode {
  const { kind, subject, dismissed_at } = item;
  return (
    <div class="row">
      {children}
      {dismissed_at ? (
        <Form to="/undismiss" fields={{ kind, subject }}>
          <button>Bring back</button>
        </Form>
      ) : (
        <DismissDialog {...item} />
      )}
    </div>
  );
}

export function DismissAllDialog({
  kind,
  listed,
  fingerprint,
  shown,
}: KindCount & { shown: number }): VNode {
  const others = listed > shown ? `That includes ${number(listed - shown)} on other pages. ` : '';
  return (
    <FormDialog
      verb="Dismiss all"
      title={`Take ${count(listed, 'item')} off the list`}
      lead={`${others}If the list has changed since you opened this page, none is dismissed.`}
      to="/dismiss-all"
      fields={{ kind, fingerprint }}
    >
      <NoteField />
    </FormDialog>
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
      <NoteField />
    </FormDialog>
  );
}

function NoteField(): VNode {
  return (
    <Field label="Note">
      <input name="note" maxlength={1000} required />
    </Field>
  );
}
