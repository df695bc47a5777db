import { errorCode, UserError } from "../base/errors";
import { LIMITS } from "../base/limits";
import type { Paths } from "../base/paths";
import { tryLock } from "../store/lock";

export interface Listener extends AsyncDisposable {
  port: number;
}

/** `localhost` names two addresses. Left free, the other could be taken by someone who wants the token. */
export async function listenOnLoopback(
  paths: Paths,
  wantedPort: number,
  fetch: (request: Request) => Promise<Response>,
): Promise<Listener> {
  await using opened = new AsyncDisposableStack();
  let port = wantedPort;
  for (const hostname of ["127.0.0.1", "::1"]) {
    try {
      const server = Bun.serve({
        hostname,
        port,
        reusePort: false,
        development: false,
        maxRequestBodySize: LIMITS.requestBytes,
        // Erasing rewrites the database, which takes a while when it is large.
        idleTimeout: 255,
        fetch,
      });
      opened.defer(() => server.stop(true));
      port = server.port!;
    } catch (cause) {
      const isTaken = errorCode(cause) === "EADDRINUSE";
      if (isTaken) throw takenError(paths, port, cause);
      const hasNoIpv6 = hostname === "::1";
      if (hasNoIpv6) break;
      throw new UserError(`Port ${port} cannot be opened.`, {
        remedy: "Give --port a number above 1023.",
        cause,
      });
    }
  }
  opened.use(tryLock(paths, lockName(port)));
  return Object.assign(opened.move(), { port });
}

/** It sends the user to that port only when their own keepsake holds it. */
function takenError(paths: Paths, port: number, cause: unknown): UserError {
  using lock = tryLock(paths, lockName(port));
  const another = `--port ${(port % 65_535) + 1}`;
  return lock
    ? new UserError(`Port ${port} is in use by another program.`, {
        remedy: `Choose another, such as ${another}.`,
        cause,
      })
    : new UserError(`Port ${port} is in use: keepsake is already running there.`, {
        remedy: `Open http://localhost:${port}. For a new link, stop that one or add ${another}.`,
        cause,
      });
}

function lockName(port: number): string {
  return `www-${port}`;
}
