export type OnProgress = (step: string, done: number, total: number) => void;

/** Who runs a command, for the record of admin actions, and who watches it. */
export interface Caller {
  actor: 'cli' | 'api' | 'console' | 'schedule';
  onProgress?: OnProgress;
}

export const CONSOLE_CALLER: Caller = { actor: 'console' };
