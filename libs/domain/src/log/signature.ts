import { createHmac, timingSafeEqual } from 'node:crypto';

type HeaderFault = 'missing_signature' | 'malformed_signature';
type SignatureFault = HeaderFault | 'wrong_secret' | 'clock_skew';

interface SignaturePolicy {
  secrets: readonly string[];
  toleranceSeconds: number;
}

/** The `Paddle-Signature` header that Paddle would send with this body. */
export function sign(body: Buffer | string, secret: string, unixSeconds: number): string {
  const timestamp = String(Math.floor(unixSeconds));
  return `ts=${timestamp};h1=${digest(body, secret, timestamp).toString('hex')}`;
}

/** Why this header does not prove that Paddle sent this body just now, or null if it does. */
export function signatureFault(
  header: string | undefined,
  body: Buffer,
  policy: SignaturePolicy,
  unixSeconds: number,
): SignatureFault | null {
  const signature = readSignature(header);
  if (typeof signature === 'string') return signature;

  const { timestamp, offered } = signature;
  const isAuthentic = policy.secrets.some((secret) => {
    const expected = digest(body, secret, timestamp);
    return offered.some((candidate) => timingSafeEqual(candidate, expected));
  });
  if (!isAuthentic) return 'wrong_secret';

  // The clock is checked last, so that `clock_skew` always means "the secret is right".
  return Math.abs(unixSeconds - Number(timestamp)) > policy.toleranceSeconds ? 'clock_skew' : null;
}

/** Why no body could match this header, or null if it is well formed. */
export function headerFault(header: string | undefined): HeaderFault | null {
  const signature = readSignature(header);
  return typeof signature === 'string' ? signature : null;
}

function readSignature(
  header: string | undefined,
): { timestamp: string; offered: Buffer[] } | HeaderFault {
  if (!header) return 'missing_signature';

  const fields = header.split(';').map((field) => field.trim());
  const timestamp = fields.find((field) => /^ts=\d{1,15}$/.test(field))?.slice(3);
  const offered = fields
    .filter((field) => /^h1=[0-9a-fA-F]{64}$/.test(field))
    .map((field) => Buffer.from(field.slice(3), 'hex'));
  if (timestamp === undefined || offered.length === 0) return 'malformed_signature';
  return { timestamp, offered };
}

function digest(body: Buffer | string, secret: string, timestamp: string): Buffer {
  return createHmac('sha256', secret).update(`${timestamp}:`).update(body).digest();
}
