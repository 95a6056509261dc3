import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Instant } from '#domain/instant';
import { InstantColumn } from '#infra/database/instant-column';

/** An admin's word on whose a subscription is. */
@Entity('links')
export class LinkRecord {
  @PrimaryColumn('text') subscription_id!: string;
  /** Null records "no account". */
  @Column('text', { nullable: true }) account_id!: string | null;
  @Column('text', { nullable: true }) resource!: string | null;
  @InstantColumn() linked_at!: Instant;
}
