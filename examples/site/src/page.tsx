import { raw } from 'hono/html';
import type { FC, PropsWithChildren } from 'hono/jsx';

/** JSX escapes every text and attribute. The doctype is the only raw HTML of the site. */
export const Page: FC<PropsWithChildren<{ title: string; account?: string }>> = ({
  title,
  account,
  children,
}) => (
  <>
    {raw('<!doctype html>')}
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width" />
        <title>{title}</title>
      </head>
      <body style="font-family: system-ui; max-width: 42rem; margin: 2rem auto; padding: 0 1rem">
        <nav>
          <a href="/">Article</a> · <a href="/billing">Billing</a> ·{' '}
          <a href="/sign-in">Pretend sign-in</a> {account && <>({account})</>}
        </nav>
        <main>
          <h1>{title}</h1>
          {children}
        </main>
      </body>
    </html>
  </>
);
