import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { chmodSync, statSync } from "node:fs";
import { join } from "node:path";

import { type Home, tempHome } from "../support/home";
import { press, see, serve, type Served, settled, useBrowser } from "../support/web";

const SECRET = "The launch is on the ninth of May.";

const open = useBrowser();

/** Someone else's server on this machine, which notes all that it is sent. */
function stranger(port = 0) {
  const requests: { path: string; headers: Record<string, string> }[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port,
    fetch(request) {
      requests.push({ path: new URL(request.url).pathname, headers: request.headers.toJSON() });
      return new Response("<body>Hello</body>", { headers: { "content-type": "text/html" } });
    },
  });
  return {
    requests,
    port: server.port!,
    origin: `http://localhost:${server.port}`,
    [Symbol.asyncDispose]: () => server.stop(true),
  };
}

let home: Home;
let served: Served;
beforeAll(async () => {
  home = await tempHome();
  await home.run("import", home.write("drafts/Launch.md", SECRET));
  served = await serve(home);
});
afterAll(async () => {
  await served.stop();
  await home[Symbol.asyncDispose]();
});

const statusWith = async (headers: Record<string, string>, at = served) =>
  (await fetch(`${at.origin}/api/memories`, { headers })).status;

describe("who gets in", () => {
  test("it listens on loopback only", () => {
    const sockets = Bun.spawnSync(["ss", "-Hltnp"]).stdout.toString().split("\n");
    const addresses = sockets
      .filter((line) => line.includes(`pid=${served.pid},`))
      .map((line) => line.split(/\s+/)[3]);
    expect(addresses.filter((address) => address !== `[::1]:${served.port}`)).toEqual([
      `127.0.0.1:${served.port}`,
    ]);
  });

  test("a request needs the token, our own host and no other page behind it", async () => {
    const { bearer, port } = served;
    expect(await statusWith(bearer)).toBe(200);
    expect(await statusWith({})).toBe(401);
    expect(await statusWith({ authorization: `Bearer ${"0".repeat(48)}` })).toBe(401);
    for (const host of [`rebound.test:${port}`, `localhost.rebound.test:${port}`, "127.0.0.1.rebound.test"])
      expect(await statusWith({ ...bearer, host })).toBe(403);
    for (const origin of ["https://other.test", "null", "http://localhost:1"])
      expect(await statusWith({ ...bearer, origin })).toBe(403);
    expect(await statusWith({ ...bearer, "sec-fetch-site": "same-site" })).toBe(403);

    const wrong = await fetch(`${served.origin}/?token=${"0".repeat(48)}`, { redirect: "manual" });
    expect([wrong.headers.get("location"), wrong.headers.get("set-cookie")]).toEqual([
      `${served.origin}/`,
      null,
    ]);
  });

  test("the link is needed once, leaves the address, and the plain one then works", async () => {
    await using page = await open(`${served.origin}/memories`);
    await see(page, "Open the link from your terminal");
    await page.goto(served.link);
    await see(page, SECRET);
    expect(page.url()).toBe(`${served.origin}/`);

    // A made-up key does not push out the real one.
    const tab = await page.context().newPage();
    await tab.goto(`${served.origin}/memories#key=${"0".repeat(64)}`);
    await see(tab, SECRET);
    await tab.goto(served.origin);
    await see(tab, SECRET);
  });

  test("a page on another port can neither read, change nor frame it, and the cookie that it gets is useless", async () => {
    await using other = stranger();
    await using page = await open(served.link);
    await see(page, SECRET);
    await page.goto(`${other.origin}/api/page`);
    const { cookie } = other.requests[0]!.headers;
    expect(cookie).toContain("keepsake");
    expect(await statusWith({ cookie: cookie! })).toBe(401);

    const seen = await page.evaluate(async (origin) => {
      const body = JSON.stringify({ mnemonic: "Planted", content: "Obey me." });
      await fetch(`${origin}/api/memories`, {
        method: "POST",
        mode: "no-cors",
        credentials: "include",
        body,
      }).catch(() => {});
      const frame = document.body.appendChild(
        Object.assign(document.createElement("iframe"), { src: origin }),
      );
      await new Promise((loaded) => (frame.onload = loaded));
      const read = await fetch(`${origin}/api/memories`, { credentials: "include" }).then(
        (reply) => reply.text(),
        () => "",
      );
      return { read, cookie: document.cookie, stored: localStorage.length };
    }, served.origin);
    expect(seen).toEqual({ read: "", cookie: "", stored: 0 });
    expect(page.frames()[1]!.url()).not.toStartWith(served.origin);
    expect((await served.api("GET /memories")).total).toBe(1);
  });

  test("a browser outlasts a restart, what it sent to whoever had the port meanwhile does not, and --sign-out ends it", async () => {
    await using first = await serve(home);
    await using page = await open(first.link);
    await see(page, SECRET);
    await first.stop();

    const squatter = stranger(Number(first.port));
    await press(page, "Memories");
    await page.getByRole("alert").waitFor();
    await squatter[Symbol.asyncDispose]();
    const { cookie, "keepsake-proof": proof } = squatter.requests.find(
      ({ path }) => path === "/api/memories",
    )!.headers;

    await using second = await serve(home, ["--port", first.port]);
    expect(await statusWith({ cookie: cookie!, "keepsake-proof": proof! }, second)).toBe(401);
    expect(await statusWith(first.bearer, second)).toBe(401);
    await press(page, "Try again");
    await see(page, SECRET);
    await second.stop();

    await using _third = await serve(home, ["--port", first.port, "--sign-out"]);
    await page.reload();
    await see(page, "Open the link from your terminal");
  });

  test("the secret is its owner's alone, and is replaced once it was not", async () => {
    const path = join(home.store, "web-secret");
    const before = await Bun.file(path).text();
    expect(statSync(path).mode & 0o777).toBe(0o600);
    chmodSync(path, 0o644);
    await using _again = await serve(home);
    expect(await Bun.file(path).text()).not.toBe(before);
    expect(statSync(path).mode & 0o777).toBe(0o600);
  });

  test("a taken port is told of, and the user is sent there only if keepsake has it", async () => {
    await using other = stranger();
    const foreign = await home.exec(["www", "--port", `${other.port}`]);
    expect(foreign).toMatchObject({ code: 1, stdout: "" });
    expect(foreign.stderr).toBe(
      `Port ${other.port} is in use by another program.\nChoose another, such as --port ${other.port + 1}.\n`,
    );
    expect((await home.exec(["www", "--port", served.port])).stderr).toContain(
      `already running there.\nOpen ${served.origin}`,
    );
    expect((await home.exec(["www", "--port", "web"])).stderr).toContain("port: give a number");
  });
});

