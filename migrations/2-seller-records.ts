import { SqlMigration } from './sql-migration.js';

/** What the seller recorded. Like the log, none of it can be derived again. */
export class SellerRecords1798761600002 extends SqlMigration {
  protected readonly sql = /* sql */ `
CREATE TABLE paddle.catalog (
  paddle_id text COLLATE "C" PRIMARY KEY
    CONSTRAINT paddle_id_starts_pri_or_pro CHECK (paddle_id ~ '^(pri|pro)_[!-~]{1,251}$'),
  plan text NOT NULL
    CONSTRAINT plan_is_trimmed_and_short CHECK (plan = btrim(plan) AND length(plan) BETWEEN 1 AND 100)
);

-- Plain SQL may add a mapping. Whatever could take a plan away must pass the command's guard.
CREATE FUNCTION paddle.guard_catalog() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF current_setting('paddle.is_guarded_edit', true) = 'on' THEN
    RETURN coalesce(NEW, OLD);
  ELSIF TG_OP = 'UPDATE' AND NEW IS NOT DISTINCT FROM OLD THEN
    RETURN NEW;
  ELSIF TG_OP = 'INSERT' THEN
    -- A price's own mapping overrides its product's, which is a change too.
    PERFORM FROM paddle.subscriptions s, jsonb_to_recordset(s.items) AS i(price_id text, plan text)
    WHERE s.is_entitled AND s.catalog_ids @> ARRAY[NEW.paddle_id COLLATE "default"]
      AND i.price_id = NEW.paddle_id AND i.plan <> NEW.plan
      AND NOT EXISTS (SELECT FROM paddle.catalog c WHERE c.paddle_id = NEW.paddle_id)
    LIMIT 1;
    IF NOT FOUND THEN RETURN NEW; END IF;
  END IF;
  RAISE EXCEPTION 'This % on paddle.catalog could take a plan from a paying customer', TG_OP
    USING ERRCODE = 'restrict_violation',
          HINT = 'Use paddle-ledger catalog map, unmap or apply, which say who would lose what.';
END $$;
CREATE TRIGGER guard_rows BEFORE INSERT OR UPDATE OR DELETE ON paddle.catalog
  FOR EACH ROW EXECUTE FUNCTION paddle.guard_catalog();
CREATE TRIGGER guard_table BEFORE TRUNCATE ON paddle.catalog
  FOR EACH STATEMENT EXECUTE FUNCTION paddle.guard_catalog();

CREATE TABLE paddle.tokens (
  token      text COLLATE "C" PRIMARY KEY,
  account_id text NOT NULL,
  resource   text,
  created_at timestamptz NOT NULL DEFAULT now(),
  UNIQUE NULLS NOT DISTINCT (account_id, resource)
);

CREATE FUNCTION paddle.checkout_token(account_id text, resource text DEFAULT NULL)
RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  issued text;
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
    -- A token that was handed out must outlive a crash, or its buyer would belong to nobody.
    IF current_setting('synchronous_commit') = 'off' THEN SET LOCAL synchronous_commit = on; END IF;
    INSERT INTO paddle.tokens (token, account_id, resource)
    VALUES ('plt_' || replace(gen_random_uuid()::text, '-', ''), account_id, resource)
    ON CONFLICT DO NOTHING;
  END LOOP;
  RETURN issued;
END $$;

-- An admin's word on whose a subscription is. A null account records "no account".
CREATE TABLE paddle.links (
  subscription_id text COLLATE "C" PRIMARY KEY,
  account_id      text,
  resource        text,
  linked_at       timestamptz NOT NULL DEFAULT now()
);

-- Access given by hand. Revoking a grant moves its end to that moment.
CREATE TABLE paddle.grants (
  grant_id         text COLLATE "C" PRIMARY KEY
    DEFAULT 'grant_' || replace(gen_random_uuid()::text, '-', ''),
  account_id       text NOT NULL,
  resource         text,
  plan             text NOT NULL,
  quantity         bigint NOT NULL DEFAULT 1,
  reason           text NOT NULL,
  starts_at        timestamptz NOT NULL DEFAULT now(),
  ends_at          timestamptz NOT NULL,
  is_end_announced boolean NOT NULL DEFAULT false
);
CREATE INDEX grants_by_account ON paddle.grants (account_id, plan);
CREATE INDEX grants_to_announce ON paddle.grants (ends_at) WHERE NOT is_end_announced;

-- An item stays off the attention list for as long as its revision is the dismissed one.
CREATE TABLE paddle.dismissals (
  kind         text,
  subject      text COLLATE "C",
  revision     text COLLATE "C" NOT NULL,
  note         text NOT NULL,
  dismissed_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (kind, subject)
);

CREATE TABLE paddle.admin_actions (
  position bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  acted_at timestamptz NOT NULL DEFAULT now(),
  actor    text NOT NULL,
  action   text NOT NULL,
  detail   jsonb NOT NULL
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON paddle.admin_actions
  FOR EACH STATEMENT EXECUTE FUNCTION paddle.refuse_change();
`;
}
