import { SendTestAlert } from '../../features/alerts/send-test-alert.command.js';
import { Redirect } from '../answer.js';
import { action } from '../route.js';

export const testAlert = action('/test-alert', async ({ back, run }) => {
  await run(new SendTestAlert());
  return new Redirect(
    back,
    'The receiver took the test. See that it shows where you will read it.',
  );
});
