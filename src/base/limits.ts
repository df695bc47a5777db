const KB = 1024;
const MB = 1024 * KB;

/** The largest inputs that we take. Each is well above what people really bring. */
export const LIMITS = {
  transcriptLineBytes: 64 * MB,
  hookPayloadBytes: 32 * MB,
  noteBytes: 1 * MB,
  notesInFolder: 5000,
  memoryChars: 256 * KB,
  titleChars: 500,
  requestBytes: 2 * MB,
  settingsBytes: 256 * KB,
} as const;
