import type { Catalog, PlanTerms } from '#domain/catalog/catalog';
import { isObject, type JsonObject, quote } from '#domain/json';
import { InvalidInput } from '#infra/errors';
import { Field, Is, TEXTS } from '../../operation/shapes.js';

class PlanEntry {
  @Field(TEXTS) prices!: string[];
  @Field(TEXTS) products!: string[];
  @Field(Is.optional(Is.flag)) stackable?: boolean;
}

/** The catalog as people write it, in a file or a request. */
export class CatalogDocument {
  @Field(Is.mapOf(Is.a(PlanEntry))) plans!: Record<string, PlanEntry>;
}

const PREFIXES = { prices: 'pri_', products: 'pro_' } as const;
const PLAN_NAME = /^[^\p{Control}\p{Surrogate}]{1,100}$/u;

/** An accent is one character, as in the site's code, however the editor stored it. */
export function readPlanName(text: string): string {
  const plan = text.trim().normalize();
  if (PLAN_NAME.test(plan)) return plan;
  throw new InvalidInput(
    `${quote(text)} cannot be a plan: a name is one line of 1 to 100 characters.`,
  );
}

export function readPaddleId(value: unknown, prefixes: string[] = Object.values(PREFIXES)): string {
  const id = typeof value === 'string' ? value.trim() : '';
  if (prefixes.includes(id.slice(0, 4)) && /^[\w-]{5,255}$/.test(id)) return id;
  throw new InvalidInput(`${quote(value)} is not an id that starts ${prefixes.join(' or ')}.`);
}

export function readCatalogDocument(document: unknown): Catalog {
  const { plans } = fieldsOf(document, 'The catalog', ['plans']);
  if (!isObject(plans)) {
    throw new InvalidInput('The catalog needs "plans": {"NAME": {"prices": ["pri_…"]}}.');
  }

  const catalog = new Map<string, string>();
  const terms = new Map<string, PlanTerms>();
  for (const [name, entry] of Object.entries(plans)) {
    const plan = readPlanName(name);
    const lists = fieldsOf(entry ?? {}, `Plan ${quote(plan)}`, [
      ...Object.keys(PREFIXES),
      'stackable',
    ]);
    if (typeof (lists.stackable ?? false) !== 'boolean')
      throw new InvalidInput(`stackable of plan ${quote(plan)} must be true or false.`);
    if (lists.stackable) terms.set(plan, { stackable: true });
    for (const [field, prefix] of Object.entries(PREFIXES)) {
      for (const value of [lists[field] ?? []].flat()) {
        const id = readPaddleId(value, [prefix]);
        const other = catalog.get(id) ?? plan;
        if (other !== plan) {
          throw new InvalidInput(
            `${id} has two plans, ${quote(other)} and ${quote(plan)}. Keep one.`,
          );
        }
        catalog.set(id, plan);
      }
    }
  }
  return { mappings: catalog, plans: terms };
}

export function documentOf(catalog: Catalog): CatalogDocument {
  const plans = new Map<string, PlanEntry>();
  for (const [plan, terms] of catalog.plans)
    plans.set(plan, { prices: [], products: [], ...terms });
  for (const [id, plan] of catalog.mappings) {
    const lists = plans.get(plan) ?? { prices: [], products: [] };
    lists[id.startsWith(PREFIXES.prices) ? 'prices' : 'products'].push(id);
    plans.set(plan, lists);
  }
  return { plans: Object.fromEntries(plans) };
}

/** A misspelt field would silently unmap its prices, so it is refused. Letter case is free. */
function fieldsOf(value: unknown, what: string, known: string[]): JsonObject {
  const expected = known.map(quote).join(' and ');
  if (!isObject(value)) throw new InvalidInput(`${what} must be an object with ${expected}.`);

  const fields: JsonObject = {};
  for (const [key, content] of Object.entries(value)) {
    const field = key.trim().toLowerCase();
    if (!known.includes(field)) {
      throw new InvalidInput(`${what} has a field ${quote(key)}. It takes only ${expected}.`);
    }
    if (field in fields) throw new InvalidInput(`${what} has ${quote(field)} twice.`);
    fields[field] = content;
  }
  return fields;
}
