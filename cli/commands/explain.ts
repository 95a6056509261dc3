import { type SourceId, sourceIdOf } from '#domain/access/source';
import { number } from '#infra/numbers';
import { Explain, type ExplainedEntity, type Explanation, wordGap } from '#projector';
import { run } from '../shared/context.js';
import { type JsonOption, print, printTable, report } from '../shared/output.js';
import { nameOf, printGrants } from '../shared/print-accounts.js';

/** Past so many, gaps are counted and sources are listed without their timelines. */
const MAX_IN_FULL = 10;

export async function explain(id: string, { json, ...input }: JsonOption): Promise<void> {
  report({ json }, await run(() => new Explain({ id, ...input })), printExplanation);
}

function printExplanation(explanation: Explanation): void {
  const { id, kind, at, reason, plans, gaps, subscriptions, transactions, grants } = explanation;
  print(`The ${kind} ${id}, ${at ? `at ${at}` : 'now'}`, reason);
  if (plans.length > 0) print(`Plans: ${plans.join(', ')}`);
  for (const gap of gaps.slice(0, MAX_IN_FULL)) print(`Gap: ${wordGap(gap)}`);
  if (gaps.length > MAX_IN_FULL) print(`${number(gaps.length)} gaps in all. --json has each.`);

  const entities = [...subscriptions, ...transactions];
  if (entities.length > MAX_IN_FULL) printSources(entities);
  else {
    for (const entity of entities) {
      print('');
      if (sourceIdOf(entity) !== id) print(sourceIdOf(entity), entity.reason);
      printEntity(entity);
    }
  }
  if (grants.length === 0) return;
  print('');
  printGrants(grants);
}

function printSources(entities: readonly (ExplainedEntity & SourceId)[]): void {
  print('', 'Explain one of these to see its timeline.');
  printTable(
    ['SOURCE', 'ACCOUNT', 'STATUS', 'PLANS'],
    entities.map((entity) => [sourceIdOf(entity), nameOf(entity), entity.status, entity.plans]),
  );
}

function printEntity(entity: ExplainedEntity): void {
  const { customer_id, account_reason, timeline } = entity;
  print(`Customer: ${customer_id ?? '-'}. Account: ${nameOf(entity)}. ${account_reason}`);
  if (timeline.length === 0) return;
  printTable(
    ['OCCURRED', 'EVENT', 'TYPE', 'STATE', 'STATUS', 'PLANS', 'NOTE'],
    timeline.map((entry) => [
      entry.occurred_at,
      entry.event_id,
      entry.event_type,
      entry.state,
      entry.status,
      entry.plans,
      entry.reason,
    ]),
  );
}
