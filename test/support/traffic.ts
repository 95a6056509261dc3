import { expect } from '@jest/globals';
import { deliver } from '#simulator/deliver';
import { SECRET } from './open-ledger.js';

/** Delivers events as Paddle does, and expects each to be acknowledged in the end. */
export async function deliverAll(webhook, events, options = {}) {
  const urls = [`${webhook.url}/paddle/webhook`];
  const report = await deliver(events, { urls, secret: SECRET, ...options });
  expect(report.abandoned).toBe(0);
  return report;
}
