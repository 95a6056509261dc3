import { SqlMigration } from './sql-migration.js';

/** The one change that the log allows, and the record of it. */
export class Erasure1798761600009 extends SqlMigration {
  protected readonly sql = /* sql */ `
-- Erased customers, and the subscriptions, transactions and other entities known to be theirs.
CREATE TABLE paddle.erasures (
  entity_id   text COLLATE "C" PRIMARY KEY,
  customer_id text COLLATE "C" NOT NULL,
  erased_at   timestamptz NOT NULL DEFAULT now()
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON paddle.erasures
  FOR EACH STATEMENT EXECUTE FUNCTION paddle.refuse_change();

-- The events whose body was replaced. The digest is the new body's, so it is replaced only once.
CREATE TABLE paddle.redactions (
  event_id    text COLLATE "C" PRIMARY KEY,
  customer_id text COLLATE "C" NOT NULL,
  body_sha256 bytea NOT NULL,
  redacted_at timestamptz NOT NULL DEFAULT now()
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON paddle.redactions
  FOR EACH STATEMENT EXECUTE FUNCTION paddle.refuse_change();

CREATE FUNCTION paddle.guard_body() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM FROM paddle.redactions r JOIN paddle.erasures e ON e.entity_id = r.customer_id
  WHERE r.event_id = OLD.event_id AND r.body_sha256 = sha256(NEW.body);
  IF FOUND THEN RETURN NEW; END IF;
  RAISE EXCEPTION 'paddle.events is append-only: UPDATE is refused'
    USING ERRCODE = 'restrict_violation', HINT = 'Only paddle-ledger erase changes a body.';
END $$;
CREATE TRIGGER only_erasure BEFORE UPDATE ON paddle.events
  FOR EACH ROW EXECUTE FUNCTION paddle.guard_body();
`;
}
