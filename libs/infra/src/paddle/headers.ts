export function paddleHeaders(key: string): Record<string, string> {
  return { authorization: `Bearer ${key}`, 'paddle-version': '1', 'user-agent': 'paddle-ledger' };
}
