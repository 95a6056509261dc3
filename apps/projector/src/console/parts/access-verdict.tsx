import type { VNode } from 'preact';
import type { Explanation } from '../../features/explain/explanation.js';
import { wordCauses, wordNotes } from '../../features/explain/wording.js';
import { dayAndTime } from '../format.js';
import { Verdict } from './blocks.js';

export function AccessVerdict({ is_entitled, causes, notes }: Explanation): VNode {
  return (
    <Verdict
      tone={is_entitled ? 'good' : 'neutral'}
      title={is_entitled ? 'Has access' : 'No access'}
    >
      <p>Because {wordCauses(causes, dayAndTime)}.</p>
      {notes.length > 0 && <p>{[...new Set(wordNotes(notes, dayAndTime))].join(' ')}</p>}
    </Verdict>
  );
}
