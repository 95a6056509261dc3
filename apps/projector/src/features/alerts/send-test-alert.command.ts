import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Settings } from '#infra/settings';
import { sendAlert } from './send-alert.js';

/** Sends a message now. It neither waits for the minute between alerts nor delays one. */
export class SendTestAlert extends Command<void> {}

@CommandHandler(SendTestAlert)
export class SendTestAlertHandler implements ICommandHandler<SendTestAlert> {
  constructor(private readonly settings: Settings) {}

  execute(): Promise<void> {
    return sendAlert(this.settings, 'This is a test from the Setup page. Alerts will arrive here.');
  }
}
