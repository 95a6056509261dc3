-- The postgres container of compose.yaml runs this once, on an empty volume.
-- Neither role is a superuser. The `permit` service gives ledger_webhook its right to append.
\getenv owner_password POSTGRES_OWNER_PASSWORD
\getenv webhook_password POSTGRES_WEBHOOK_PASSWORD

CREATE ROLE ledger LOGIN PASSWORD :'owner_password';
CREATE ROLE ledger_webhook LOGIN PASSWORD :'webhook_password';
CREATE DATABASE ledger OWNER ledger;
