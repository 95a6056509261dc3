import { homedir } from 'node:os';
import { join } from 'node:path';
import { hasCommand, run, say } from './shell.js';

const isRoot = process.getuid?.() === 0;
const asRoot = (command) => (isRoot ? command : ['sudo', ...command]);
const mayBeRoot = isRoot || hasCommand('sudo');

const aptGet = (...args) =>
  asRoot(['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args]);

// Root runs the server as another account, which cannot reach programs under /root.
const condaPrefix = (name) =>
  join(isRoot ? '/opt' : join(homedir(), '.local/opt'), `paddle-ledger-${name}`);

const conda = (command) => ({
  command,
  kind: 'conda',
  usable: true,
  install: (name) =>
    run([
      command,
      'create',
      '-qy',
      '-p',
      condaPrefix(name),
      '--override-channels',
      '-c',
      'conda-forge',
      name,
    ]),
});

const MANAGERS = [
  {
    command: 'apt-get',
    kind: 'apt',
    usable: mayBeRoot,
    install(name) {
      // One unreachable source fails the update, and need not stop the installation.
      run(aptGet('update'));
      return run(aptGet('install', '--no-install-recommends', name));
    },
  },
  {
    command: 'dnf',
    kind: 'dnf',
    usable: mayBeRoot,
    install: (name) => run(asRoot(['dnf', 'install', '-y', name])),
  },
  {
    command: 'brew',
    kind: 'brew',
    usable: !isRoot,
    install: (name) => run(['brew', 'install', name]),
  },
  conda('micromamba'),
  conda('conda'),
];

/** Tries the machine's package managers in turn until the program is there, and tells if it is. */
export function ensureProgram({ title, packages, isPresent }) {
  if (isPresent()) return true;
  return MANAGERS.some(({ command, kind, usable, install }) => {
    if (!packages[kind] || !usable || !hasCommand(command)) return false;
    say(`${title} is missing. Installing the package ${packages[kind]} with ${command}.`);
    return install(packages[kind]) && isPresent();
  });
}
