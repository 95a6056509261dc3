import type { VNode } from 'preact';
import { Notice } from '../parts/blocks.js';
import { Page } from '../parts/page.js';

const TITLES: Record<number, string> = {
  404: 'Not found',
  429: 'Too many attempts',
  500: 'Something went wrong',
  503: 'The database is unavailable',
};

export function ProblemPage(props: { status: number; message: string; back: string }): VNode {
  return (
    <Page title={TITLES[props.status] ?? 'That was refused'}>
      <Notice tone="bad">{props.message}</Notice>
      <p>
        <a class="button" href={props.back}>
          {props.back === '/' ? 'Go to the first page' : 'Go back'}
        </a>
      </p>
    </Page>
  );
}
