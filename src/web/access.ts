/**
 * Who may use the server. A browser sends a cookie of `localhost` to every port, so whoever runs another local
 * server can learn it. The link therefore leaves two secrets: the cookie, and a key in the page's own storage,
 * which browsers keep apart by port. A request needs the cookie and a proof of the key, or else the token.
 */

import { timingSafeEqual } from "node:crypto";
import { statSync } from "node:fs";

import { OWNER_ONLY_FILE, readTextIfPresent, writeAtomically } from "../base/files";
import type { Paths } from "../base/paths";
import { PROOF_HEADER } from "./protocol";

/** The longest that browsers keep a cookie. */
const COOKIE_SECONDS = 400 * 24 * 60 * 60;
/** Any port, because a tunnel may forward another one. It is the name that a hostile site cannot claim. */
const LOOPBACK_HOST = /^(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/i;

/** What keeps browsers signed in from one run to the next. One that others could have read is replaced. */
export function loadSecret(paths: Paths, renew: boolean): string {
  const path = paths.webSecret;
  const kept = renew ? undefined : readTextIfPresent(path)?.trim();
  if (kept && /^[\da-f]{48}$/.test(kept) && isPrivate(path)) return kept;
  const secret = randomHex();
  writeAtomically(path, `${secret}\n`, OWNER_ONLY_FILE);
  return secret;
}

export function hasLoopbackHost(request: Request): boolean {
  return LOOPBACK_HOST.test(request.headers.get("host") ?? "");
}

/** A page on another port counts as the same site, so only the same origin will do. */
export function comesFromAnotherPage({ headers }: Request): boolean {
  const origin = headers.get("origin");
  const site = headers.get("sec-fetch-site") ?? "none";
  const isForeign = origin !== null && origin !== `http://${headers.get("host")}`;
  return isForeign || (site !== "same-origin" && site !== "none");
}

export class Access {
  /** It ends with this run, so a link in a terminal's or browser's history is worth nothing later. */
  readonly token: string = randomHex();
  /** Public. A tab left open calls whoever takes the port next, and must hand over nothing that lasts. */
  readonly challenge: string = randomHex();
  private readonly cookieName: string;
  private readonly cookie: string;
  private readonly pageKey: string;
  private readonly proof: string;

  constructor(secret: string, port: number) {
    this.cookieName = `keepsake-${port}`;
    this.cookie = sign(secret, `cookie ${port}`);
    this.pageKey = sign(secret, `page ${port}`);
    this.proof = sign(this.pageKey, this.challenge);
  }

  /** Trades the link's token for the two secrets, and takes it out of the address. */
  admit(url: URL): Response {
    const isRight = isSame(url.searchParams.get("token"), this.token);
    url.searchParams.delete("token");
    const headers = new Headers({ location: `${url.href}${isRight ? `#key=${this.pageKey}` : ""}` });
    if (isRight) {
      const options = { httpOnly: true, sameSite: "strict", path: "/api", maxAge: COOKIE_SECONDS } as const;
      headers.set("set-cookie", new Bun.Cookie(this.cookieName, this.cookie, options).serialize());
    }
    return new Response(null, { status: 303, headers });
  }

  allows({ headers }: Request): boolean {
    if (isSame(headers.get("authorization"), `Bearer ${this.token}`)) return true;
    const cookie = new Bun.CookieMap(headers.get("cookie") ?? "").get(this.cookieName);
    return isSame(cookie, this.cookie) && isSame(headers.get(PROOF_HEADER), this.proof);
  }
}

function randomHex(): string {
  return crypto.getRandomValues(new Uint8Array(24)).toHex();
}

function sign(key: string, text: string): string {
  return new Bun.CryptoHasher("sha256", key).update(text).digest("hex");
}

function isPrivate(path: string): boolean {
  return process.platform === "win32" || (statSync(path).mode & 0o077) === 0;
}

function isSame(given: string | null, secret: string): boolean {
  const [one, other] = [Buffer.from(given ?? ""), Buffer.from(secret)];
  return one.length === other.length && timingSafeEqual(one, other);
}
