import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Database } from '#infra/database/database';
import { Cluster } from '#local-postgres/cluster';
import type { Offer } from '#simulator/offer';
import { openWithCatalog } from '../bench/lab/ledger.js';
import { variablesFor } from '../bench/lab/processes.js';
import { AppProcess, type Launch } from './app-process.js';
import { OFFERS } from './offers.js';
import { until } from './patience.js';
import { FaultyProxy } from './proxy.js';

/** A crash resets the counts that autovacuum goes by, so it must look more often than they come. */
const SERVER_SETTINGS = { autovacuum_naptime: '10s' };

/** Two webhook apps and two projectors, which reach a throw-away PostgreSQL through the proxy. */
export class Stage {
  private readonly folder = mkdtempSync(join(tmpdir(), 'paddle-ledger-chaos-'));
  readonly cluster = new Cluster(this.folder, { settings: SERVER_SETTINGS });
  /** The run's own view, which bypasses the proxy. */
  database!: Database;
  proxy!: FaultyProxy;
  webhooks: AppProcess[] = [];
  projectors: AppProcess[] = [];
  /** As the seller last set it. */
  offer: Offer = OFFERS[0]!;
  /** The customers whom the seller has erased. */
  readonly erased = new Set<string>();
  /** How many upgrades there have been. An app that starts is of the newest release. */
  release = 0;
  private calls = 0;
  private isClosed = false;

  get apps(): AppProcess[] {
    return [...this.projectors, ...this.webhooks];
  }

  /** Each projector in turn, as through a load balancer. */
  get projector(): AppProcess {
    return this.projectors[this.calls++ % this.projectors.length]!;
  }

  async open(webhookPreloads: string[]): Promise<void> {
    await this.cluster.start();
    this.database = new Database(`${this.cluster.url}?application_name=chaos`);
    await openWithCatalog(this.database, this.offer.catalog);
    this.proxy = await FaultyProxy.before(this.cluster.url);

    const pair = (name: 'webhook' | 'projector', preloads: string[]): AppProcess[] =>
      [1, 2].map(() => new AppProcess(name, () => this.launch(preloads)));
    this.webhooks = pair('webhook', webhookPreloads);
    this.projectors = pair('projector', []);
    await Promise.all(this.apps.map((app) => app.start()));
  }

  /** Runs a statement that is safe to repeat, until the database has answered it. */
  query<Row extends object>(text: string, values?: unknown[]): Promise<Row[]> {
    return until(`the database answers ${text}`, () => this.database.query<Row>(text, values));
  }

  /** Like an admin, it repeats a call that was cut off until one succeeds. */
  async admin(method: 'PUT' | 'POST', path: string, json = {}): Promise<void> {
    await until(`${method} ${path} succeeds`, () => this.projector.call(method, path, json));
  }

  async crashDatabase(): Promise<void> {
    await this.cluster.stop('immediate');
    if (this.isClosed) return;
    await this.cluster.start();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.apps.map((app) => app.retire()));
    await this.proxy?.close();
    await this.database?.close();
    await this.cluster.stop('immediate');
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  private launch(preloads: string[]): Launch {
    return {
      folder: this.folder,
      variables: {
        ...variablesFor(this.database),
        DATABASE_URL: this.proxy.url,
        LOG_LEVEL: 'error',
        RELEASE: `${this.release}`,
      },
      preloads: ['clock', 'release', ...preloads],
    };
  }
}
