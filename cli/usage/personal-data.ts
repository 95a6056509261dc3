import type { Command } from 'commander';
import { action } from './action.js';
import { JSON_OPTION } from './options.js';

export function addPersonalData(program: Command): void {
  program
    .command('erase')
    .description("remove a customer's personal data for good; access stays as it is")
    .argument('<customer_id>')
    .option('--dry-run', 'only count the events')
    .option(...JSON_OPTION)
    .action(action('erase'));

  program
    .command('export')
    .description('write the log as JSON Lines')
    .option('--customer <id>', "only this customer's events")
    .action(action('exportLog'));
}
