import { openLedger } from './open-ledger.js';
import { startPaddle } from './paddle.js';

/** `openLedger`, with a key to a Paddle that holds this. The other options are the API's. */
export async function openLedgerWithPaddle(held, { catalog, ...options } = {}) {
  const paddle = await startPaddle(held, options);
  return { ...(await openLedger({ settings: paddle.settings, catalog })), paddle };
}
