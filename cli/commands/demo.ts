import type { Command } from 'commander';

export function addDemo(program: Command): void {
  program
    .command('demo')
    .description('run everything on a throw-away database, with simulated traffic')
    .action(async () => (await import('../demo/run-demo.js')).runDemo());
}
