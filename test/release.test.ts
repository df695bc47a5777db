import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";

import { VERSION } from "../src/base/version";
import { ROOT } from "../src/build/folders";
import { PLUGIN_FOLDER, pluginFiles, pluginVersion, writePlugin } from "../src/build/plugin/plugin";
import { archiveName } from "../src/build/release/release";
import { hostTarget, TARGETS } from "../src/build/targets";
import { serveRelease, shell } from "./release/served";
import { GOAL, smoke, writeHistory } from "./release/smoke";
import { CLIENT_TIMEOUT_MS, noClaude, runClaude } from "./support/clients/claude-code";
import { BINARY, type Home, tempHome } from "./support/home";
import { until } from "./support/until";

let served: Awaited<ReturnType<typeof serveRelease>>;
beforeAll(async () => void (served = await serveRelease([hostTarget()])));
afterAll(() => served[Symbol.asyncDispose]());

test("an archive has its checksum listed, and carries the licences of what is inside", async () => {
  const archive = archiveName(hostTarget());
  const { stdout } = await shell(
    `shasum -a 256 -c SHA256SUMS && tar -xzOf ${archive} THIRD-PARTY-NOTICES.txt`,
    { PATH: process.env.PATH },
    served.file(""),
  );
  for (const name of [`${archive}: OK`, "JavaScriptCore", "ONNX Runtime", "sqlite-vec", "MiniLM", "citty"]) {
    expect(stdout).toContain(name);
  }
  // Inside the ONNX runtime, the MCP library and citty, and in the web app.
  for (const name of [/protobuf/, /^ajv \d/m, /^scule \d/m, /^preact \d/m]) expect(stdout).toMatch(name);
});

describe("install.sh", () => {
  const install = (home: Home, env = {}) =>
    shell(`curl -fsSL ${served.url}/v${VERSION}/install.sh | sh`, { ...home.env, ...env });

  test("gives a working keepsake", async () => {
    await using home = await tempHome();
    const binary = join(home.path, ".local/bin/keepsake");
    expect((await install(home)).stderr).toContain(`run: ${binary} install`);
    await smoke([binary], home.path);
  });

  test.each([
    ["missing", "download failed"],
    ["cut", "wrong checksum"],
    ["damaged", "wrong checksum"],
  ])("leaves an existing install as it was when the download is %s", async (fault, message) => {
    await using home = await tempHome();
    const binary = home.write(".local/bin/keepsake", "the old one");
    const result = await install(home, { KEEPSAKE_RELEASE_URL: `${served.url}/${fault}` });
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
    expect(readFileSync(binary, "utf8")).toBe("the old one");
    expect(readdirSync(join(binary, ".."))).toEqual(["keepsake"]);
  });

  test.skipIf(process.platform !== "linux")("says that there is no binary for musl", async () => {
    await using home = await tempHome();
    chmodSync(home.write("bin/ldd", "#!/bin/sh\necho 'musl libc (x86_64)' >&2; exit 1"), 0o755);
    const result = await install(home, { PATH: `${home.path}/bin:${home.env.PATH}` });
    expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(/no binary for linux-\w+-musl/) });
  });
});

test.skipIf(!Bun.which("ruby"))("the formula gives a keepsake whose hooks survive an upgrade", async () => {
  await using home = await tempHome();
  const env = { ...home.env, PATH: `${home.path}/brew/bin:${home.env.PATH}` };
  const pour = async (revision: string) => {
    const command = `ruby ${import.meta.dir}/release/pour.rb ${served.file("keepsake.rb")} ~/brew ${revision}`;
    const { code, stderr } = await shell(command, env);
    expect(code, stderr).toBe(0);
  };

  await pour("");
  const run = await smoke([join(home.path, "brew/bin/keepsake")], home.path, env);
  await run("install", "claude-code");
  await pour("_1");

  expect(existsSync(join(home.path, "brew/Cellar/keepsake", VERSION))).toBe(false);
  const { hooks } = await Bun.file(join(home.path, ".claude/settings.json")).json();
  expect(hooks.SessionStart[0].hooks[0].command).toBe(join(home.path, "brew/opt/keepsake/bin/keepsake"));
  expect(await startSession(home, hooks.SessionStart[0].hooks[0].command)).toContain(GOAL);
});

async function startSession(home: Home, command: string, env = {}) {
  const payload = { hook_event_name: "SessionStart", source: "startup", cwd: home.project };
  const line = JSON.stringify({ ...payload, session_id: crypto.randomUUID() });
  return (await shell(`echo '${line}' | ${command} hook claude-code`, { ...home.env, ...env })).stdout;
}

