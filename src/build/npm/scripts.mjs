/** The scripts of package.json. Each sets up whatever it needs first. */
import { join } from "node:path";

import { binaryIn, buildIn, handOver, ROOT, step, withOnPath } from "./bootstrap.mjs";

const [script, ...args] = process.argv.slice(2);
const bun = buildIn(ROOT);

// "build" needs nothing more.
if (script === "start") {
  // npm runs scripts in the package's folder, but a command is about the folder that the user is in.
  handOver(binaryIn(ROOT), args.length > 0 ? args : ["demo"], { cwd: process.env.INIT_CWD });
} else if (script === "test") {
  step(bun, ["install", "--frozen-lockfile", "--silent"], {
    cwd: join(ROOT, "test/clients"),
    env: withOnPath(bun),
  });
  handOver(bun, ["test", "--timeout=120000", ...args], { cwd: ROOT, env: withOnPath(bun) });
} else if (script === "bun") {
  handOver(bun, args, { cwd: ROOT, env: withOnPath(bun) });
}
