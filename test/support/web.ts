// `keepsake www` in a throwaway home, and Chromium to look at it with.
import { afterAll } from "bun:test";

import { type Browser, chromium, type Locator, type Page } from "playwright-core";

import { BINARY, type Home, type RunOptions } from "./home";

export async function serve(home: Home, args = ["--port", "0"], options: RunOptions = {}) {
  const child = Bun.spawn([...home.launcher, BINARY, "www", ...args], {
    cwd: options.cwd ?? home.project,
    env: { ...home.env, KEEPSAKE_WORKER: "off", ...options.env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const { value } = await child.stdout.getReader().read();
  if (!value) throw new Error(await child.stderr.text());
  const link = new TextDecoder().decode(value).trim();
  const { origin, port, searchParams } = new URL(link);
  const bearer = { authorization: `Bearer ${searchParams.get("token")}` };
  const request = (route: string, body?: unknown) => {
    const [method, path] = route.split(" ");
    return fetch(`${origin}/api${path}`, {
      method,
      headers: bearer,
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
  };
  const stop = () => (child.kill(), child.exited);
  return {
    link,
    /** The link, leading to another view. */
    linkTo: (path: string) => link.replace("/?", `${path}${path.includes("?") ? "&" : "?"}`),
    origin,
    port,
    bearer,
    pid: child.pid,
    request,
    stop,
    /** The reply to a request that must succeed. */
    async api(route: string, body?: unknown): Promise<any> {
      const response = await request(route, body);
      if (!response.ok) throw new Error(`${route}: ${await response.text()}`);
      return response.json();
    },
    [Symbol.asyncDispose]: async () => void (await stop()),
  };
}

export type Served = Awaited<ReturnType<typeof serve>>;

/** Gives a way to open a tab with no cookies or storage. One browser serves a whole test file. */
export function useBrowser() {
  let browser: Promise<Browser> | undefined;
  afterAll(async () => (await browser)?.close());
  return async (url: string) => {
    browser ??= chromium.launch({
      executablePath: process.env.CHROMIUM ?? Bun.which("chromium") ?? undefined,
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"],
    });
    const context = await (await browser).newContext({ timezoneId: "UTC", locale: "en-US" });
    const page = await context.newPage();
    /** Uncaught errors, and whatever the content security policy had to stop. */
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on(
      "console",
      (message) => /Content Security|Trusted/i.test(message.text()) && faults.push(message.text()),
    );
    await page.goto(url);
    return Object.assign(page, { faults, [Symbol.asyncDispose]: () => context.close() });
  };
}

/** Waits until it is on the screen. */
export function see(within: Page | Locator, text: string | RegExp) {
  return within.getByText(text).filter({ visible: true }).first().waitFor();
}

/** Clicks the button or link of that name. */
export function press(within: Page | Locator, name: string | RegExp) {
  const named = { name, exact: true };
  return within.getByRole("button", named).or(within.getByRole("link", named)).first().click();
}

/** Waits until the elements hold exactly these texts. */
export async function seeAll(elements: Locator, texts: string[]) {
  let found: string[] = [];
  for (const endMs = Date.now() + 30_000; Date.now() < endMs; await Bun.sleep(25)) {
    found = await elements.allTextContents();
    if (Bun.deepEquals(found, texts)) return;
  }
  throw new Error(`Expected ${JSON.stringify(texts)}, and saw ${JSON.stringify(found)}`);
}

/** Waits until a view has loaded all that it shows. */
export async function settled(page: Page) {
  await page.waitForFunction(
    () => document.querySelector("h1") && !document.querySelector(".skeleton, [aria-busy=true]"),
  );
}
