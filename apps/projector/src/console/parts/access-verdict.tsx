import type { VNode } from 'preact';
import { parseInstant } from '#domain/instant';
import type { Explanation } from '../../explain/explanation.js';
import { dayAndTime } from '../format.js';
import { Verdict } from './blocks.js';

const INSTANT = /\d{4}-\d\d-\d\dT[\d:]{8}\.\d{6}Z/g;

/** A reason reads "Has access: because". Its first words make the title. */
export function AccessVerdict({ is_entitled, reason }: Explanation): VNode {
  const because = reason
    .replace(/^[^:]*: (it |a |no )?/, (_, first: string = '') =>
      first.replace(/^./, (letter) => letter.toUpperCase()),
    )
    .replace(INSTANT, (text) => (parseInstant(text) ? dayAndTime(text) : text));
  return (
    <Verdict
      tone={is_entitled ? 'good' : 'neutral'}
      title={is_entitled ? 'Has access' : 'No access'}
    >
      <p>{because}</p>
    </Verdict>
  );
}
