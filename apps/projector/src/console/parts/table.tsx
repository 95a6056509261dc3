import type { ComponentChildren, VNode } from 'preact';
import { type Fields, pathWith } from '../paths.js';

interface TableProps<Row> {
  rows: readonly Row[];
  columns: Record<string, (row: Row) => ComponentChildren>;
  empty?: ComponentChildren;
}

/** On a phone each row becomes a block, and each cell shows its `data-label`. */
export function Table<Row>({ rows, columns, empty }: TableProps<Row>): VNode {
  if (rows.length === 0) return <>{empty}</>;
  return (
    <div class="table">
      <table>
        <thead>
          <tr>
            {Object.keys(columns).map((label) => (
              <th scope="col">{label}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {Object.entries(columns).map(([label, cell]) => (
                <td data-label={label}>
                  <Cell of={cell(row)} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

const MAX_SHORT_TEXT = 16;

/** A longer text may break anywhere, so that it pushes no other column out of the card. */
function Cell({ of }: { of: ComponentChildren }): VNode {
  const isLong = typeof of === 'string' && of.length > MAX_SHORT_TEXT;
  return <div class={isLong ? 'prose' : undefined}>{of}</div>;
}

export const PAGE_SIZE = 50;

export function Pager(props: { path: string; input: Fields; next: string | null }): VNode | null {
  const { path, input, next } = props;
  if (!next && !input.after) return null;
  return (
    <nav class="row pager" aria-label="Pages">
      {input.after && (
        <a class="button" href={pathWith(path, { ...input, after: undefined })}>
          First page
        </a>
      )}
      {next && (
        <a class="button" rel="next" href={pathWith(path, { ...input, after: next })}>
          Next page
        </a>
      )}
    </nav>
  );
}
