/** The path of a dry run that seems to be under way for the next minute. */
export async function runningJob({ sql }) {
  const task = { title: 'Reproject', under: 'Maintenance', back: '/maintenance', isDryRun: true };
  const [{ job_id }] = await sql(
    `INSERT INTO paddle.console_jobs (task, progress, alive_at)
     VALUES ($1, $2, now() + interval '50 seconds') RETURNING job_id`,
    [task, { step: 'Checking', done: 1200, total: 5000 }],
  );
  return `/jobs/${job_id}`;
}

/** Keeps a progress page from reloading itself while it is examined. */
export function holdReloads(tab) {
  return tab.route('**/jobs/*', async (route) => {
    const response = await route.fetch();
    const { refresh, ...headers } = response.headers();
    await route.fulfill({ response, headers });
  });
}
