import type { VNode } from 'preact';
import type { Explanation } from '../../explain/explanation.js';
import { withReadableTimes } from '../format.js';
import { Verdict } from './blocks.js';

/** A reason reads "Has access: it is active". Its first words make the title. */
export function AccessVerdict({ is_entitled, reason }: Explanation): VNode {
  return (
    <Verdict
      tone={is_entitled ? 'good' : 'neutral'}
      title={is_entitled ? 'Has access' : 'No access'}
    >
      <p>{withReadableTimes(reason.replace(/^(Has|No) access:/, 'Because'))}</p>
    </Verdict>
  );
}
