import type { Paths } from "../base/paths";
import { Access, comesFromAnotherPage, hasLoopbackHost, loadSecret } from "./access";
import { answer, refuse } from "./api";
import { listenOnLoopback } from "./listen";
import { servePage } from "./pages";
import { CHALLENGE_PATH } from "./protocol";

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types dompurify",
];

const HEADERS = {
  "content-security-policy": POLICY.join("; "),
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "x-dns-prefetch-control": "off",
  // What is forgotten must not live on in the browser's cache.
  "cache-control": "no-store",
};

export interface WebOptions {
  /** 0 takes any free one. */
  port: number;
  /** Shuts out every browser that was let in before. */
  signOut?: boolean;
}

export interface WebServer extends AsyncDisposable {
  address: string;
  /** The address with the token, which lets a browser in. */
  link: string;
}

export async function serveWeb(paths: Paths, options: WebOptions): Promise<WebServer> {
  const access = Promise.withResolvers<Access>();
  await using opened = new AsyncDisposableStack();
  const { port } = opened.use(
    await listenOnLoopback(paths, options.port, async (request) => {
      const response = await respond(paths, await access.promise, request);
      for (const [name, value] of Object.entries(HEADERS)) response.headers.set(name, value);
      return response;
    }),
  );
  // Only now, so that a start that fails signs nobody out.
  const granted = new Access(loadSecret(paths, options.signOut ?? false), port);
  access.resolve(granted);
  const address = `http://localhost:${port}`;
  return Object.assign(opened.move(), { address, link: `${address}/?token=${granted.token}` });
}

async function respond(paths: Paths, access: Access, request: Request): Promise<Response> {
  const url = hasLoopbackHost(request) && URL.parse(request.url);
  if (!url) return refuse(403, "keepsake answers only at localhost.", "Use the link that it printed.");
  if (url.pathname === CHALLENGE_PATH) return new Response(access.challenge);
  if (!url.pathname.startsWith("/api/")) {
    return url.searchParams.has("token") ? access.admit(url) : servePage(request, url);
  }
  if (comesFromAnotherPage(request)) {
    return refuse(403, "Other pages may not use keepsake.", "Use the link that it printed.");
  }
  if (access.allows(request)) return answer(paths, request, url);
  return refuse(
    401,
    "This request has not been let in.",
    "Open the link that `keepsake www` printed. A script sends that link's token as `Authorization: Bearer TOKEN`.",
  );
}
