import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

interface Asset {
  /** Named after its content, so that a browser may keep it for ever. */
  url: string;
  type: string;
  content: Buffer;
}

function asset(name: string, type: string, files: string[]): Asset {
  const content = Buffer.concat(
    files.map((file) => readFileSync(new URL(`assets/${file}`, import.meta.url))),
  );
  const hash = createHash('sha256').update(content).digest('hex').slice(0, 12);
  return { url: `/assets/${hash}/${name}`, type, content };
}

export const ICON = asset('icon.svg', 'image/svg+xml', ['icon.svg']);
export const STYLES = asset('console.css', 'text/css; charset=utf-8', [
  'base.css',
  'frame.css',
  'blocks.css',
  'forms.css',
  'tables.css',
  'charts.css',
]);
