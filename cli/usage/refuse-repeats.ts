import type { Command } from 'commander';

/**
 * Makes it wrong usage to give an option twice with different values, in this command and all
 * below it. Commander would keep the last, so `--account a --account b` would quietly drop one.
 */
export function refuseRepeats(command: Command): void {
  const given = new Map<string, unknown>();
  for (const option of command.options.filter(({ variadic }) => !variadic)) {
    // `--entitled` and `--no-entitled` are two values of one name.
    const name = option.attributeName();
    command.on(`option:${option.name()}`, (value: unknown = !option.negate) => {
      if (given.has(name) && given.get(name) !== value) {
        const flag = `--${option.name().replace(/^no-/, '')}`;
        command.error(`error: option '${flag}' is given twice, with different values`);
      }
      given.set(name, value);
    });
  }
  command.commands.forEach(refuseRepeats);
}
