export function sourceFingerprint(root: string): string;
export function currentStamp(root: string): string;
