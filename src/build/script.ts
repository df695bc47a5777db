import { UserError } from "../base/errors";

/** Runs a build script, showing a fault that the user can mend without a stack. */
export async function runScript(script: () => Promise<unknown>): Promise<void> {
  try {
    await script();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    console.error(`${error.message}\n${error.remedy}`);
    process.exitCode = 1;
  }
}
