import type { VNode } from 'preact';
import { words } from '../format.js';
import type { Fields } from '../paths.js';
import { Card } from './blocks.js';
import { Field, Form, TYPED } from './forms.js';

export interface UnsentForm {
  to: string;
  /** The page that it was on. */
  back: string;
  fields: Fields;
}

/** The fields that a person fills in, as each `Field` described itself. */
export function typedIn({ fields }: UnsentForm): { name: string; type: string; label: string }[] {
  return Object.entries(fields).flatMap(([key, description = '']) => {
    const [, type, label] = /^([\w-]+):(.+)$/.exec(description) ?? [];
    return key.startsWith(TYPED) && type && label
      ? [{ name: key.slice(TYPED.length), type, label }]
      : [];
  });
}

/** A form with what was typed into it. It is made from the request alone, with no database. */
export function FormAgain(form: UnsentForm): VNode {
  const typed = typedIn(form);
  const hidden = Object.fromEntries(
    Object.entries(form.fields).filter(
      ([key]) => !key.startsWith(TYPED) && !typed.some(({ name }) => name === key),
    ),
  );
  const subject = hidden.subject ?? hidden.subscription_id ?? hidden.paddle_id;
  return (
    <Card title={words(form.to.split('/').at(-1)!)} lead={subject && <code>{subject}</code>}>
      <Form to={form.to} fields={{ ...hidden, _back: form.back }} class="stack narrow">
        {typed.map(({ name, type, label }) => (
          <Field label={label}>
            <input {...{ name, type: type as 'text' }} value={form.fields[name]} />
          </Field>
        ))}
        <div class="row">
          <button class="primary">Send again</button>
          <a class="button" href={form.back}>
            Go back
          </a>
        </div>
      </Form>
    </Card>
  );
}
