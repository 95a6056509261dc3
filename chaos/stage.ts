import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import got from 'got';
import { Database } from '#infra/database/database';
import { Cluster } from '#local-postgres/cluster';
import type { Offer } from '#simulator/offer';
import { openWithCatalog } from '../bench/lab/ledger.js';
import { ADMIN_TOKEN, variablesFor } from '../bench/lab/processes.js';
import { AppProcess } from './app-process.js';
import { OFFERS } from './offers.js';
import { FaultyProxy } from './proxy.js';

/** Two webhook apps and two projectors, which reach a throw-away PostgreSQL through the proxy. */
export class Stage {
  private readonly folder = mkdtempSync(join(tmpdir(), 'paddle-ledger-chaos-'));
  readonly cluster = new Cluster(this.folder);
  /** The run's own view, which bypasses the proxy. */
  database!: Database;
  proxy!: FaultyProxy;
  webhooks: AppProcess[] = [];
  projectors: AppProcess[] = [];
  /** As the seller last set it. */
  offer: Offer = OFFERS[0]!;
  /** The customers whom the seller has erased. */
  readonly erased = new Set<string>();

  get apps(): AppProcess[] {
    return [...this.webhooks, ...this.projectors];
  }

  async open(webhookNodeOptions: string[]): Promise<void> {
    await this.cluster.start();
    this.database = new Database(`${this.cluster.url}?application_name=chaos`);
    await openWithCatalog(this.database, this.offer.catalog);
    this.proxy = await FaultyProxy.before(this.cluster.url);

    const variables = { ...variablesFor(this.database), DATABASE_URL: this.proxy.url };
    const pair = (name: 'webhook' | 'projector', nodeOptions: string[]): AppProcess[] =>
      [1, 2].map(() => new AppProcess(name, { variables, folder: this.folder, nodeOptions }));
    this.webhooks = pair('webhook', webhookNodeOptions);
    this.projectors = pair('projector', []);
    await Promise.all(this.apps.map((app) => app.start()));
  }

  /** Calls the admin API. Like an admin, it tries again after a 503. */
  async admin(app: AppProcess, method: 'PUT' | 'POST', path: string, json = {}): Promise<void> {
    await got(`${app.url}/api/v1/${path}`, {
      method,
      json,
      headers: { authorization: `Bearer ${ADMIN_TOKEN}` },
      timeout: { request: 300_000 },
      retry: { limit: 3, methods: [method], statusCodes: [503], errorCodes: [] },
    });
  }

  async close(): Promise<void> {
    await Promise.all(this.apps.map((app) => app.kill()));
    await this.proxy?.close();
    await this.database?.close();
    await this.cluster.stop('immediate');
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
