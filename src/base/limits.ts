const KB = 1024;
const MB = 1024 * KB;

/** The largest inputs that we take. Each is well above what people really bring; docs/faults.md lists them. */
export const LIMITS = {
  transcriptLineBytes: 64 * MB,
  unpackedTranscriptBytes: 256 * MB,
  hookPayloadBytes: 32 * MB,
  /** Of a longer prompt or reply, the two ends are stored. */
  storedPromptChars: 64_000,
  noteBytes: 1 * MB,
  notesInFolder: 5000,
  /** Bounds the walk of a notes folder that holds much else, such as a whole repository. */
  filesInFolder: 50_000,
  memoryChars: 256 * KB,
  titleChars: 500,
  namesOfMemory: 500,
  requestBytes: 2 * MB,
  settingsBytes: 256 * KB,
  /** Claude Code keeps its state in the file that lists MCP servers. */
  agentSettingsBytes: 64 * MB,
  backupFileBytes: 64 * MB,
} as const;

/** A limit in bytes as a message gives it, such as `64 MB`. */
export function sizeName(bytes: number): string {
  return bytes >= MB ? `${bytes / MB} MB` : `${bytes / KB} KB`;
}
