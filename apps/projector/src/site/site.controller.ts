import { Body, Get, Param, Post, Query } from '@nestjs/common';
import { Database } from '#infra/database/database';
import { validate } from '#infra/validate';
import { Describe, inputOf, SiteRoutes } from '../api/routes.js';
import { readChanges } from '../changes/read-changes.js';
import { AccountInput, ChangesInput, CustomerInput, EntitlementsInput } from './site-inputs.js';
import { CHANGES, CHECKOUT_TOKEN, CUSTOMER_ACCESS, ENTITLEMENTS } from './site-schemas.js';

/** The site's SQL, for a site that has no connection to the database. A stranger has no access. */
@SiteRoutes()
export class SiteController {
  constructor(private readonly database: Database) {}

  @Get('customers/:id/access')
  @Describe("Whether a customer's access is paid", { result: CUSTOMER_ACCESS })
  async access(@Param('id') id: string): Promise<object> {
    const { customer_id } = validate(CustomerInput, { customer_id: id });
    const [access] = await this.database.query(
      'SELECT * FROM paddle.customer_access WHERE customer_id = $1',
      [customer_id],
    );
    return access ?? { customer_id, is_entitled: false, plans: [] };
  }

  @Get('accounts/:id/entitlements')
  @Describe('What an account may use now, optionally of one plan or resource', {
    query: EntitlementsInput,
    path: ['account_id'],
    result: ENTITLEMENTS,
  })
  async entitlements(@Param('id') id: string, @Query() query: object): Promise<object> {
    const { account_id, plan, resource } = validate(EntitlementsInput, {
      ...query,
      account_id: id,
    });
    const [answer] = await this.database.query(
      `SELECT paddle.is_entitled($1, $2, $3),
              coalesce(json_agg(e ORDER BY plan, resource), '[]') AS entitlements
       FROM (
         SELECT resource, plan, quantity FROM paddle.entitlements WHERE account_id = $1
           AND ($2::text IS NULL OR plan = $2) AND ($3::text IS NULL OR resource = $3)
       ) e`,
      [account_id, plan, resource],
    );
    return { account_id, ...answer };
  }

  @Post('checkout-tokens')
  @Describe('The token to pass to checkout as custom_data.ledger_token', {
    body: AccountInput,
    result: CHECKOUT_TOKEN,
  })
  async checkoutToken(@Query() query: object, @Body() body: unknown): Promise<object | undefined> {
    const { account_id, resource } = validate(AccountInput, inputOf(query, body));
    const [issued] = await this.database.transaction((tx) =>
      tx.query('SELECT paddle.checkout_token($1, $2) AS token', [account_id, resource]),
    );
    return issued;
  }

  @Get('changes')
  @Describe('The change feed, oldest first', { query: ChangesInput, result: CHANGES })
  async changes(@Query() query: object): Promise<object> {
    const { after, limit } = validate(ChangesInput, query);
    const data = await readChanges(this.database, after, limit);
    return { data, next: data.at(-1)?.position ?? after };
  }
}
