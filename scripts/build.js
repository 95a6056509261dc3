import { build, ensureBuild } from './compile.js';

await (process.argv.includes('--if-stale') ? ensureBuild() : build());
