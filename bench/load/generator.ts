import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import type { Lab } from '../lab/lab.js';
import type { Traffic } from './traffic.js';

export const CONNECTIONS = 64;

export interface Job {
  url: string;
  stream: Traffic;
  from: number;
  count: number;
  connections: number;
}

export interface Order {
  step: 'prepare' | 'fire';
  job: Job;
}

export interface Outcome {
  elapsedMs: number;
  /** Of the time to acknowledge. */
  medianMs: number;
  p99Ms: number;
}

/** The load generator, in a process of its own. Any answer but 200 ends it, and the run. */
export class Generator {
  private readonly child: ChildProcess;
  private readonly ended = new AbortController();

  constructor(lab: Lab) {
    this.child = fork(new URL('generator-process.js', import.meta.url));
    this.child.on('exit', () => this.ended.abort('The load generator failed. See above.'));
    lab.defer(() => this.child.kill());
  }

  get pid(): number {
    return this.child.pid!;
  }

  /** Builds and signs the requests. The function that it gives back sends them. */
  async prepare(job: Job): Promise<() => Promise<Outcome>> {
    await this.ask({ step: 'prepare', job });
    return () => this.ask({ step: 'fire', job });
  }

  async run(job: Job): Promise<Outcome> {
    return (await this.prepare(job))();
  }

  private async ask(order: Order): Promise<Outcome> {
    this.child.send(order);
    const [outcome] = (await once(this.child, 'message', this.ended)) as [Outcome];
    return outcome;
  }
}
