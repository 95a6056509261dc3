import { SqlMigration } from './sql-migration.js';

/** Feed positions and tokens that outlive a restore. */
export class Restores1798761600013 extends SqlMigration {
  protected readonly sql = /* sql */ `
-- Made once and here, so that every later backup has it. Two UUIDs hold 244 random bits.
CREATE TABLE paddle.token_key (
  is_only_row boolean PRIMARY KEY DEFAULT true CHECK (is_only_row),
  key         bytea NOT NULL
);
INSERT INTO paddle.token_key (key) VALUES (uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()));
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON paddle.token_key
  FOR EACH STATEMENT EXECUTE FUNCTION paddle.refuse_change();

-- A new token follows from the key, so a restored backup gives the same one again.
CREATE OR REPLACE FUNCTION paddle.checkout_token(account_id text, resource text DEFAULT NULL)
RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  issued text;
  digest bytea;
BEGIN
  IF account_id IS NULL OR length(account_id) NOT BETWEEN 1 AND 255
     OR length(resource) NOT BETWEEN 1 AND 255 THEN
    RAISE EXCEPTION 'account_id, and resource unless it is null, must have 1 to 255 characters'
      USING ERRCODE = 'invalid_parameter_value';
  END IF;
  LOOP
    SELECT t.token INTO issued FROM paddle.tokens t
    WHERE t.account_id = checkout_token.account_id
      AND (t.resource = checkout_token.resource
           OR t.resource IS NULL AND checkout_token.resource IS NULL);
    EXIT WHEN FOUND;
    IF digest IS NOT NULL THEN
      RAISE EXCEPTION 'The token of account % belongs to another account in paddle.tokens', account_id
        USING ERRCODE = 'unique_violation', HINT = 'Undo the edit of that table, and use paddle-ledger link.';
    END IF;

    -- No text holds a zero byte, so no two pairs give the same input. A token shows only half of
    -- the digest, which rules out extending it to another input.
    SELECT sha256(k.key || convert_to(account_id, getdatabaseencoding()) || decode('00', 'hex')
                        || convert_to(coalesce(resource, ''), getdatabaseencoding()))
    INTO STRICT digest FROM paddle.token_key k;
    -- A token that was handed out must outlive a crash, or its buyer would belong to nobody.
    IF current_setting('synchronous_commit') = 'off' THEN SET LOCAL synchronous_commit = on; END IF;
    INSERT INTO paddle.tokens (token, account_id, resource)
    VALUES ('plt_' || left(encode(digest, 'hex'), 32), account_id, resource)
    ON CONFLICT DO NOTHING;
  END LOOP;
  RETURN issued;
END $$;

-- A restore sets the sequence back, and the clock goes on. So no position is lower than the
-- microseconds since 1970, which pass faster than rows can be written. The cap keeps positions
-- below 2^53, where JSON's numbers are exact, whatever the clock says. Writers hold the feed's lock.
CREATE FUNCTION paddle.raise_feed_floor() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  lowest bigint := least(extract(epoch FROM clock_timestamp()) * 1e6, 9e15);
BEGIN
  PERFORM setval('paddle.changes_position_seq', lowest)
  FROM paddle.changes_position_seq WHERE last_value < lowest;
  RETURN NULL;
END $$;
CREATE TRIGGER raise_floor BEFORE INSERT ON paddle.changes
  FOR EACH STATEMENT EXECUTE FUNCTION paddle.raise_feed_floor();
`;
}
