import { randomUUID } from 'node:crypto';
import { type ComponentChildren, createContext, isValidElement, type VNode } from 'preact';
import { useContext, useId } from 'preact/hooks';
import { words } from '../format.js';
import type { Fields } from '../paths.js';
import { Notice } from './blocks.js';
import { useFrame } from './frame.js';

interface FormProps {
  to: string;
  /** Sent along unseen. */
  fields?: Fields;
  class?: string;
  children: ComponentChildren;
}

/**
 * Each `Field` sends its type and label in a hidden field with this prefix, so that a refused form
 * can be shown again from the request alone.
 */
export const TYPED = '_typed.';

const IsInForm = createContext(false);

/**
 * A POST form, shown only to admins. Its `_once` key makes it act once, however often it is sent.
 */
export function Form({ to, fields, class: className = 'row', children }: FormProps): VNode | null {
  const { csrfToken, url, isAdmin, singleUse } = useFrame();
  if (singleUse?.results.has(to)) return <AlreadySent result={singleUse.results.get(to)} />;
  if (!isAdmin) return null;
  const _once = singleUse ? singleUse.id + to : randomUUID();
  return (
    <form method="post" action={to} class={className}>
      <IsInForm.Provider value>{children}</IsInForm.Provider>
      <Hidden fields={{ _csrf: csrfToken, _back: url, _once, ...fields }} />
    </form>
  );
}

function AlreadySent({ result }: { result?: string }): VNode {
  return (
    <Notice tone="warn">
      This was already sent, so this page shows how things stood before.{' '}
      <a href={result ?? '/maintenance'}>{result ? 'See its result' : 'See what was done'}</a>
    </Notice>
  );
}

/** For what makes sense only beside a form or an export. */
export function AdminOnly({ children }: { children: ComponentChildren }): VNode {
  return <>{useFrame().isAdmin && children}</>;
}

export function Hidden({ fields }: { fields: Fields }): VNode {
  return (
    <>
      {Object.entries(fields).map(
        ([name, value]) => value && <input type="hidden" name={name} value={value} />,
      )}
    </>
  );
}

export function Field({ label, children }: { label: string; children: ComponentChildren }): VNode {
  const input: { name?: string; type?: string } = isValidElement(children)
    ? (children.props as object)
    : {};
  const { name, type = 'text' } = input;
  const isInForm = useContext(IsInForm);
  return (
    <>
      <label class="field">
        <span>{label}</span>
        {children}
      </label>
      {isInForm && name && <Hidden fields={{ [TYPED + name]: `${type}:${label}` }} />}
    </>
  );
}

/** It offers the catalog's plans, if the page has rendered them as `<Suggestions id="plans">`. */
export function PlanField({ placeholder }: { placeholder?: string }): VNode {
  return (
    <Field label="Plan">
      <input name="plan" list="plans" placeholder={placeholder} maxlength={100} required />
    </Field>
  );
}

/** A filter's choice of one value, or any. */
export function Choice(props: { name: string; of: readonly string[]; value?: string }): VNode {
  return (
    <select name={props.name}>
      <option value="">Any</option>
      {props.of.map((value) => (
        <option value={value} selected={value === props.value}>
          {words(value)}
        </option>
      ))}
    </select>
  );
}

/** What an input with `list={id}` offers. */
export function Suggestions({ id, of }: { id: string; of: readonly string[] }): VNode {
  return (
    <datalist id={id}>
      {of.map((value) => (
        <option value={value} />
      ))}
    </datalist>
  );
}

export function Filters(props: { to: string; isSet: boolean; children: ComponentChildren }): VNode {
  return (
    <form action={props.to} class="row" aria-label="Filters">
      {props.children}
      <button>Filter</button>
      {props.isSet && (
        <a class="button plain" href={props.to}>
          Clear
        </a>
      )}
    </form>
  );
}

interface DialogProps extends Pick<FormProps, 'to' | 'fields'> {
  /** On the button that opens it, and on the one that sends it. */
  verb: string;
  title: string;
  lead: ComponentChildren;
  children?: ComponentChildren;
}

/** A form that opens over the page. The browser handles focus and Escape. */
export function FormDialog({ verb, title, lead, children, ...form }: DialogProps): VNode {
  const id = useId();
  return (
    <AdminOnly>
      <button popovertarget={id}>{verb}…</button>
      <div id={id} popover="auto" role="dialog" aria-label={title}>
        <Form {...form} class="stack">
          <div>
            <h2>{title}</h2>
            <p class="quiet">{lead}</p>
          </div>
          {children}
          <div class="row">
            <button class="primary">{verb}</button>
            <button type="button" popovertarget={id} popovertargetaction="hide">
              Cancel
            </button>
          </div>
        </Form>
      </div>
    </AdminOnly>
  );
}
