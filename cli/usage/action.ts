import type { CommandName } from '../commands/index.js';

/**
 * Runs the function of this name in `commands/`, with `first` ahead of what Commander parsed.
 * It is imported only then, so that help and wrong usage wait for no framework.
 */
export function action(name: CommandName, ...first: string[]) {
  return async (...parsed: unknown[]): Promise<void> => {
    const { perform } = await import('../commands/index.js');
    await perform(name, [...first, ...parsed]);
  };
}
