import { describe, expect, it } from '@jest/globals';
import { Redirect } from '#projector/console/answer';
import { page } from '#projector/console/route';
import { ROUTES } from '#projector/console/server/routes';
import { grant } from '../support/accounts.js';
import { defer } from '../support/clean-up.js';
import { startLedger, startTestApp } from '../support/ledger.js';
import { startTroubledLedger } from '../support/troubled-ledger.js';
import { visit } from '../support/visit.js';

const VIEWER_TOKEN = 'viewer-token-for-tests';
const settings = { VIEWER_TOKEN };

describe('VIEWER_TOKEN', () => {
  it("reads the admin's routes, and gets 403 from every other route of the API", async () => {
    const { api, projectors } = await startLedger({ settings });
    const { paths } = (await api('GET', 'openapi.json')).body;
    const opened = [];
    for (const [url, methods] of Object.entries(paths)) {
      for (const [method, { tags }] of Object.entries(methods)) {
        const response = await fetch(projectors[0].url + url, {
          method: method.toUpperCase(),
          headers: { authorization: `Bearer ${VIEWER_TOKEN}` },
        });
        await response.text();
        if (/healthz|readyz/.test(url)) continue;
        const isOpen = method === 'get' && tags?.includes('admin') && url !== '/api/v1/export';
        expect([method, url, response.status === 403]).toEqual([method, url, !isOpen]);
        if (response.ok) opened.push(url);
      }
    }
    expect(opened).toEqual(expect.arrayContaining(['/api/v1/events', '/api/v1/status']));
  });

  it('reads the console, which shows it no form and takes none from it', async () => {
    const ledger = await startTroubledLedger({ settings });
    await ledger.run(grant('acme', 'pro'));
    const [app] = ledger.projectors;
    const preview = await (await visit(app)).send('/reproject', { dry_run: 'true' });
    const viewer = await visit(app, VIEWER_TOKEN);
    for (const path of [
      '/overview',
      '/attention',
      '/catalog',
      '/maintenance',
      '/setup',
      '/subscriptions/sub_1',
      '/events/evt_failed',
      '/access?kind=account&id=acme',
      '/claims?id=sub_1',
      preview.headers.get('location'),
    ]) {
      const response = await viewer.get(path);
      const forms = (await response.text()).match(/method="post" action="[^"]+"|popover/g);
      expect([path, response.status, forms]).toEqual([
        path,
        200,
        ['method="post" action="/sign-out"'],
      ]);
    }
    for (const { url } of ROUTES.filter(({ method }) => method === 'POST')) {
      expect([url, (await viewer.send(url)).status]).toEqual([url, 403]);
    }

    const renewed = { ...ledger.variables, VIEWER_TOKEN: `new-${VIEWER_TOKEN}` };
    expect((await viewer.get('/setup', await startTestApp('projector', renewed))).status).toBe(303);
    expect((await viewer.send('/sign-out')).status).toBe(303);
    expect((await viewer.get('/setup')).status).toBe(303);
  });

  it('gets no kind of answer from the console but pages, with no ADMIN_TOKEN set too', async () => {
    ROUTES.push(
      page('/file', async () => ({ rows: [] })),
      page('/elsewhere', async () => new Redirect('/')),
    );
    defer(() => ROUTES.splice(-2));
    const { projectors } = await startLedger({
      settings: { VIEWER_TOKEN, ADMIN_TOKEN: undefined },
    });
    const viewer = await visit(projectors[0], VIEWER_TOKEN);
    expect((await viewer.get('/file')).status).toBe(403);
    expect((await viewer.get('/elsewhere')).headers.get('location')).toBe('/');
  });
});
