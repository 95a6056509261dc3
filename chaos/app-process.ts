import assert from 'node:assert/strict';
import { type ChildProcess, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import getPort from 'get-port';
import got, { type Method } from 'got';
import { ADMIN_TOKEN, MAIN } from '../bench/lab/processes.js';
import { until } from './patience.js';

export interface Launch {
  folder: string;
  variables: Record<string, string>;
  /** Names of modules in `preload`. */
  preloads: string[];
}

/** Time for a reprojection of a long log. */
const CALL_TIMEOUT_MS = 600_000;

/** One app as a real process, which comes back on the same port each time it is started. */
export class AppProcess {
  /** From each start until it has been seen ready. */
  isStarting = false;
  private child?: ChildProcess;
  private ending?: Promise<unknown>;
  private isRetired = false;
  private port?: number;

  /** `launch` is asked at each start, since an upgrade changes it. */
  constructor(
    private readonly name: 'webhook' | 'projector',
    private readonly launch: () => Launch,
  ) {}

  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  async start(): Promise<void> {
    // Below the ports of outgoing connections, so that none takes it while the app is down.
    this.port = await getPort({ host: '127.0.0.1', port: randomInt(20_000, 32_000) });
    this.setClockOff(0);
    this.spawn();
    await this.ready();
  }

  /** Two faults may end the same process, and only one starts the next. */
  async restart(signal: 'SIGKILL' | 'SIGTERM'): Promise<void> {
    const { child } = this;
    await this.end(signal);
    if (this.child === child && !this.isRetired) this.spawn();
    await this.ready();
  }

  async retire(): Promise<void> {
    this.isRetired = true;
    if (this.isRunning) await this.end('SIGKILL');
  }

  ready(): Promise<void> {
    return until(`a ${this.name} app is ready`, async () => {
      this.assertAlive();
      const { child } = this;
      await got(`${this.url}/readyz`, { retry: { limit: 0 }, timeout: { request: 10_000 } });
      if (this.child === child) this.isStarting = false;
    });
  }

  /** One attempt at a call to a projector's API. */
  call<Answer>(method: Method, path: string, json?: object): Promise<Answer> {
    return got(`${this.url}/api/v1/${path}`, {
      method,
      json,
      headers: { authorization: `Bearer ${ADMIN_TOKEN}` },
      timeout: { request: CALL_TIMEOUT_MS },
      retry: { limit: 0 },
    }).json<Answer>();
  }

  signal(signal: 'SIGSTOP' | 'SIGCONT'): void {
    this.child!.kill(signal);
  }

  setClockOff(offsetMs: number): void {
    writeFileSync(this.clockFile, `${offsetMs}`);
  }

  private spawn(): void {
    const { folder, variables, preloads } = this.launch();
    const imports = preloads.map(
      (name) => `--import=${new URL(`preload/${name}.js`, import.meta.url).href}`,
    );
    const port = `${this.port}`;
    this.child = spawn(process.execPath, [...imports, MAIN, 'start', this.name], {
      cwd: folder,
      env: { ...variables, PORT: port, ADMIN_PORT: port, CLOCK_FILE: this.clockFile },
      stdio: ['ignore', 2, 2],
    });
    this.ending = undefined;
    this.isStarting = true;
  }

  private end(signal: NodeJS.Signals): Promise<unknown> {
    this.assertAlive();
    this.child!.kill(signal);
    return (this.ending ??= once(this.child!, 'exit'));
  }

  private assertAlive(): void {
    assert(this.isRunning || this.ending, `A ${this.name} app ended by itself.`);
  }

  private get isRunning(): boolean {
    return this.child?.exitCode === null && this.child.signalCode === null;
  }

  private get clockFile(): string {
    return join(this.launch().folder, `clock-${this.port}`);
  }
}
