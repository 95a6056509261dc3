import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Instant } from '#domain/instant';
import { InstantColumn, NOW } from '#infra/database/instant-column';

/** A request that must act once, and what it came to. */
@Entity('idempotency_keys')
export class IdempotencyKey {
  @PrimaryColumn('text') key!: string;
  @Column('text') request_hash!: string;
  @InstantColumn({ default: NOW }) claimed_at!: Instant;
  @Column('json', { nullable: true }) result!: object | null;
}
