import type { Catalog, Features, PlanTerms } from '#domain/catalog/catalog';
import { includedIn, tidied } from '#domain/catalog/plans';
import { isObject, type JsonObject, quote } from '#domain/json';
import { InvalidInput } from '#infra/errors';
import { PREFIXES } from './catalog-document.js';

const NAME = /^[^\p{Control}\p{Surrogate}]{1,100}$/u;
const ID_FIELDS = Object.keys(PREFIXES);
/** The most plans that one may include, directly or not. Every refold pays for them. */
const MAX_INCLUDED = 100;

/**
 * Trims a name, and composes its accents (NFC), so that it equals the site's spelling however an
 * editor stored it.
 */
export function readPlanName(text: unknown, what = 'a plan'): string {
  const name =
    typeof text === 'string' || typeof text === 'number' ? String(text).trim().normalize() : '';
  if (NAME.test(name)) return name;
  throw new InvalidInput(
    `${quote(text)} cannot be ${what}: a name is one line of 1 to 100 characters.`,
  );
}

export function readPaddleId(value: unknown, prefixes: string[] = Object.values(PREFIXES)): string {
  const id = typeof value === 'string' ? value.trim() : '';
  if (prefixes.includes(id.slice(0, 4)) && /^[\w-]{5,255}$/.test(id)) return id;
  throw new InvalidInput(`${quote(value)} is not an id that starts ${prefixes.join(' or ')}.`);
}

/** Each error begins with the field at fault, such as `plans.pro.includes`. */
export function readCatalogDocument(document: unknown): Catalog {
  const { plans: entries, ignore } = fieldsOf(document, 'The catalog', ['plans', 'ignore']);
  if (!isObject(entries)) {
    throw new InvalidInput('The catalog needs "plans": {"NAME": {"prices": ["pri_…"]}}.');
  }

  const mappings = new Map<string, string | null>();
  const plans = new Map<string, PlanTerms>();
  for (const [name, entry] of Object.entries(entries)) {
    const plan = at('plans', () => readPlanName(name));
    if (plans.has(plan)) throw new InvalidInput(`plans has ${quote(plan)} twice.`);
    const place = `plans.${plan}`;
    const fields = fieldsOf(entry ?? {}, place, [
      ...ID_FIELDS,
      'includes',
      'features',
      'stackable',
    ]);
    addIds(mappings, fields, place, plan);
    plans.set(plan, readTerms(fields, place));
  }
  addIds(mappings, fieldsOf(ignore ?? {}, 'ignore', ID_FIELDS), 'ignore', null);

  checkInclusions({ mappings, plans });
  checkFeatureTypes(plans);
  return tidied({ mappings, plans });
}

function addIds(
  mappings: Map<string, string | null>,
  lists: JsonObject,
  place: string,
  plan: string | null,
): void {
  for (const [field, prefix] of Object.entries(PREFIXES)) {
    for (const value of [lists[field] ?? []].flat()) {
      at(`${place}.${field}`, () => {
        const id = readPaddleId(value, [prefix]);
        const other = mappings.get(id) ?? plan;
        if (other !== plan) {
          const both =
            plan === null
              ? `is ignored, and mapped to ${quote(other)}`
              : `has two plans, ${quote(other)} and ${quote(plan)}`;
          throw new InvalidInput(`${id} ${both}. Keep one.`);
        }
        mappings.set(id, plan);
      });
    }
  }
}

function readTerms({ includes, features, stackable }: JsonObject, place: string): PlanTerms {
  if (typeof (stackable ?? false) !== 'boolean')
    throw new InvalidInput(`${place}.stackable must be true or false.`);
  const named = at(`${place}.includes`, () =>
    [includes ?? []].flat().map((name) => readPlanName(name)),
  );
  return {
    includes: [...new Set(named)].sort(),
    features: at(`${place}.features`, () => readFeatures(features ?? {})),
    stackable: stackable === true,
  };
}

function readFeatures(features: unknown): Features {
  if (!isObject(features))
    throw new InvalidInput('It must be an object, such as {"projects": 3, "sso": true}.');
  const read = new Map<string, boolean | number>();
  for (const [key, value] of Object.entries(features)) {
    const name = readPlanName(key, 'a feature');
    if (read.has(name)) throw new InvalidInput(`It has ${quote(name)} twice.`);
    if (typeof value !== 'boolean' && !Number.isFinite(value)) {
      throw new InvalidInput(`${name} must be true, false or a finite number, with no quotes.`);
    }
    read.set(name, value as boolean | number);
  }
  return Object.fromEntries(read);
}

function checkInclusions(catalog: Catalog): void {
  for (const [plan, { includes }] of catalog.plans) {
    at(`plans.${plan}.includes`, () => {
      const unknown = includes.find((name) => !catalog.plans.has(name));
      if (unknown)
        throw new InvalidInput(
          `There is no plan ${quote(unknown)}. A plan needs no price, but it needs an entry.`,
        );
      const included = includedIn(plan, catalog);
      if (included.includes(plan))
        throw new InvalidInput(`${quote(plan)} includes itself, through a cycle.`);
      if (included.length > MAX_INCLUDED)
        throw new InvalidInput(`It comes to over ${MAX_INCLUDED} plans.`);
    });
  }
}

function checkFeatureTypes(plans: Catalog['plans']): void {
  const first = new Map<string, { plan: string; type: string }>();
  for (const [plan, { features }] of plans) {
    for (const [name, value] of Object.entries(features)) {
      const other = first.get(name) ?? { plan, type: typeof value };
      if (other.type !== typeof value) {
        throw new InvalidInput(
          `plans.${plan}.features: ${name} is a ${typeof value} here, and a ${other.type} in ${quote(other.plan)}.`,
        );
      }
      first.set(name, other);
    }
  }
}

function at<T>(place: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof InvalidInput ? new InvalidInput(`${place}: ${error.message}`) : error;
  }
}

/** A misspelt field would silently unmap its prices, so it is refused. Letter case is free. */
function fieldsOf(value: unknown, what: string, known: string[]): JsonObject {
  const expected = new Intl.ListFormat('en').format(known.map(quote));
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