describe("the plugin", () => {
  function pinnedPlugin(home: Home) {
    const folder = join(home.path, "marketplace/.claude-plugin");
    cpSync(PLUGIN_FOLDER, folder, { recursive: true });
    writePlugin(folder, served.release);
    return join(folder, "plugin/bin/keepsake");
  }

  test("is committed as `bun run plugin` writes it", () => {
    for (const [path, content] of Object.entries(pluginFiles(pluginVersion(PLUGIN_FOLDER)))) {
      expect(readFileSync(join(PLUGIN_FOLDER, path), "utf8")).toBe(content);
    }
  });

  test("keeps the version of its pin until the next release is pinned", async () => {
    await using home = await tempHome();
    const folder = join(pinnedPlugin(home), "../../..");
    const version = async () =>
      (await Bun.file(join(folder, "plugin/.claude-plugin/plugin.json")).json()).version;
    home.write(join(folder, "plugin/version"), "0.0.1\n");

    writePlugin(folder);
    expect(await version()).toBe("0.0.1");
    writePlugin(folder, served.release);
    expect(await version()).toBe(VERSION);
  });

  test("gets the pinned binary in the background, says so, and tries again after a failure", async () => {
    await using home = await tempHome();
    const launcher = pinnedPlugin(home);
    const data = join(home.path, ".claude/plugins/data/keepsake-keepsake");

    const first = await startSession(home, launcher, { KEEPSAKE_RELEASE_URL: `${served.url}/cut` });
    expect(JSON.parse(first).systemMessage).toContain("in the background");
    await until(() => existsSync(join(data, "failure")) && !readdirSync(data).includes("lock"));
    expect(JSON.parse(await startSession(home, launcher)).systemMessage).toContain("wrong checksum");

    await smoke([launcher], home.path, home.env);
    expect(await startSession(home, launcher)).toContain(GOAL);
  });

  test("never runs a keepsake that the open repository holds", async () => {
    await using home = await tempHome();
    symlinkSync("/bin/echo", join(home.project, "keepsake"));
    symlinkSync(BINARY, join(home.folder(".local/bin"), "keepsake"));
    const env = { ...home.env, PATH: `.::${home.env.PATH}` };
    const { stdout } = await shell(`${PLUGIN_FOLDER}/plugin/bin/keepsake --version`, env, home.project);
    expect(stdout).toBe(`${VERSION}\n`);
  });

  test.skipIf(noClaude)(
    "works in Claude Code, injects nothing twice beside `install`, and takes no data with it",
    async () => {
      await using home = await tempHome();
      const place = { home: home.path, cwd: home.project };
      const plugin = async (...args: string[]) => {
        const { exitCode, output } = await runClaude({ ...place, args: ["plugin", ...args] });
        expect(exitCode, output).toBe(0);
      };
      const cards = (text: string) => text.split("SessionStart hook additional context").length - 1;
      symlinkSync(BINARY, join(home.folder(".local/bin"), "keepsake"));
      writeHistory(home.path, home.project);
      await home.run("sync");

      await plugin("validate", "--strict", ROOT);
      await plugin("validate", "--strict", join(PLUGIN_FOLDER, "plugin"));
      await plugin("marketplace", "add", ROOT);
      await plugin("install", "keepsake@keepsake");
      const search = { name: "mcp__plugin_keepsake_keepsake__search", input: { query: "colour profiles" } };
      const replies = [{ tools: [search] }, { text: "Found it." }];
      const alone = await runClaude({ ...place, prompts: ["/keepsake:show"], replies });
      expect(alone.seenByModel[0]).toContain(GOAL);
      expect(alone.seenByModel[0]).not.toContain("!`keepsake brief");
      expect(cards(alone.seenByModel[0])).toBe(1);
      expect(alone.seenByModel[1]).toContain("Thumbnails now keep");

      await home.run("install", "claude-code");
      const both = await runClaude({ ...place, prompts: ["Hello"], replies: [{ text: "Hello." }] });
      expect(cards(both.seenByModel[0])).toBe(1);

      await plugin("uninstall", "keepsake@keepsake");
      expect(await home.run("search", "billed")).toContain("checkout");
    },
    CLIENT_TIMEOUT_MS,
  );
});

describe("completions", () => {
  // Each prints what the shell would offer for LINE.
  const OFFER = {
    bash: `source ./script; read -ra COMP_WORDS <<<"$LINE"; COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _keepsake; echo "\${COMPREPLY[@]}"`,
    zsh: `compdef() { :; }; _describe() { print -l -- \${(P)2}; }; source ./script; words=(\${=LINE}); CURRENT=$#words; _keepsake`,
    fish: `source ./script; complete -C "$LINE"`,
  };

  for (const [name, offer] of Object.entries(OFFER)) {
    test.skipIf(!Bun.which(name))(`${name} offers commands, subcommands and flags`, async () => {
      await using home = await tempHome();
      home.write("script", await home.run("completions", name));
      const offers = async (LINE: string) =>
        (await shell(`${name} -c "$OFFER"`, { ...home.env, OFFER: offer, LINE })).stdout;
      expect(await offers("keepsake sy")).toContain("sync");
      expect(await offers("keepsake notes ch")).toContain("check");
      expect(await offers("keepsake sync --json --no")).toContain("--no-embed");
      expect(await offers("keepsake brief --")).not.toContain("--no-embed");
    });
  }
});

test("the release workflow tries every target on its own platform", async () => {
  const workflow: any = Bun.YAML.parse(await Bun.file(join(ROOT, ".github/workflows/release.yml")).text());
  const expected = TARGETS.map(({ name, runner }) => ({ target: name, runner }));
  expect(workflow.jobs.smoke.strategy.matrix.include).toEqual(expected);
});
