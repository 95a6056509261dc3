import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { PlanTerms } from '#domain/catalog/catalog';

/** The plan of a price, or of all the prices of a product. */
@Entity('catalog')
export class Mapping {
  @PrimaryColumn('text') paddle_id!: string;
  @Column('text') plan!: string;
}

@Entity('plans')
export class Plan implements PlanTerms {
  @PrimaryColumn('text') plan!: string;
  @Column('boolean') stackable!: boolean;
}
