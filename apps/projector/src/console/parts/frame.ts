import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Environment } from '#domain/log/envelope';
import type { Tone } from '../format.js';

/** What every page and form knows of its request. */
export interface Frame {
  environment: Environment;
  url: string;
  notice?: { text: string; tone: Tone };
  /** Absent until the visitor has signed in. */
  csrfToken?: string;
}

export const FrameContext = createContext<Frame | null>(null);

export const useFrame = (): Frame => useContext(FrameContext)!;
