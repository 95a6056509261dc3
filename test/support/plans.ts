/** The rows that a plan read from tables, those that it then threw away included. */
const rowsReadBy = (node, table?) =>
  (node['Relation Name'] && (!table || node['Relation Name'] === table)
    ? (node['Actual Rows'] + (node['Rows Removed by Filter'] ?? 0)) * node['Actual Loops']
    : 0) + (node.Plans ?? []).reduce((sum, child) => sum + rowsReadBy(child, table), 0);

/** A database for code that only reads. It runs each query under EXPLAIN too, and counts its rows. */
export function explaining(database) {
  const plans = [];
  const watched = (sql) => {
    const explained =
      (method) =>
      async (text, values, ...more) => {
        const [row] = await sql.query(`EXPLAIN (ANALYZE, FORMAT JSON) ${text}`, values);
        plans.push(row['QUERY PLAN'][0].Plan);
        return sql[method](text, values, ...more);
      };
    return { query: explained('query'), each: explained('each') };
  };
  return {
    ...watched(database),
    transaction: (work, how) => database.transaction((tx) => work(watched(tx)), how),
    /** The most that any one query read, from one table or from all. */
    mostRowsRead: (table?) => Math.max(...plans.map((plan) => rowsReadBy(plan, table))),
  };
}