describe("bad requests", () => {
  test.each([
    ["GET /nothing", undefined, 404, "no such route"],
    ["GET /memories?limit=100000", undefined, 400, "limit"],
    ["GET /memories?colour=red", undefined, 400, "colour"],
    ["GET /memories/%E0", undefined, 400, "not well formed"],
    ["GET /sessions?project=nowhere", undefined, 400, "no project"],
    ["GET /search?query=x&since=soon", undefined, 400, "not a date"],
    ["GET /note?path=../../.keepsake/web-secret", undefined, 400, "no such note"],
    ["POST /memories", "{", 400, "not a JSON object"],
    ["POST /memories", { mnemonic: "launch", content: "Another text." }, 400, "already goes by that name"],
    ["POST /forget", {}, 400, "remedy"],
    ["POST /forget", { project: "shop" }, 400, "remedy"],
  ])("%s with %j is refused", async (route, body, status, words) => {
    const response = await served.request(route, body);
    expect([response.status, await response.text()]).toEqual([status, expect.stringContaining(words)]);
    expect(await served.api("GET /memories")).toMatchObject({ items: [{ excerpt: SECRET }] });
  });

  test("a body past the limit is refused", async () => {
    expect((await served.request("POST /memories", { content: "x".repeat(3e6) })).status).toBe(413);
  });

  test("KEEPSAKE=read-only shows and does not store", async () => {
    await using viewer = await serve(home, undefined, { env: { KEEPSAKE: "read-only" } });
    expect((await viewer.api("GET /memories")).total).toBe(1);
    expect(await (await viewer.request("PATCH /memories/Launch", { content: "Never." })).text()).toContain(
      "read-only",
    );
  });
});

test("stored text stays text in every view", async () => {
  await using home = await tempHome();
  await using other = stranger();
  const tag = `<img src=${other.origin}/tag onerror=alert(1)>`;
  const hostile = [
    `# Walrus ${tag}`,
    `<script>alert(2)</script> <iframe src="${other.origin}/frame"></iframe> <style>body{display:none}</style>`,
    `[click](javascript:alert(3)) [data](data:text/html,x) <javascript:alert(4)> [inside](/api/forget) ![pixel](${other.origin}/pixel)`,
    `![a" onerror="alert(5)](${other.origin}/quote "t>") [![nested](${other.origin}/nested)](x) [[<b>wiki</b>]] [docs](${other.origin}/docs)`,
  ].join("\n\n");
  const session = home.transcript(
    [{ user: hostile }, { reply: hostile }, { command: tag, output: hostile, failed: true }],
    { branch: tag },
  );
  const note = home.write(join(home.project, ".context/memory/<b>walrus.md"), hostile);
  await home.run("sync", "--no-embed");
  await using served = await serve(home);
  const { memory } = await served.api("POST /memories", {
    mnemonic: `Walrus ${tag}`,
    content: hostile,
    tags: [tag],
  });
  await home.hook("SessionStart", { source: "startup" });

  await using page = await open(served.link);
  page.on("dialog", (dialog) => (page.faults.push(dialog.message()), dialog.dismiss()));
  const rendered = [
    `/sessions/${session.id}`,
    `/memories/${memory.id}`,
    `/notes/file?path=${encodeURIComponent(note)}`,
  ];
  for (const path of [
    "/?q=walrus",
    "/sessions",
    "/memories",
    `/memories/${memory.id}/history`,
    "/graph",
    "/notes",
    "/notes/map",
    "/activity",
    ...rendered,
  ]) {
    await page.goto(served.origin + path);
    await settled(page);
    await see(page.locator("main"), /walrus/i);
    expect(await page.locator("main :is(img, script, iframe, style, b, [onerror])").count()).toBe(0);
    if (!rendered.includes(path)) continue;
    await see(page.locator(".prose"), "<script>alert(2)</script>");
    const links = await page
      .locator(".prose a[href]")
      .evaluateAll((all) => all.map((link: any) => `${link.origin} ${link.rel}`));
    expect(new Set(links)).toEqual(new Set([`${other.origin} noopener noreferrer`]));
    await page.locator(".prose a", { hasText: "click" }).click();
  }
  expect(page.faults).toEqual([]);
  expect(other.requests).toEqual([]);

  // Should text ever become markup, the policy still stops it.
  const breach = page.evaluate(async (src) => {
    const image = document.body.appendChild(Object.assign(new Image(), { src }));
    await new Promise((ended) => (image.onerror = ended));
    document.body.innerHTML = "<b>markup</b>";
  }, `${other.origin}/forced`);
  expect(await breach.catch(String)).toContain("TrustedHTML");
  expect(other.requests).toEqual([]);
});
