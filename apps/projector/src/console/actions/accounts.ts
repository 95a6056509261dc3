import { Grant } from '../../features/grants/grant.command.js';
import { Revoke } from '../../features/grants/revoke.command.js';
import { Link } from '../../features/links/link.command.js';
import { Unlink } from '../../features/links/unlink.command.js';
import { CONSOLE_CALLER } from '../../operation/caller.js';
import { setAsideWarning } from '../../operation/refold-report.js';
import { Redirect } from '../answer.js';
import { day } from '../format.js';
import { accessPath } from '../paths.js';
import { action } from '../route.js';

export const link = action('/link', async ({ input, back, run }) => {
  const report = await run(new Link(input, CONSOLE_CALLER));
  return new Redirect(
    back,
    setAsideWarning(report) ??
      `${input.subscription_id} now belongs to account ${input.account_id}.`,
  );
});

export const unlink = action('/unlink', async ({ input, back, run }) => {
  const report = await run(new Unlink(input, CONSOLE_CALLER));
  return new Redirect(
    back,
    setAsideWarning(report) ?? `${input.subscription_id} now belongs to no account.`,
  );
});

export const grant = action('/grant', async ({ input, run }) => {
  const { account_id, plan, ends_at, is_in_catalog } = await run(new Grant(input, CONSOLE_CALLER));
  const doubt = is_in_catalog ? '' : ' The catalog has no such plan, so check its spelling.';
  return new Redirect(
    accessPath(account_id, 'account'),
    `Granted “${plan}” until ${day(ends_at)}.${doubt}`,
  );
});

export const revoke = action('/revoke', async ({ input, back, run }) => {
  await run(new Revoke(input, CONSOLE_CALLER));
  return new Redirect(back, 'The grant has ended.');
});
