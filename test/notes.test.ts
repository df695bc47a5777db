import { describe, expect, test } from "bun:test";
import { chmodSync, renameSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";

import { CLIENT_TIMEOUT_MS, noClaude, runClaude } from "./support/clients/claude-code";
import { tempHome } from "./support/home";

const VOICE =
  "---\nname: voice\ndescription: How the speech pipeline is tuned\n---\n\n## Latency\n\nThe jitter buffer holds 40 ms.\n\n## Codecs\n\nOpus only.\n";

const autoFolder = (home, project = home.project) =>
  home.folder(`.claude/projects/${project.replace(/[^A-Za-z0-9]/g, "-")}/memory`);
const contextFolder = (home) => home.folder(join(home.project, ".context/memory"));
const searchNotes = (home, query) => home.json("search", query, "--in", "notes");

function writeNotes(home, folder, notes) {
  for (const [name, text] of Object.entries(notes)) home.write(join(folder, name), text);
  return folder;
}

const mapAtStart = async (home, source = "startup") =>
  (await home.hook("SessionStart", { source }, { map: true })).context;

describe("the map", () => {
  test("every kind of start gets the text that `map` prints", async () => {
    await using home = await tempHome();
    const folder = writeNotes(home, autoFolder(home), { "voice.md": VOICE });

    const map = (await home.run("map")).trim();

    expect(map).toContain(folder);
    expect(map).toContain("voice.md: How the speech pipeline is tuned § Latency § Codecs");
    for (const source of ["startup", "resume", "clear", "compact"])
      expect(await mapAtStart(home, source)).toContain(map);
  });

  test("it leaves out what MEMORY.md has told, but only for the agent that loads it", async () => {
    await using home = await tempHome();
    writeNotes(home, autoFolder(home), {
      "voice.md": VOICE,
      "MEMORY.md": "- [Voice](voice.md) — how the speech pipeline is tuned\n",
    });

    expect(await home.run("map")).toMatch(/:\nvoice\.md: § Latency § Codecs.*\n$/);
    expect(await home.run("map", "--agent", "codex")).toMatch(
      /MEMORY\.md.*\nvoice\.md: How the speech pipeline/,
    );
  });

  test("it leaves out headings that every note shares, and finds the terms that set one apart", async () => {
    await using home = await tempHome();
    const note = (word) =>
      `## Context\n\nIt was decided.\n\n## Decision\n\nThe service uses ${word}, as ${word} suits the service.\n`;
    writeNotes(home, autoFolder(home), {
      "1.md": note("Postgres"),
      "2.md": note("RabbitMQ"),
      "3.md": note("Terraform"),
    });

    const map = await home.run("map");

    expect(map).not.toContain("§");
    expect(map).toMatch(/^2\.md: .*\(RabbitMQ\)$/m);
  });

  test("an added, edited, renamed or deleted note shows at the next start", async () => {
    await using home = await tempHome();
    const folder = writeNotes(home, autoFolder(home), { "voice.md": VOICE, "old.md": "## Gone" });
    await mapAtStart(home);

    const { atime, mtime } = statSync(join(folder, "voice.md"));
    utimesSync(home.write(join(folder, "voice.md"), VOICE.replace("Codecs", "Models")), atime, mtime);
    expect(await mapAtStart(home)).toContain("§ Models");
    renameSync(join(folder, "old.md"), join(folder, "new.md"));
    expect(await mapAtStart(home)).toContain("new.md: § Gone");
    rmSync(join(folder, "new.md"));
    writeNotes(home, folder, { "deep/added.md": "## Fresh" });
    expect(await mapAtStart(home)).toMatch(/:\ndeep\/added\.md: § Fresh\nvoice\.md/);
  });

  test.each([
    [80, /^subject-of-note-79\.md: .*Settings of part 79/m],
    [350, /^subject-of-note-349\.md$/m],
    [900, /…and \d+ more\. Find them with `keepsake search/],
  ])("%d notes fit under the hook's cap", async (count, expected) => {
    await using home = await tempHome();
    for (let at = 0; at < count; at++) {
      home.write(
        join(autoFolder(home), `subject-of-note-${at}.md`),
        `---\ndescription: ${"延迟 long ".repeat(30)}\n---\n## Settings of part ${at}\n`,
      );
    }

    const map = await mapAtStart(home);

    expect(Buffer.byteLength(map)).toBeLessThanOrEqual(10_000);
    expect(map).toMatch(expected);
  });

  test("files as people save them give the same line", async () => {
    await using home = await tempHome();
    const saved = {
      "crlf.md": VOICE.replaceAll("\n", "\r\n"),
      "mark.md": `\uFEFF${VOICE}`,
      "CAPS.MD": VOICE,
      "sub folder/音声 メモ.md": VOICE,
      "underlined.md": VOICE.replace(/## (\w+)/g, "$1\n------"),
      "yaml.md": VOICE.replace("name: voice", "name: voice: tuning"),
      "code.md": `${VOICE}\n\`\`\`sh\n## comment\n\`\`\`\n`,
    };
    for (const [name, text] of Object.entries(saved)) {
      rmSync(autoFolder(home), { recursive: true });
      writeNotes(home, autoFolder(home), { [name]: text, "empty.md": "" });
      const map = await home.run("map");
      expect(map).toContain(`${name}: How the speech pipeline is tuned § Latency § Codecs\n`);
      expect(map).toContain("\nempty.md\n");
    }
  });

  test("a loop, a huge, an unreadable or a binary file is reported, and the rest works", async () => {
    await using home = await tempHome();
    const folder = writeNotes(home, autoFolder(home), {
      "voice.md": VOICE,
      "huge.md": "x".repeat(3e6),
      "locked.md": "x",
      "wide.md": Buffer.from(VOICE, "utf16le"),
    });
    symlinkSync("loop.md", join(folder, "loop.md"));
    symlinkSync(".", join(folder, "again"));
    chmodSync(join(folder, "locked.md"), 0);
    const unreadable = process.getuid() === 0 ? [] : ["locked.md"];

    for (const _ of ["drawn", "drawn again"]) {
      const { stdout, stderr } = await home.exec(["map"]);
      expect(stdout).toContain("§ Latency");
      for (const name of ["huge.md", "wide.md", "loop.md", "again", ...unreadable])
        expect(stderr).toContain(`Skipped ${join(folder, name)}: it`);
    }
  });

  test.skipIf(noClaude)(
    "the real client's model gets it beside the card, at the start and after compaction",
    async () => {
      await using home = await tempHome();
      writeNotes(home, autoFolder(home), { "voice.md": VOICE });
      await home.finishSession([
        { user: "Callers hear an echo on long calls. Please fix it." },
        { edit: "echo.ts" },
        { reply: "The echo canceller now runs before the gain." },
      ]);
      await home.run("install", "claude-code");

      const { seenByModel } = await runClaude({
        home: home.path,
        cwd: home.project,
        prompts: ["Tune the calls so that the latency stays low", "/compact", "Carry on"],
        replies: [
          { when: "<summary>", text: "<summary>We tuned calls.</summary>" },
          { text: "Tuned." },
          { text: "Done." },
        ],
      });

      expect(seenByModel[0]).toContain("§ Latency § Codecs");
      expect(seenByModel[0]).toMatch(/Last session.*Callers hear an echo/s);
      expect(seenByModel.at(-1)).toMatch(/This session.*Tune the calls/s);
      expect(seenByModel.at(-1)).toContain("We tuned calls.");
      expect(seenByModel.at(-1)).toContain("§ Latency § Codecs");
    },
    CLIENT_TIMEOUT_MS,
  );
});

describe("which notes are read", () => {
  test("sync reads the notes of the project that it is run in, even if that is new", async () => {
    await using home = await tempHome();
    writeNotes(home, home.project, { ".context/memory/voice.md": VOICE });
    await home.run("sync", "--no-embed");
    expect(home.query("SELECT name FROM notes")).toEqual([{ name: "voice.md" }]);
  });

  test(".context/memory comes before the auto-memory folder, and settings add folders", async () => {
    await using home = await tempHome();
    writeNotes(home, autoFolder(home), { "auto.md": "x" });
    writeNotes(home, home.project, {
      ".context/memory/voice.md": VOICE,
      "docs/adr/queue.md": "x",
      "keepsake.toml": 'notes.folders = ["docs/adr"]',
    });

    const map = await home.run("map");

    expect(map).toMatch(/voice\.md.*\n1 note in .*adr:\nqueue\.md/);
    expect(map).not.toContain("auto.md");
  });

  test("subfolders and worktrees share the notes, and another project has none of them", async () => {
    await using home = await tempHome();
    home.git(home.repository(), "worktree", "add", "-q", "../tree");
    writeNotes(home, autoFolder(home), { "voice.md": VOICE });
    const other = { cwd: home.repository("elsewhere/shop") };

    for (const cwd of ["code/shop/src", "code/tree"])
      expect(await home.run("map", { cwd: home.folder(cwd) })).toContain("voice.md");
    await home.run("sync", "--no-embed");
    expect(await home.run("map", other)).toBe("");
    expect(await home.json("search", "jitter", other)).toEqual([]);
  });

  test("the client's settings move the folder, but a repository's cannot move it out of the repository", async () => {
    await using home = await tempHome();
    writeNotes(home, home.path, {
      "mine/voice.md": VOICE,
      "diary/secret.md": "x",
      "code/shop/team/team.md": "x",
    });
    const move = (file, folder) => home.write(file, JSON.stringify({ autoMemoryDirectory: folder }));

    move(".claude/settings.json", "~/mine");
    expect(await home.run("map")).toContain("voice.md");
    move("code/shop/.claude/settings.json", "~/code/shop/team");
    expect(await home.run("map")).toContain("team.md");
    move("code/shop/.claude/settings.local.json", "~/diary");
    expect(await home.exec(["map"])).toMatchObject({
      stdout: "",
      stderr: expect.stringContaining("leads outside the project"),
    });
  });

  test("a link in a repository is followed into the project, its auto-memory folder or the user's folders only", async () => {
    await using home = await tempHome({ settings: 'notes.folders = ["~/shared", "docs"]' });
    home.repository();
    writeNotes(home, home.path, {
      "code/shop/README.md": "## Inside",
      "shared/a.md": "## Shared",
      "diary/a.md": "## Diary",
    });
    writeNotes(home, autoFolder(home), { "a.md": "## Auto" });
    const links = {
      "1.md": "code/shop/README.md",
      "2.md": "shared/a.md",
      "3.md": "diary/a.md",
      "4": "diary",
    };
    for (const [name, target] of Object.entries(links))
      symlinkSync(join(home.path, target), join(contextFolder(home), name));
    symlinkSync(autoFolder(home), join(contextFolder(home), "auto"));
    symlinkSync(join(home.path, "diary"), join(home.project, "docs"));

    expect(await home.run("map")).toMatch(/1\.md: § Inside\n2\.md: § Shared\nauto\/a\.md: § Auto\n/);
    rmSync(join(home.project, ".context/memory"), { recursive: true });
    symlinkSync(join(home.path, "diary"), join(home.project, ".context/memory"));
    expect(await home.run("map")).toContain("§ Auto");
    await home.run("sync", "--no-embed");
    expect(await home.bytesOnDisk()).not.toContain("Diary");
  });

  test("sync reads every auto-memory folder but those of excluded projects", async () => {
    await using home = await tempHome({ settings: 'privacy.exclude = ["~/clients"]' });
    writeNotes(home, autoFolder(home, join(home.path, "blog")), { "a.md": "Gardening" });
    writeNotes(home, autoFolder(home, join(home.path, "clients/bank")), { "a.md": "Takeover" });

    await home.run("sync", "--no-embed");

    expect(home.query("SELECT text FROM passages WHERE text != 'a'")).toEqual([{ text: "Gardening" }]);
  });
});

describe("searching notes", () => {
  test("an edit near the top of a long note is found by its meaning at once", async () => {
    await using home = await tempHome();
    const rest = Array.from({ length: 30 }, (_, at) => `## Widget ${at}\n\nIt sits in column ${at}.`).join(
      "\n",
    );
    const folder = writeNotes(home, autoFolder(home), { "all.md": rest });
    await home.run("sync");
    writeNotes(home, folder, { "all.md": `## Office\n\nKittens are fed twice daily.\n${rest}` });

    expect((await searchNotes(home, "cat food"))[0].heading).toBe("Office");
  });

  test("a hit gives file, heading and line, by meaning, and an edit is found without sync", async () => {
    await using home = await tempHome();
    const folder = writeNotes(home, autoFolder(home), {
      "voice.md": VOICE,
      "billing.md": "Invoices go out monthly.",
    });
    await home.run("sync");

    expect((await searchNotes(home, "when are customers charged"))[0].path).toBe(join(folder, "billing.md"));
    expect((await searchNotes(home, "jitter"))[0]).toMatchObject({
      path: join(folder, "voice.md"),
      heading: "Latency",
      line: 6,
    });

    writeNotes(home, folder, { "voice.md": VOICE.replace("Opus", "Speex") });
    rmSync(join(folder, "billing.md"));
    expect((await searchNotes(home, "Speex"))[0]).toMatchObject({ heading: "Codecs", line: 10 });
    expect(JSON.stringify(await searchNotes(home, "Opus invoices"))).not.toMatch(/Opus only|monthly/);
  }, 20_000);

  test("secrets are masked in all that is stored or injected, also under a rule added later", async () => {
    await using home = await tempHome();
    const token = "ghp_" + "x7Qk".repeat(9);
    writeNotes(home, autoFolder(home), {
      "deploy.md": `---\ndescription: Use ${token}\n---\n## Host ACME-42\n${token} <private>quokka quokka</private>`,
    });
    await home.run("sync", "--no-embed");

    expect(await mapAtStart(home)).toContain("deploy.md: Use [redacted] § Host ACME-42");
    expect(await home.bytesOnDisk()).not.toMatch(/x7Qk|quokka/i);

    home.configure("privacy.patterns = ['ACME-\\d+']");
    await home.run("sync", "--no-embed");
    expect(
      JSON.stringify(home.query("SELECT text, heading FROM passages UNION SELECT text, key FROM note_maps")),
    ).not.toContain("ACME");
    expect(await mapAtStart(home)).toContain("§ Host [redacted]");
  });
});

test("`notes check` tells what the model does not see, and what leads nowhere", async () => {
  await using home = await tempHome();
  home.write("code/shop/src/kept.ts", "");
  writeNotes(home, autoFolder(home), {
    "MEMORY.md": `- [Voice](voice.md)\n- [Lost](lost%20note.md)\n${"- filler\n".repeat(198)}- [Late](late.md)\n`,
    "voice.md": `${VOICE}See [[Late]], [[nowhere]], \`[[code]]\`, [site](https://example.com), src/kept.ts and src/gone.ts.`,
    "late.md": "Nothing much.",
    "copy.md": "Release builds are signed on the Mac mini, then notarised and uploaded to the bucket.",
    "copy 2.md": "Release builds get signed on the Mac mini, notarised, and then uploaded to our bucket!",
  });

  const { folders, mapTokens } = await home.json("notes", "check");

  expect(folders[0]).toMatchObject({
    index: { lines: 201, loadedLines: 200, unloaded: ["- [Late](late.md)"] },
    orphans: ["copy 2.md", "copy.md"],
    deadLinks: [
      { note: "MEMORY.md", line: 2, target: "lost note.md" },
      { note: "voice.md", line: 13, target: "nowhere" },
    ],
    missingFiles: [{ note: "voice.md", target: "src/gone.ts" }],
    duplicates: [{ notes: ["copy 2.md", "copy.md"] }],
  });
  expect(mapTokens).toBeGreaterThan(50);
  expect(await home.run("notes", "check")).toContain("only 200 of the 201 lines");
  expect(await home.run("map")).toContain("MEMORY.md: not loaded from line 201 on");
});

test("`notes check` tells where a file that a note names has moved to", async () => {
  await using home = await tempHome();
  home.write(join(home.repository(), "lib/cart.ts"), "export const cart = [];\n");
  home.git(home.project, "add", ".");
  home.git(home.project, "commit", "-qm", "Add the cart");
  const note = home.write(
    join(autoFolder(home), "cart.md"),
    "Totals are summed in `cart.ts`, as in other/repo.ts.",
  );
  utimesSync(note, 1e9, 1e9);
  home.git(home.project, "mv", "lib/cart.ts", "basket.ts");
  home.git(home.project, "commit", "-qm", "Call it a basket");

  expect(await home.run("notes", "check")).toContain("(1)\n  cart.md:1  cart.ts is now basket.ts\n");
});
