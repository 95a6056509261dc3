import { SqlMigration } from './sql-migration.js';

/** What each row of a table counts towards, as `(kind, label, count)`. */
type Counting = (rows: string, count: 1 | -1) => string;

const outcomes: Counting = (rows, count) => `
      SELECT 'event_state' AS kind, state AS label, ${count} AS count FROM ${rows}`;

const subscriptions: Counting = (rows, count) => `
      SELECT 'status' AS kind, status AS label, ${count} AS count FROM ${rows}
      UNION ALL
      SELECT 'plan', unnest(plans || held_plans), ${count} FROM ${rows} WHERE is_entitled`;

const append = (...parts: string[]): string => `
    INSERT INTO paddle.tallies
    SELECT kind, label, sum(count) FROM (${parts.join('\n      UNION ALL')}
    ) counted
    WHERE label IS NOT NULL GROUP BY kind, label HAVING sum(count) <> 0;`;

/** Runs once for a statement, however many rows it writes. A transition table serves one operation. */
const triggers = (table: string, counting: Counting): string => `
CREATE FUNCTION paddle.tally_${table}() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF TG_OP = 'INSERT' THEN
    IF NOT EXISTS (SELECT FROM added) THEN RETURN NULL; END IF;${append(counting('added', 1))}
  ELSIF TG_OP = 'TRUNCATE' THEN
    PERFORM paddle.recount();
  ELSIF NOT EXISTS (SELECT FROM removed) THEN
    RETURN NULL;
  ELSIF TG_OP = 'UPDATE' THEN${append(counting('added', 1), counting('removed', -1))}
  ELSE${append(counting('removed', -1))}
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER tally_insert AFTER INSERT ON paddle.${table} REFERENCING NEW TABLE AS added
  FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_${table}();
CREATE TRIGGER tally_update AFTER UPDATE ON paddle.${table}
  REFERENCING OLD TABLE AS removed NEW TABLE AS added
  FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_${table}();
CREATE TRIGGER tally_delete AFTER DELETE ON paddle.${table} REFERENCING OLD TABLE AS removed
  FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_${table}();
CREATE TRIGGER tally_truncate AFTER TRUNCATE ON paddle.${table}
  FOR EACH STATEMENT EXECUTE FUNCTION paddle.tally_${table}();`;

/** Running counts, so that nothing has to count the log or the projection. */
export class Tallies1798761600007 extends SqlMigration {
  protected readonly sql = /* sql */ `
-- Writers only append differences, so they never wait for each other. The projector sums them up.
-- 'event_state' counts events, 'status' subscriptions, and 'plan' the entitled subscriptions.
CREATE TABLE paddle.tallies (
  kind  text NOT NULL,
  label text COLLATE "C" NOT NULL,
  count bigint NOT NULL
);
-- It has no key, and a site's publication of all tables would refuse every DELETE.
ALTER TABLE paddle.tallies REPLICA IDENTITY FULL;

CREATE VIEW paddle.totals AS
SELECT kind, label, sum(count)::bigint AS count FROM paddle.tallies
GROUP BY kind, label HAVING sum(count) <> 0;

-- Appends whatever the tallies are off by. One statement sees one snapshot, so writers carry on.
CREATE FUNCTION paddle.recount() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  -- Two at once would each make the same correction.
  LOCK paddle.tallies IN SHARE UPDATE EXCLUSIVE MODE;${append(
    outcomes('paddle.outcomes', 1),
    subscriptions('paddle.subscriptions', 1),
    '\n      SELECT kind, label, -count FROM paddle.tallies',
  )}
END $$;
${triggers('outcomes', outcomes)}
${triggers('subscriptions', subscriptions)}
`;
}
