const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/.source;
/** Strings are matched whole, so that a bracket or a comma inside one is passed over. */
const TOKEN = new RegExp(`${STRING}|[[\\]{},]`, 'g');

/**
 * The text of each element of a valid JSON array, or of each `"key": value` of an object.
 * The log keeps Paddle's own text, and parsing and printing it would round large numbers.
 */
export function partsOf(json: string): string[] {
  const parts: string[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: token, index } of json.matchAll(TOKEN)) {
    if (token === '{' || token === '[') {
      if (depth++ === 0) start = index + 1;
    } else if (token === ',' || token === '}' || token === ']') {
      if (depth === 1) {
        parts.push(json.slice(start, index).trim());
        start = index + 1;
      }
      if (token !== ',') depth--;
    }
  }
  return parts.filter((part) => part !== '');
}

/** The text of one field's value. */
export function fieldOf(json: string, key: string): string | undefined {
  const part = partsOf(json).find((part) => part.startsWith(`"${key}"`));
  return part?.slice(part.indexOf(':') + 1).trim();
}

export function withoutField(json: string, key: string): string {
  const kept = partsOf(json).filter((part) => !part.startsWith(`"${key}"`));
  return `{${kept.join(',')}}`;
}
