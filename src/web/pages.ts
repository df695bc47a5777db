/** The app's own files, which hold nothing of the user's. Every view's address gets the same page. */

import { uiFiles } from "./bundle-ui" with { type: "macro" };

const FILES: Record<string, string> = uiFiles();

export function servePage(request: Request, url: URL): Response {
  if (!["GET", "HEAD"].includes(request.method)) {
    return new Response(null, { status: 405, headers: { allow: "GET, HEAD" } });
  }
  const path = Object.hasOwn(FILES, url.pathname) ? url.pathname : "/index.html";
  return new Response(FILES[path], { headers: { "content-type": Bun.file(path).type } });
}
