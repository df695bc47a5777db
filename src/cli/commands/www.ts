import { defineCommand } from "citty";
import * as z from "zod";

import { wakeWorker } from "../../embed/worker-client";
import type { App } from "../../ops/app";
import { openCommandApp } from "../app";
import { print, tell } from "../output";

const Port = z.object({ port: z.coerce.number("give a number from 0 to 65535").int().min(0).max(65_535) });

export default defineCommand({
  meta: { description: "See, search and correct everything in your browser" },
  args: {
    port: {
      type: "string",
      valueHint: "N",
      default: "3000",
      description: "Where to listen; 0 takes any free port",
    },
    "sign-out": { type: "boolean", description: "Shut out every browser that was let in before" },
  },
  async run({ args }) {
    const { port } = Port.parse(args);
    const { serveWeb } = await import("../../web/server");
    const { paths, mode } = storeAtStart();
    await using server = await serveWeb(paths, { port, signOut: args["sign-out"] });
    const stopped = new Promise((stop) => process.once("SIGINT", stop).once("SIGTERM", stop));
    print(server.link);
    tell(`Open that link once, and ${server.address} works from then on. Ctrl-C stops it.`);
    if (mode === "on") await wakeWorker(paths);
    await stopped;
  },
});

/** A store that cannot be opened is told of now. Each request then opens it as it is by that time. */
function storeAtStart(): Pick<App, "paths" | "mode"> {
  using app = openCommandApp();
  return { paths: app.paths, mode: app.mode };
}
