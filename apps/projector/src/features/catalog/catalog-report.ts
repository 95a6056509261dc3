import type { AccessDiff } from '#domain/access/access-diff';
import type { QuantityChange } from '#domain/access/source';
import type { PlanTerms } from '#domain/catalog/catalog';
import type { MappingEdit, PlanEdit } from '#domain/catalog/catalog-edits';
import { ACCESS_DIFF_FIELDS, QUANTITY_CHANGES } from '../../operation/access-report.js';
import { AccessReport } from '../../operation/consent.js';
import { Field, Is, TEXT_OR_NULL, TEXTS } from '../../operation/shapes.js';

export interface CatalogDiff extends AccessDiff {
  /** What the change takes that needs `force`. The site may not see it yet, or only as a held plan. */
  taken: QuantityChange[];
  taken_plans: string[];
  is_paused: boolean;
}

const TERMS_OR_NULL = Is.orNull(Is.record<PlanTerms>({ stackable: Is.flag }));

export class CatalogReport extends AccessReport {
  @Field(
    Is.listOf(Is.record<MappingEdit>({ paddle_id: Is.text, from: TEXT_OR_NULL, to: TEXT_OR_NULL })),
  )
  edits!: MappingEdit[];
  @Field(Is.listOf(Is.record<PlanEdit>({ plan: Is.text, from: TERMS_OR_NULL, to: TERMS_OR_NULL })))
  plan_edits!: PlanEdit[];
  /** How many subscriptions are replayed. */
  @Field(Is.whole) subscriptions!: number;
  @Field(
    Is.listOf(
      Is.record<CatalogDiff>({
        ...ACCESS_DIFF_FIELDS,
        taken: QUANTITY_CHANGES,
        taken_plans: TEXTS,
        is_paused: Is.flag,
      }),
    ),
  )
  override shifts: CatalogDiff[] = [];
  @Field(Is.flag) needs_force!: boolean;
}
