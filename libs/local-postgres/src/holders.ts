import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent } from './files.js';
import { liveProcess } from './processes.js';

const KEPT = 'kept';

/** Who has the database open: one file for each, which counts only while its process lives. */
export class Holders {
  constructor(private readonly directory: string) {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
  }

  /** Adds this process, and returns the function that removes it. */
  add(): () => void {
    const path = join(this.directory, `${process.pid}-${randomUUID()}`);
    writeFileSync(path, liveProcess(process.pid)?.birth ?? '');
    return () => rmSync(path, { force: true });
  }

  /** Counts as a holder until `stopKeeping`, so that the server outlives every process. */
  keep(): void {
    writeFileSync(join(this.directory, KEPT), '');
  }

  stopKeeping(): void {
    rmSync(join(this.directory, KEPT), { force: true });
  }

  /** Whether anyone still has it open. It removes the files of the dead that it comes across. */
  any(): boolean {
    return readdirSync(this.directory).some((name) => {
      if (name === KEPT) return true;
      const path = join(this.directory, name);
      const holder = liveProcess(parseInt(name));
      if (holder && holder.birth === readIfPresent(path)) return true;
      rmSync(path, { force: true });
      return false;
    });
  }
}
