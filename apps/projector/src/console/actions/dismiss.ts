import { Dismiss } from '../../features/attention/dismiss.command.js';
import { CONSOLE_CALLER } from '../../operation/caller.js';
import { Redirect } from '../answer.js';
import { action } from '../route.js';

export const dismiss = action('/dismiss', async ({ input, back, run }) => {
  const { subject } = await run(new Dismiss(input, CONSOLE_CALLER));
  return new Redirect(back, `Dismissed ${subject}. It comes back if something new happens to it.`);
});
