import { SqlMigration } from './sql-migration.js';

/** What the projectors share, so that a request acts once and a sign-out holds on all of them. */
export class Forms1798761600019 extends SqlMigration {
  protected readonly sql = /* sql */ `
CREATE TABLE paddle.idempotency_keys (
  key          text COLLATE "C" PRIMARY KEY,
  request_hash text NOT NULL,
  claimed_at   timestamptz NOT NULL DEFAULT now(),
  -- Null while the request runs, and for good if it was cut off.
  result       json
);

CREATE TABLE paddle.console_sign_outs (
  session_id    uuid PRIMARY KEY,
  signed_out_at timestamptz NOT NULL DEFAULT now()
);
`;
}
