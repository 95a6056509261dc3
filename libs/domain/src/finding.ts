/**
 * A reason as data: a code, and the parameters that `Codes` gives that code.
 * Each interface puts it into its own words, with its own advice.
 */
export type Finding<Codes> = {
  [Code in keyof Codes]: { code: Code; params: Codes[Code] };
}[keyof Codes];

/** One interface's words for every code. */
export type Wording<Codes, Words = string> = {
  [Code in keyof Codes]: (params: Codes[Code]) => Words;
};

export function word<Codes, Words>(
  wording: Wording<Codes, Words>,
  { code, params }: Finding<Codes>,
): Words {
  return wording[code](params);
}
