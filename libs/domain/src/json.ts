export type JsonObject = Record<string, unknown>;

const ID = /^[\x21-\x7e]{1,255}$/;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value if it is an object, or else an empty one, so that missing fields read as missing. */
export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function isDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => isDeeper(child, levels - 1));
}

/** An id or an enum value: 1 to 255 visible ASCII characters, which any index can hold. */
export function asId(value: unknown): string | null {
  return typeof value === 'string' && ID.test(value) ? value : null;
}

/** A name or an address, up to 1,024 characters of it, without what PostgreSQL cannot hold. */
export function asText(value: unknown): string | null {
  return (
    (typeof value === 'string' && value.slice(0, 1024).replace(/\0|\p{Surrogate}/gu, '\ufffd')) ||
    null
  );
}

/** An amount in its currency's smallest unit. Paddle spells it as text. */
export function asAmount(value: unknown): number | null {
  return typeof value === 'string' && /^-?\d{1,15}$/.test(value) ? Number(value) : null;
}

/** Parsed JSON, or undefined if the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Names a value from a payload in a message: short, escaped, and safe to store. */
export function quote(value: unknown): string {
  if (value == null) return 'missing';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'an object';
  return JSON.stringify(typeof value === 'string' ? value.slice(0, 60) : value);
}
