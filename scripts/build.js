import { build, ensureBuild } from './compile.js';

if (process.argv.includes('--if-stale')) ensureBuild();
else build();
