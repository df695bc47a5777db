import { describe, expect, test } from "bun:test";

import * as fc from "fast-check";
import { parse } from "jsonc-parser";

import { setup } from "../src/agents/claude-code/setup";
import { reconcileJson } from "../src/ops/setup/json-settings";
import { reconcileToml } from "../src/ops/setup/toml-settings";

const seeded = { seed: 1, numRuns: 150 };
const editsFor = (binary) => setup.edits("/config", binary).filter(({ kind }) => kind.startsWith("json"));
const edits = editsFor("/opt/bin/keepsake");

describe("JSON settings", () => {
  const theirHook = { hooks: [{ type: "command", command: "say done // now" }] };
  const settings = fc.record(
    {
      model: fc.string(),
      hooks: fc.dictionary(fc.constantFrom("Stop", "SessionStart", "Setup"), fc.subarray([theirHook])),
      permissions: fc.record(
        { allow: fc.subarray(["Read", "WebFetch(https://a.test)"]) },
        { requiredKeys: [] },
      ),
      mcpServers: fc.constantFrom({}, { other: { command: "x" } }),
    },
    { requiredKeys: [] },
  );
  const trivia = fc.constantFrom("", "", " ", "\n", "\n\t", "\r\n  ", " // a, b\n", "/* ] */", "\n\n");
  /** The settings with any spacing and comments between their tokens, and some trailing commas. */
  const texts = fc
    .tuple(settings, fc.array(trivia, { minLength: 23, maxLength: 23 }), fc.boolean())
    .map(([value, gaps, trailingCommas]) =>
      JSON.stringify(value)
        .match(/"(?:[^"\\]|\\.)*"|./g)
        .flatMap((token, index, all) =>
          trailingCommas && /^[\]}]$/.test(token) && !/^[[{]$/.test(all[index - 1]) ? [",", token] : [token],
        )
        .map((token, index) => token + gaps[index % gaps.length])
        .join(""),
    );

  test("adding and then removing our entries gives the same bytes, however the file is laid out", () => {
    fc.assert(
      fc.property(texts, (text) => {
        const displaced = {};
        const installed = reconcileJson(text, [], edits, displaced);
        expect(parse(installed).mcpServers.keepsake.command).toBe("/opt/bin/keepsake");
        expect(reconcileJson(installed, edits, edits, displaced)).toBe(installed);
        expect(reconcileJson(installed, edits, [], displaced)).toBe(text);
      }),
      seeded,
    );
  });

  test("a moved binary replaces its entries, with no record of the earlier ones", () => {
    const moved = editsFor("/new place/keepsake");
    fc.assert(
      fc.property(texts, (text) => {
        const result = reconcileJson(reconcileJson(text, [], edits, {}), [], moved, {});
        expect(parse(result)).toEqual(parse(reconcileJson(text, [], moved, {})));
      }),
      { ...seeded, numRuns: 50 },
    );
  });

  test("any text is either edited into valid settings or refused", () => {
    const damaged = fc.tuple(texts, fc.nat(), fc.constantFrom("", '"', "}", "[", ",", "null", "/*"));
    fc.assert(
      fc.property(damaged, ([text, at, junk]) => {
        const cut = at % text.length;
        let result;
        try {
          result = reconcileJson(text.slice(0, cut) + junk + text.slice(cut + 1), [], edits, {});
        } catch (error) {
          return void expect(error).toBeInstanceOf(SyntaxError);
        }
        expect(parse(result).permissions.allow).toContain("mcp__keepsake__search");
      }),
      seeded,
    );
  });

  test("a hook that the user put into our group stays", () => {
    const installed = parse(reconcileJson("{}", [], edits, {}));
    installed.hooks.Stop[0].hooks.push(...theirHook.hooks);
    expect(parse(reconcileJson(JSON.stringify(installed), edits, [], {}))).toEqual({
      hooks: { Stop: [theirHook] },
    });
  });

  test("a plain value that we replaced comes back", () => {
    const flag = [{ kind: "json-value", at: ["tools", "hooks"], value: true }];
    const displaced = {};
    const installed = reconcileJson('{"tools":{"hooks":false}}', [], flag, displaced);
    expect(installed).toBe('{"tools":{"hooks":true}}');
    expect(reconcileJson(installed, flag, [], displaced)).toBe('{"tools":{"hooks":false}}');
  });
});

describe("TOML settings", () => {
  const table = (command) => [
    { kind: "toml-table", at: ["mcp_servers", "keepsake"], value: { command, args: ["mcp"] } },
  ];

  test("adding and then removing our table gives the same bytes", () => {
    const lines = [
      'model = "x"',
      "",
      "# note",
      "[mcp_servers.other]",
      'command = "y" # why',
      "  ",
      "[[rules]]",
    ];
    fc.assert(
      fc.property(fc.subarray(lines), fc.constantFrom("\n", "\r\n"), fc.nat(2), (kept, eol, endings) => {
        const text = kept.join(eol) + eol.repeat(endings);
        const installed = reconcileToml(text, [], table("C:\\bin\\keepsake.exe"));
        expect(Bun.TOML.parse(installed).mcp_servers.keepsake.command).toBe("C:\\bin\\keepsake.exe");
        expect(reconcileToml(reconcileToml(installed, [], table("/moved")), table("/moved"), [])).toBe(text);
      }),
      seeded,
    );
  });

  test("tables within ours go with it, and what follows stays", () => {
    const installed = reconcileToml("a = 1\n", [], table("/k"));
    const grown = `${installed}\n[mcp_servers.keepsake.tools.show]\napprove = true\n\n# mine\n[tui]\nb = 2\n`;
    expect(reconcileToml(grown, table("/k"), table("/k"))).toBe(grown);
    expect(reconcileToml(grown, table("/k"), [])).toBe("a = 1\n\n# mine\n[tui]\nb = 2\n");
  });

  test("an inline table, which a header cannot extend, is refused", () => {
    expect(() => reconcileToml('mcp_servers = { other = { command = "y" } }\n', [], table("/k"))).toThrow(
      "cannot be a table of its own",
    );
  });
});
