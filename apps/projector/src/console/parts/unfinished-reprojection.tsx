import type { VNode } from 'preact';
import type { Begun } from '../../features/replay/unfinished-reprojection.query.js';
import { actorOf } from '../format.js';
import { Notice } from './blocks.js';
import { Time } from './values.js';

export function UnfinishedReprojection({ begun }: { begun: Begun | null }): VNode | null {
  if (!begun) return null;
  return (
    <Notice tone="warn">
      A reprojection has not finished. The {actorOf(begun.actor)} began it on{' '}
      <Time at={begun.acted_at} />. Unless it is still running, it was interrupted and rebuilt only
      a part: <a href="/maintenance">reproject again</a>.
    </Notice>
  );
}
