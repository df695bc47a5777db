// keepsake's long-lived doors, each started once for a site and a folder.
import { connectMcp } from "../support/mcp";
import { KEEPSAKE } from "./options";
import type { Site } from "./site";

type Mcp = Awaited<ReturnType<typeof connectMcp>>;
export type Web = (route: string, input?: Record<string, unknown>) => Promise<string>;

export class Servers extends AsyncDisposableStack {
  #mcp = new Map<string, Mcp>();
  #web = new Map<Site, Web>();

  async mcp(site: Site, cwd = site.cwd) {
    if (!this.#mcp.has(cwd)) this.#mcp.set(cwd, this.use(await connectMcp(KEEPSAKE, cwd, site.env)));
    return this.#mcp.get(cwd)!;
  }

  /** A route is written as `GET /sessions`. */
  async web(site: Site) {
    if (!this.#web.has(site)) this.#web.set(site, await this.#serve(site));
    return this.#web.get(site)!;
  }

  async #serve({ cwd, env }: Site): Promise<Web> {
    const server = Bun.spawn([KEEPSAKE, "www", "--port", "0"], { cwd, env, stderr: "ignore" });
    this.defer(async () => (server.kill(), void (await server.exited)));
    const link = new URL(new TextDecoder().decode((await server.stdout.getReader().read()).value));
    const headers = { authorization: `Bearer ${link.searchParams.get("token")}` };
    return async (route, input = {}) => {
      const [method, path] = route.split(" ");
      const inQuery = method === "GET";
      const query = inQuery ? new URLSearchParams(input as Record<string, string>) : "";
      const body = inQuery ? undefined : JSON.stringify(input);
      const response = await fetch(`http://127.0.0.1:${link.port}/api${path}?${query}`, {
        method,
        headers,
        body,
      });
      const text = await response.text();
      if (!response.ok) throw new Error(`${route} gave ${response.status} in ${cwd}: ${text}`);
      return text;
    };
  }
}
