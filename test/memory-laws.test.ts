// These call the operations directly, because a process for each of thousands of steps would take minutes.
import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import * as fc from "fast-check";

import { UserError } from "../src/base/errors";
import { LINK_TYPES } from "../src/base/memory";
import { parseMemoryFile, renderMemoryFile } from "../src/markdown/memory-file";
import { parseRecallHistory } from "../src/markdown/recall-history";
import { type App, openApp } from "../src/ops/app";
import { edit, EditInput } from "../src/ops/memories/edit";
import { exportMemories } from "../src/ops/memories/export";
import { importPath } from "../src/ops/memories/import";
import { link, unlink } from "../src/ops/memories/link";
import { archive, pin, rate } from "../src/ops/memories/mark";
import { memorize } from "../src/ops/memories/memorize";
import { merge } from "../src/ops/memories/merge";
import { renameTag } from "../src/ops/memories/rename-tag";
import { cleanText } from "../src/ops/memories/text";
import { undo } from "../src/ops/memories/undo";
import { createRedactor } from "../src/redact/redact";
import { memoriesOf, memoryOwners } from "../src/store/memories";
import { type Home, tempHome } from "./support/home";

const name = fc.constantFrom("C++", "c++", "C#", "日本語", "a: b");
const tag = fc.constantFrom("ops", "OPS", "null", "1.10");
const awkward = fc.string({
  unit: fc.oneof(
    fc.string({ unit: "binary", maxLength: 1 }),
    fc.constantFrom("---", "\n", "\r\n", " ", ": ", "#", '"', "\\", "no", "1e3"),
  ),
});
const content = awkward.map((text) => `${text}.`);

const step = <Input>(input: fc.Arbitrary<Input>, run: (app: App, input: Input) => unknown) =>
  input.map((value) => ({
    run: (app: App) => run(app, value),
    toString: () => `${run.name} ${fc.stringify(value)}`,
  }));
const storing = step(
  fc.record({
    mnemonic: name,
    content,
    tags: fc.array(tag, { maxLength: 2 }),
    global: fc.constantFrom(false, false, true),
  }),
  memorize,
);
const anyStep = fc.oneof(
  storing,
  step(
    fc
      .record(
        {
          mnemonic: name,
          content,
          new_mnemonic: name,
          add_mnemonics: fc.tuple(name),
          remove_tags: fc.tuple(tag),
          global: fc.boolean(),
        },
        { requiredKeys: ["mnemonic"] },
      )
      .map((input) => EditInput.parse(input)),
    edit,
  ),
  step(fc.record({ source: name, target: name, link_type: fc.constantFrom(...LINK_TYPES) }), link),
  step(fc.record({ source: name, target: name }), unlink),
  step(fc.record({ keep: name, discard: name }), merge),
  step(fc.record({ mnemonics: fc.array(name, { minLength: 1, maxLength: 2 }), useful: fc.boolean() }), rate),
  step(fc.record({ mnemonic: name, pinned: fc.boolean() }), pin),
  step(fc.record({ mnemonic: name, restore: fc.boolean() }), archive),
  step(fc.record({ old_tag: tag, new_tag: tag }), renameTag),
);

function openStore(home: Home) {
  const { KEEPSAKE_HOME } = process.env;
  process.env.KEEPSAKE_HOME = home.folder(crypto.randomUUID());
  const app = openApp({ cwd: home.project, workerWaitMs: 0 });
  if (KEEPSAKE_HOME === undefined) delete process.env.KEEPSAKE_HOME;
  else process.env.KEEPSAKE_HOME = KEEPSAKE_HOME;
  return app;
}

function stateOf(app: App) {
  return {
    memories: memoriesOf(app.db, memoryOwners(app.db), ["active", "archived", "merged"]),
    names: app.db.query("SELECT * FROM memory_names").all(),
    tags: app.db.query("SELECT * FROM memory_tags").all(),
    passages: app.db.query("SELECT shelf, source_id, text FROM passages ORDER BY 1, 2, 3").all(),
  };
}

function exported(app: App, directory: string) {
  exportMemories(app, { directory, tags: [] });
  return readdirSync(directory)
    .sort()
    .map((file) => [file, readFileSync(join(directory, file), "utf8")]);
}

/** Whether the step changed anything. A refusal is fine; any other error is not. */
async function attempt(app: App, { run }: { run(app: App): unknown }) {
  try {
    return Boolean(((await run(app)) as { change?: string }).change);
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

test("undo retraces any sequence of operations, and export then import changes nothing", async () => {
  await using home = await tempHome();
  const steps = fc.tuple(
    fc.array(storing, { minLength: 4, maxLength: 6 }),
    fc.array(anyStep, { minLength: 5, maxLength: 25 }),
  );
  const law = fc.asyncProperty(steps, async (sequence) => {
    using app = openStore(home);
    const states = [];
    for (const each of sequence.flat()) {
      const before = stateOf(app);
      if (await attempt(app, each)) states.push(before);
      else expect(stateOf(app)).toEqual(before);
    }

    const end = stateOf(app);
    const directory = home.folder(crypto.randomUUID());
    const files = exported(app, directory);
    expect((await importPath(app, { directory, dry_run: false })).change).toBeUndefined();
    expect(stateOf(app)).toEqual(end);
    using empty = openStore(home);
    await importPath(empty, { directory, dry_run: false });
    expect(exported(empty, home.folder(crypto.randomUUID()))).toEqual(files);
    undo(empty);
    expect(stateOf(empty)).toEqual(states[0]!);

    for (const before of states.reverse()) {
      undo(app);
      expect(stateOf(app)).toEqual(before);
    }
  });
  await fc.assert(law, { seed: 5, numRuns: 40 });
}, 60_000);

test("any text comes back from its file as it was", () => {
  const redact = createRedactor([]);
  const typed = fc.record({
    title: awkward,
    content: awkward,
    aliases: fc.array(awkward),
    tags: fc.array(awkward),
  });
  const law = fc.property(typed, (each) => {
    const text = cleanText(redact, each);
    fc.pre(text.title !== "");
    expect(parseMemoryFile("a.md", renderMemoryFile({ ...text, links: [] }))).toMatchObject(text);
  });
  fc.assert(law, { seed: 5, numRuns: 500 });
});

test("a damaged file is read or refused, and never crashes the reader", () => {
  const pieces = [
    "---\n",
    "uuid: ",
    "mnemonic: ",
    "links:",
    "tags: ",
    "created: ",
    "- ",
    "[",
    "{a: 1}",
    "~",
    "x",
    "\n",
    "**You:** ",
    "  - `Bash: ls`",
    "## Session a — 2026-13-01 10:00\n",
    "## Session b — 2026-01-01 10:00\n",
  ];
  const law = fc.property(
    fc.string({ unit: fc.constantFrom(...pieces), maxLength: 14, size: "max" }),
    (text) => {
      for (const turn of [...parseRecallHistory(text).values()].flat()) expect(turn.atMs).toBeFinite();
      try {
        parseMemoryFile("a.md", `---\nmnemonic: a\n${text}\n---\n`);
      } catch (error) {
        expect(error).toBeInstanceOf(UserError);
      }
    },
  );
  fc.assert(law, { seed: 5, numRuns: 2000 });
});
