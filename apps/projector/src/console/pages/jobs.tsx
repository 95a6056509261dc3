import { Card } from '../parts/blocks.js';
import { JobTable } from '../parts/job-table.js';
import { Page } from '../parts/page.js';
import { PAGE_SIZE, Pager } from '../parts/table.js';
import { page } from '../route.js';

export const jobsPage = page('/jobs', async ({ input, jobs }) => {
  const { data, next } = await jobs.list({ limit: PAGE_SIZE, ...input });
  return (
    <Page title="Jobs" under="Maintenance" lead="Newest first. Each is kept for a week.">
      <Card>
        <JobTable rows={data} />
      </Card>
      <Pager path="/jobs" input={input} next={next} />
    </Page>
  );
});
