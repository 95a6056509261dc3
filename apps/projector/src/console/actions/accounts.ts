import { unseenWarning } from '../../features/accounts/unseen-accounts.js';
import { Grant } from '../../features/grants/grant.command.js';
import { Revoke } from '../../features/grants/revoke.command.js';
import { Link } from '../../features/links/link.command.js';
import { Unlink } from '../../features/links/unlink.command.js';
import { CONSOLE_CALLER } from '../../operation/caller.js';
import { setAsideWarning } from '../../operation/refold-report.js';
import { Redirect } from '../answer.js';
import { day } from '../format.js';
import type { JobResult } from '../job-result.js';
import { accessPath } from '../paths.js';
import { action, type Route } from '../route.js';
import { askAbout, withConsent } from './consent.js';

export const link = relink({ label: 'Link', to: '/link' }, Link);
export const unlink = relink({ label: 'Unlink', to: '/unlink' }, Unlink);

/**
 * Links or unlinks. Success is a notice on the page that the form was on. Losses to confirm, or
 * rows that could not be stored, are shown as the result of a job that ends at once.
 */
function relink(
  form: { label: string; to: string },
  Operation: typeof Link | typeof Unlink,
): Route {
  return action(form.to, async ({ input, back, run, jobs }) => {
    const show = (result: JobResult): Promise<Redirect> =>
      jobs.start({ title: form.label, under: 'Subscriptions', back }, () =>
        Promise.resolve(result),
      );
    try {
      const operation = new Operation(withConsent(input), CONSOLE_CALLER);
      const report = await run(operation);
      const warning = setAsideWarning(report);
      if (warning)
        return show({
          tone: 'warn',
          headline: 'It is recorded, and not yet in effect',
          detail: warning,
        });
      const owner =
        operation instanceof Link ? `account ${operation.input.account_id}` : 'no account';
      const done = `${operation.input.subscription_id} now belongs to ${owner}.`;
      const doubt = unseenWarning(report.new_accounts);
      return doubt ? new Redirect(back, `${done} ${doubt}`, 'warn') : new Redirect(back, done);
    } catch (error) {
      return show(askAbout(error, form, input));
    }
  });
}

export const grant = action('/grant', async ({ input, run }) => {
  const { account_id, plan, ends_at, is_in_catalog, is_new_account } = await run(
    new Grant(input, CONSOLE_CALLER),
  );
  const doubts = [
    !is_in_catalog && 'The catalog has no such plan, so check its spelling.',
    is_new_account && unseenWarning([account_id]),
  ];
  return new Redirect(
    accessPath(account_id, 'account'),
    [`Granted “${plan}” until ${day(ends_at)}.`, ...doubts].filter(Boolean).join(' '),
    doubts.some(Boolean) ? 'warn' : 'good',
  );
});

export const revoke = action('/revoke', async ({ input, back, run }) => {
  await run(new Revoke(input, CONSOLE_CALLER));
  return new Redirect(back, 'The grant has ended.');
});
