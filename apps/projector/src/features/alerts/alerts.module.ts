import { Module } from '@nestjs/common';
import { Alerter } from './alerter.js';
import { Heartbeat } from './heartbeat.js';
import { SendTestAlertHandler } from './send-test-alert.command.js';
import { ShowAlertsHandler } from './show-alerts.query.js';

/** Tells the seller that something is wrong, with no monitoring software between. */
@Module({ providers: [Alerter, Heartbeat, SendTestAlertHandler, ShowAlertsHandler] })
export class AlertsModule {}
