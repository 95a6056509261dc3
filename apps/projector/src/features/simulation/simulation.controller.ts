import { Post } from '@nestjs/common';
import { API_CALLER } from '../../operation/caller.js';
import { Operations } from '../../operation/operations.js';
import { AdminRoutes, Describe, Input } from '../../operation/routes.js';
import { SimulateInput } from './simulate-input.js';
import { Simulate } from './simulate.command.js';
import { Simulated } from './simulated.js';

@AdminRoutes()
export class SimulationController {
  constructor(private readonly operations: Operations) {}

  @Post('simulations')
  @Describe('Log and apply what Paddle would send for one step, in sandbox only', Simulated)
  simulate(@Input() input: SimulateInput): Promise<Simulated> {
    return this.operations.run(new Simulate(input, API_CALLER));
  }
}
