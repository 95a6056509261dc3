import assert from 'node:assert/strict';
import { type ChildProcess, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import getPort from 'get-port';
import got from 'got';
import pRetry from 'p-retry';
import { MAIN } from '../bench/lab/processes.js';

interface Launch {
  variables: Record<string, string>;
  folder: string;
  nodeOptions: string[];
}

const PATIENCE = { retries: Infinity, maxRetryTime: 60_000, factor: 1, minTimeout: 50 };

/** One app as a real process, which comes back on the same port each time it is started. */
export class AppProcess {
  private child?: ChildProcess;
  private port?: number;

  constructor(
    private readonly name: 'webhook' | 'projector',
    private readonly launch: Launch,
  ) {}

  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  async start(): Promise<void> {
    // Below the ports of outgoing connections, so that none takes it while the app is down.
    this.port ??= await getPort({ host: '127.0.0.1', port: randomInt(20_000, 32_000) });
    const { variables, folder, nodeOptions } = this.launch;
    this.child = spawn(process.execPath, [...nodeOptions, MAIN, 'start', this.name], {
      cwd: folder,
      env: { ...variables, PORT: `${this.port}`, ADMIN_PORT: `${this.port}`, LOG_LEVEL: 'error' },
      stdio: ['ignore', 2, 2],
    });
    await this.ready();
  }

  /** Fails if the app has ended by itself: it must outlive every fault but `kill`. */
  async ready(): Promise<void> {
    await pRetry(
      () => got(`${this.url}/readyz`, { retry: { limit: 0 }, timeout: { request: 10_000 } }),
      {
        ...PATIENCE,
        onFailedAttempt: () => assert(this.isRunning, `A ${this.name} app ended by itself.`),
      },
    );
  }

  async kill(): Promise<void> {
    if (this.child?.kill('SIGKILL')) await once(this.child, 'exit');
  }

  private get isRunning(): boolean {
    return this.child?.exitCode === null && this.child.signalCode === null;
  }
}
