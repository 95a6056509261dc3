// Writes the client's types from the OpenAPI of the paddle-ledger that is installed.
import { mkdir, writeFile } from 'node:fs/promises';
import openapiTS, { astToString } from 'openapi-typescript';
import { startLedger } from './throw-away-ledger.js';

const ledger = await startLedger();
try {
  const types = await openapiTS(new URL('/api/v1/openapi.json', ledger.url));
  await mkdir('generated', { recursive: true });
  await writeFile('generated/ledger.ts', astToString(types));
} finally {
  await ledger.stop();
}
