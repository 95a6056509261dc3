import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Database } from '#infra/database/database';
import { type LocalPostgres, openLocalPostgres } from '#local-postgres/local-postgres';

export interface Options {
  scale: number;
  rounds: number;
  mix?: string;
  only?: string[];
  profile?: boolean;
  chart?: boolean;
}

type CleanUp = () => unknown;

/** One suite's PostgreSQL and scratch folder, and whatever must be stopped when it ends. */
export class Lab {
  private readonly cleanUps: CleanUp[] = [];
  private closed?: Promise<void>;
  private databases = 0;
  server!: Database;

  private constructor(
    readonly options: Options,
    readonly folder: string,
    readonly postgres: LocalPostgres,
  ) {}

  static async open(options: Options): Promise<Lab> {
    const folder = mkdtempSync(join(tmpdir(), 'paddle-ledger-bench-'));
    const lab = new Lab(options, folder, await openLocalPostgres(folder));
    lab.defer(() => rmSync(folder, { recursive: true }));
    lab.defer(() => lab.postgres.cluster.stop('immediate'));
    lab.server = await lab.connect(lab.postgres.url);
    return lab;
  }

  /** A size under `--scale`. */
  sized(full: number, least = 1): number {
    return Math.max(least, Math.round(full * this.options.scale));
  }

  /** The names that `--only` leaves. */
  select<Name extends string>(names: readonly Name[], byDefault = names): readonly Name[] {
    const { only } = this.options;
    if (!only) return byDefault;
    const unknown = only.find((name) => !names.includes(name as Name));
    assert(!unknown, `--only: there is no "${unknown}" here. Choose from ${names.join(', ')}.`);
    return names.filter((name) => only.includes(name));
  }

  async createDatabase(): Promise<Database> {
    const name = `bench_${++this.databases}`;
    await this.server.query(`CREATE DATABASE ${name}`);
    this.defer(() => this.server.query(`DROP DATABASE ${name} WITH (FORCE)`));
    return this.connect(Object.assign(new URL(this.postgres.url), { pathname: `/${name}` }).href);
  }

  defer(cleanUp: CleanUp): void {
    this.cleanUps.push(cleanUp);
  }

  /** Ends whatever `work` started, so that it cannot weigh on the next measurement. */
  async scoped<T>(work: () => Promise<T>): Promise<T> {
    const depth = this.cleanUps.length;
    try {
      return await work();
    } finally {
      if (!this.closed) await this.unwind(depth);
    }
  }

  close(): Promise<void> {
    return (this.closed ??= this.unwind(0));
  }

  private async unwind(depth: number): Promise<void> {
    while (this.cleanUps.length > depth) await this.cleanUps.pop()!();
  }

  private async connect(url: string): Promise<Database> {
    const database = new Database(url);
    await database.dataSource.initialize();
    database.isOpen = true;
    this.defer(() => database.close());
    return database;
  }
}
