import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { root } from './shell.js';

const LICENCES = 'THIRD-PARTY-LICENSES.txt';

/** A package that is imported on demand stays outside: our YAML parser, and Nest's optional ones. */
const LEAVE_LAZY_PACKAGES = {
  name: 'leave-lazy-packages',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^[^.#]/ }, ({ kind }) =>
      kind === 'dynamic-import' ? { external: true } : undefined,
    ),
};

/**
 * Replaces a compiled file with a bundle of all that it imports, and puts the licences beside it.
 * Node then reads one file, and `status` takes about a third of the time.
 */
export async function bundleInPlace(file) {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: [file],
    outfile: file,
    allowOverwrite: true,
    bundle: true,
    platform: 'node',
    format: 'esm',
    // TypeORM knows a migration by the name of its class.
    keepNames: true,
    // A package's ES modules let what is unused be left out, such as most of class-validator.
    mainFields: ['module', 'main'],
    plugins: [LEAVE_LAZY_PACKAGES],
    // The packages that are CommonJS require Node's own modules.
    banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
    metafile: true,
  });
  const packages = Object.keys(metafile.inputs).flatMap(
    (path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
  );
  const notices = [...new Set(packages)].sort().map((folder) => noticeOf(join(root, folder)));
  writeFileSync(join(dirname(file), LICENCES), notices.join(`\n\n${'-'.repeat(80)}\n\n`));
}

/** A package that has no file for its licence has it in its README. */
function noticeOf(folder) {
  const read = (file) => readFileSync(join(folder, file), 'utf8').trim();
  const named = (pattern) => readdirSync(folder).filter((file) => pattern.test(file));
  const { name, version, license } = JSON.parse(read('package.json'));
  const files = named(/licen[cs]e|notice/i);
  const texts = (files.length > 0 ? files : named(/^readme/i)).map(read);
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}
