import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Environment } from '#domain/log/envelope';

/** What every page and form knows of its request. */
export interface Frame {
  environment: Environment;
  url: string;
  notice?: string;
  /** Absent until the visitor has signed in. */
  csrfToken?: string;
}

export const FrameContext = createContext<Frame | null>(null);

export const useFrame = (): Frame => useContext(FrameContext)!;
