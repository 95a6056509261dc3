import { Get, Post } from '@nestjs/common';
import { Database } from '#infra/database/database';
import { readChanges } from '../../engine/change-feed.js';
import { Describe, Input, SiteRoutes } from '../../operation/routes.js';
import {
  ChangesInput,
  CheckoutTokenInput,
  CustomerInput,
  EntitlementsInput,
} from './site-requests.js';
import { Changes, CheckoutToken, CustomerAccess, Entitlements } from './site-responses.js';

/** The site's SQL, for a site that has no connection to the database. A stranger has no access. */
@SiteRoutes()
export class SiteController {
  constructor(private readonly database: Database) {}

  @Get('customers/:id/access')
  @Describe("Whether a customer's access is paid", CustomerAccess)
  async access(@Input() { id }: CustomerInput): Promise<CustomerAccess> {
    const [access] = await this.database.query<CustomerAccess>(
      'SELECT * FROM paddle.customer_access WHERE customer_id = $1',
      [id],
    );
    return access ?? { customer_id: id, is_entitled: false, plans: [] };
  }

  @Get('accounts/:id/entitlements')
  @Describe('What an account may use now, optionally of one plan or resource', Entitlements)
  async entitlements(@Input() { id, plan, resource }: EntitlementsInput): Promise<Entitlements> {
    const [answer] = await this.database.query<Entitlements>(
      `SELECT $1::text AS account_id, paddle.is_entitled($1, $2, $3),
              coalesce(json_agg(e ORDER BY plan, resource), '[]') AS entitlements
       FROM (
         SELECT resource, plan, quantity FROM paddle.entitlements WHERE account_id = $1
           AND ($2::text IS NULL OR plan = $2) AND ($3::text IS NULL OR resource = $3)
       ) e`,
      [id, plan, resource],
    );
    return answer!;
  }

  @Post('checkout-tokens')
  @Describe('The token to pass to checkout as custom_data.ledger_token', CheckoutToken)
  async checkoutToken(
    @Input() { account_id, resource }: CheckoutTokenInput,
  ): Promise<CheckoutToken> {
    const [issued] = await this.database.transaction((tx) =>
      tx.query<CheckoutToken>('SELECT paddle.checkout_token($1, $2) AS token', [
        account_id,
        resource,
      ]),
    );
    return issued!;
  }

  @Get('changes')
  @Describe('The change feed, oldest first', Changes)
  async changes(@Input() { after, limit }: ChangesInput): Promise<Changes> {
    const data = await readChanges(this.database, after, limit);
    return { data, next: data.at(-1)?.position ?? after };
  }
}
