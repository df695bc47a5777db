/** A fault that the user can mend. Any other exception is a bug. */
export class UserError extends Error {
  readonly remedy: string;

  constructor(message: string, options: { remedy: string; cause?: unknown }) {
    super(message, { cause: options.cause });
    this.name = "UserError";
    this.remedy = options.remedy;
  }
}

/** The `code` of a system or SQLite error, such as `ENOENT` or `SQLITE_BUSY`. */
export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === "string" ? code : undefined;
}

/** Whether SQLite gave up waiting for another connection. */
export function isBusy(error: unknown): boolean {
  return errorCode(error)?.startsWith("SQLITE_BUSY") ?? false;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
