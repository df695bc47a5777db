import { filesystemId } from "../base/files";
import type { Paths } from "../base/paths";
import type { HandedHook } from "../embed/worker-protocol";

/**
 * Gives this process a hook's environment and folder until the result is disposed of. Gives nothing where it
 * cannot stand in for the hook: that has stopped waiting, or sees other files, as from a container.
 */
export function actFor(hook: HandedHook, paths: Paths): Disposable | undefined {
  if (Date.now() > hook.takeByMs || hook.filesystem !== filesystemId()) return undefined;
  try {
    process.chdir(hook.cwd);
  } catch {
    return undefined;
  }
  const ownEnv = process.env;
  process.env = hook.env;
  return {
    [Symbol.dispose]() {
      process.env = ownEnv;
      process.chdir(paths.home);
    },
  };
}
