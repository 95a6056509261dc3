import type { VNode } from 'preact';
import { INTERRUPTED } from '../job-result.js';
import { type Job, titleOf } from '../job.entity.js';
import { jobPath } from '../jobs.js';
import { Empty } from './blocks.js';
import { Table } from './table.js';
import { Badge, Time } from './values.js';

export function JobTable({ rows }: { rows: readonly Job[] }): VNode {
  return (
    <Table
      rows={rows}
      empty={<Empty title="No job has ended in the last week" />}
      columns={{
        When: (job) => <Time at={job.alive_at} />,
        Job: ({ job_id, task }) => <a href={jobPath(job_id)}>{titleOf(task)}</a>,
        Result: ({ is_running, result }) => {
          if (is_running) return <Badge tone="info">Running</Badge>;
          const { tone, headline, detail } = result ?? INTERRUPTED;
          return (
            <>
              <span class={`outcome ${tone}`}>{headline}</span>
              <p class="quiet prose">{detail}</p>
            </>
          );
        },
      }}
    />
  );
}
