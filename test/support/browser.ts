import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { afterAll, expect } from '@jest/globals';

import { chromium } from 'playwright-core';
import which from 'which';
import { defer } from './clean-up.js';
import { ADMIN_TOKEN } from './open-ledger.js';

const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
];

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
/** Every rule runs. Describing the elements that pass would take longer than checking them. */
const FIND_VIOLATIONS = `
  axe.run({ preload: false, resultTypes: ['violations'] })
    .then(({ violations }) => violations.map(({ id, nodes }) => id + ': ' + nodes[0].html))`;

let browser;
afterAll(() => browser?.close());

/** A new visitor's tab on this projector. `complaints` gathers what the browser blocked. */
export async function openTab(projector, options = {}) {
  browser ??= await chromium.launch({
    executablePath: process.env.CHROMIUM_PATH ?? (await which('chromium')),
    args: OFFLINE,
  });
  const context = await browser.newContext({ baseURL: projector.url, ...options });
  defer(() => context.close());
  context.setDefaultTimeout(20_000);
  const tab = await context.newPage();
  const complaints = [];
  tab.on(
    'console',
    (message) => /Content.Security.Policy/i.test(message.text()) && complaints.push(message.text()),
  );
  return Object.assign(tab, { complaints });
}

export async function signIn(projector, options = {}) {
  const tab = await openTab(projector, options);
  await tab.goto('/');
  await tab.getByLabel('Admin token').fill(ADMIN_TOKEN);
  await press(tab, 'Sign in');
  await tab.getByRole('navigation', { name: 'Sections' }).waitFor();
  return tab;
}

export const press = (within, name) => within.getByRole('button', { name, exact: true }).click();
export const follow = (within, name) => within.getByRole('link', { name, exact: true }).click();

/** Waits until the page says this. */
export const see = (tab, text) =>
  tab.locator('main').getByText(text).filter({ visible: true }).first().waitFor();

/** Opens the dialog behind "Verb…", fills its fields by label, and sends it. */
export async function submitDialog(tab, verb, fields = {}, within = tab) {
  await press(within, `${verb}…`);
  const dialog = tab.getByRole('dialog');
  for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label).fill(value);
  await press(dialog, verb);
}

/** No axe violation of any weight, nothing blocked, and nothing wider than the window. */
export async function expectSound(tab) {
  await tab.waitForLoadState();
  await tab.evaluate(AXE);
  const violations = await tab.evaluate(FIND_VIOLATIONS);
  expect({
    url: tab.url(),
    violations,
    complaints: tab.complaints,
    overflow: await tab.evaluate('document.documentElement.scrollWidth - innerWidth'),
  }).toEqual({ url: tab.url(), violations: [], complaints: [], overflow: 0 });
}
