/** Goes by bytes, because scripts that take more of them also take more tokens. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 3.5);
}
