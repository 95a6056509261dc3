import type { VNode } from 'preact';
import type { Settings } from '#infra/settings';
import type { Explanation, GapCodes } from '../../features/explain/explanation.js';
import { wordCauses, wordNotes } from '../../features/explain/wording.js';
import type { Tone } from '../format.js';
import { Verdict } from './blocks.js';
import { Gaps } from './gaps.js';
import { MARKED, Prose } from './prose.js';
import { WhatTheSiteGets } from './what-the-site-gets.js';

interface AccessProps {
  of: Explanation;
  settings: Settings;
  /** Narrows a long table. */
  resource?: string;
}

/** The verdict, what is missing and what the site gets.  */
export function AccessVerdict({ of, settings, resource }: AccessProps): VNode {
  const [tone, title] = headlineOf(of);
  return (
    <>
      <Verdict tone={tone} title={title}>
        <Prose
          of={`${of.is_entitled ? 'Entitled' : 'Not entitled'} because ${wordCauses(of.causes, MARKED)}.`}
        />
        {of.notes.length > 0 && <Prose of={wordNotes(of.notes, MARKED)} />}
      </Verdict>
      {of.gaps.length > 0 && <Gaps gaps={of.gaps} settings={settings} />}
      {of.is_entitled && <WhatTheSiteGets of={of} resource={resource} />}
    </>
  );
}

/** Green means that an account gets a plan, and that nothing is missing. */
function headlineOf(explanation: Explanation): [Tone, string] {
  const { is_entitled, plans, gaps, subscriptions, transactions, grants } = explanation;
  const has = (...codes: (keyof GapCodes)[]): boolean =>
    gaps.some(({ code }) => codes.includes(code));
  if (!is_entitled) {
    if (has('undescribed', 'unmapped')) return ['warn', 'Has paid, but has no access'];
    return [has('failed', 'stale') ? 'warn' : 'neutral', 'No access'];
  }
  if (plans.length === 0) return ['warn', 'Subscribed, but gets no plan'];

  const reachesAccount = [...subscriptions, ...transactions, ...grants].some(
    (source) => source.is_entitled && source.account_id !== null,
  );
  if (!reachesAccount && has('no_account')) return ['warn', 'No account gets this access'];
  if (gaps.length > 0) return ['warn', 'Access with gaps'];
  return reachesAccount ? ['good', 'Has access'] : ['info', 'Has access by customer id only'];
}
