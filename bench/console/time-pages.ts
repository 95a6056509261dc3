import assert from 'node:assert/strict';
import type { Sql } from '#infra/database/connection';
import type { Lab } from '../lab/lab.js';
import { ADMIN_TOKEN, type Server } from '../lab/processes.js';
import { typicalMs } from '../lab/timing.js';
import { type Visit, visitsOf } from './pages.js';

/** Milliseconds until the whole of each page has arrived, by the page's name. */
export async function timePages(
  lab: Lab,
  sql: Sql,
  { url }: Server,
  more: readonly Visit[] = [],
): Promise<Map<string, number>> {
  const cookie = await signIn(url);
  const open = async ({ path, shows = '', isLastPage }: Visit): Promise<void> => {
    const response = await fetch(url + path, { headers: { cookie } });
    const html = await response.text();
    assert(response.ok, `${path} answered ${response.status}.`);
    assert(!response.url.includes('/sign-in'), `${path} asked to sign in.`);
    assert(html.includes(shows), `${path} does not show ${shows}.`);
    assert(!isLastPage || !html.includes('rel="next"'), `${path} is not the last page.`);
  };

  const visits = [...(await visitsOf(sql)), ...more];
  for (const visit of visits) await open(visit);
  const times = new Map<string, number>();
  for (const visit of visits) {
    times.set(visit.name, await typicalMs(() => open(visit), 2 * lab.options.rounds - 1));
  }
  return times;
}

export async function signIn(url: string): Promise<string> {
  const body = new URLSearchParams({ token: ADMIN_TOKEN });
  const response = await fetch(`${url}/sign-in`, { method: 'POST', body, redirect: 'manual' });
  const [cookie] = response.headers.getSetCookie();
  assert(cookie, `Signing in answered ${response.status}, with no cookie.`);
  return cookie.split(';')[0]!;
}
