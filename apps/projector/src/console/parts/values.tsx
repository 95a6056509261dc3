import type { ComponentChildren, VNode } from 'preact';
import type { Instant } from '#domain/instant';
import type { EventState } from '#domain/log/outcome';
import type { Status } from '#domain/subscription/subscription';
import { ago, day, dayAndTime, type Tone, words } from '../format.js';

export const TONES: Record<Status | EventState, Tone> = {
  active: 'good',
  trialing: 'info',
  past_due: 'warn',
  paused: 'neutral',
  canceled: 'neutral',
  pending: 'info',
  applied: 'good',
  unmapped: 'warn',
  ignored: 'neutral',
  failed: 'bad',
};

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function State({ of }: { of: Status | EventState }): VNode {
  return <Badge tone={TONES[of]}>{words(of)}</Badge>;
}

export function None({ children }: { children?: string }): VNode {
  return children ? <span class="quiet">{children}</span> : <span class="quiet absent">–</span>;
}

export function Plans({
  of,
  held = [],
}: {
  of: readonly string[];
  held?: readonly string[];
}): VNode {
  if (of.length + held.length === 0) return <None />;
  const labels = [...of, ...held.map((plan) => `${plan} (held)`)];
  return (
    <span class="plans">
      {labels.map((label) => (
        <span class="plan">{label}</span>
      ))}
    </span>
  );
}

const timeAs =
  (format: (at: Instant) => string) =>
  ({ at }: { at?: Instant | null }): VNode =>
    at ? (
      <time datetime={at} title={at}>
        {format(at)}
      </time>
    ) : (
      <None />
    );

export const Day = timeAs(day);
export const Time = timeAs(dayAndTime);
export const Ago = timeAs(ago);
