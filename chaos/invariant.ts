const EXAMPLES_KEPT = 5;

/** The score of something that must be true every time that it is checked. */
export class Invariant {
  checks = 0;
  violations = 0;
  readonly examples: string[] = [];

  constructor(readonly name: string) {}

  check(holds: boolean, evidence: object): void {
    this.checks++;
    if (holds || ++this.violations > EXAMPLES_KEPT) return;
    this.examples.push(`At ${Math.round(process.uptime())} s: ${JSON.stringify(evidence)}`);
  }
}
