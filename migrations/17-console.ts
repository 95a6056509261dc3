import { SqlMigration } from './sql-migration.js';

/** The support desk: search, forms that act once, sign-outs that hold, and whole previews. */
export class Console1798761600017 extends SqlMigration {
  protected readonly sql = /* sql */ `
-- The projector folds case and accents, since what lower() does depends on the database's locale.
CREATE TABLE paddle.customer_terms (
  customer_id text COLLATE "C",
  term        text COLLATE "C",
  is_email    boolean NOT NULL,
  name_words  text COLLATE "C" NOT NULL,
  PRIMARY KEY (customer_id, term)
);
CREATE INDEX customer_terms_by_term ON paddle.customer_terms (is_email, term, customer_id) INCLUDE (name_words);

CREATE INDEX transactions_by_invoice ON paddle.transactions (lower(invoice_number COLLATE "C"))
  WHERE invoice_number IS NOT NULL;

-- Every account id starts in one of these three, which no event writes to.
CREATE INDEX tokens_by_any_case ON paddle.tokens (lower(account_id COLLATE "C"));
CREATE INDEX links_by_any_case ON paddle.links (lower(account_id COLLATE "C"));
CREATE INDEX grants_by_any_case ON paddle.grants (lower(account_id COLLATE "C"));

-- Erasure and export find a customer's events and accounts by these, and search their failed events.
CREATE INDEX outcomes_by_customer ON paddle.outcomes (customer_id) WHERE customer_id IS NOT NULL;
CREATE INDEX changes_by_customer ON paddle.changes (customer_id) WHERE account_id IS NOT NULL;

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

ALTER TABLE paddle.console_jobs ADD position bigint GENERATED ALWAYS AS IDENTITY UNIQUE;

-- Who gains and who loses by a job, losses first. A row holds one page of them.
CREATE TABLE paddle.console_job_pages (
  job_id text REFERENCES paddle.console_jobs ON DELETE CASCADE,
  page   integer,
  diffs  json NOT NULL,
  PRIMARY KEY (job_id, page)
);

-- A reprojection keeps its row fresh while it runs, so an old row is one whose process died.
CREATE TABLE paddle.running_reprojections (
  run_id   uuid PRIMARY KEY,
  alive_at timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX admin_actions_reprojections ON paddle.admin_actions (position)
  WHERE action IN ('reproject', 'reproject_finished');
`;
}
