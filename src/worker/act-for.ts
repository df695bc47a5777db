import { filesystemMark, type Paths, resolvePaths } from "../base/paths";
import { loadUserSettings } from "../base/settings";
import type { HandedHook } from "../embed/worker-protocol";

/**
 * Gives this process a hook's environment and folder until the result is disposed of. Gives nothing where it
 * cannot stand in for the hook: that has stopped waiting, sees other files, or wants another store or no worker.
 */
export function actFor(hook: HandedHook, paths: Paths): Disposable | undefined {
  if (Date.now() > hook.takeByMs || hook.filesystem !== filesystemMark()) return undefined;
  const ownEnv = process.env;
  using acting = new DisposableStack();
  acting.defer(() => {
    process.env = ownEnv;
    process.chdir(paths.home);
  });
  try {
    process.chdir(hook.cwd);
    process.env = hook.env;
    // The hook has read no settings.
    const { worker, database } = loadUserSettings([]);
    return worker && resolvePaths(database).database === paths.database ? acting.move() : undefined;
  } catch {
    // The hook will meet the same fault, and tell of it.
    return undefined;
  }
}
