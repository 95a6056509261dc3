import type { MigrationInterface, QueryRunner } from 'typeorm';

export abstract class SqlMigration implements MigrationInterface {
  protected abstract readonly sql: string;

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(this.sql);
    // PostgreSQL lets everyone call a new function. Here only `permit` hands anything out.
    await runner.query('REVOKE ALL ON ALL FUNCTIONS IN SCHEMA paddle FROM PUBLIC');
    await runner.query('REVOKE ALL ON ALL TABLES IN SCHEMA paddle FROM PUBLIC');
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward. Restore a backup to go back.'));
  }
}
