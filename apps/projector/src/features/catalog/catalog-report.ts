import type { AccessDiff } from '#domain/access/access-diff';
import type { QuantityChange } from '#domain/access/source';
import type { CatalogEdit } from '#domain/catalog/catalog';
import { ACCESS_DIFF_FIELDS, QUANTITY_CHANGES } from '../../operation/access-report.js';
import { RefoldReport } from '../../operation/refold-report.js';
import { Field, Is, TEXT_OR_NULL, TEXTS } from '../../operation/shapes.js';

export interface CatalogDiff extends AccessDiff {
  /** What the change takes that needs `force`. The site may not see it yet, or only as a held plan. */
  taken: QuantityChange[];
  taken_plans: string[];
  is_paused: boolean;
}

export class CatalogReport extends RefoldReport {
  @Field(Is.flag) dry_run!: boolean;
  @Field(
    Is.listOf(Is.record<CatalogEdit>({ paddle_id: Is.text, from: TEXT_OR_NULL, to: TEXT_OR_NULL })),
  )
  edits!: CatalogEdit[];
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
  shifts!: CatalogDiff[];
  @Field(Is.flag) needs_force!: boolean;
}
