import { Module } from '@nestjs/common';
import { ApplyEventsHandler } from './apply-events.command.js';
import { SimulateHandler } from './simulate.command.js';
import { SimulationController } from './simulation.controller.js';

export * from './apply-events.command.js';
export * from './simulate.command.js';
export * from './simulate-input.js';
export * from './simulated.js';

/** Payments without Paddle, for a laptop and for a site's tests. */
@Module({ controllers: [SimulationController], providers: [ApplyEventsHandler, SimulateHandler] })
export class SimulationModule {}
