import { describe, expect, test } from "bun:test";

import * as fc from "fast-check";

import { splitFrontMatter } from "../src/markdown/front-matter";
import { gistsOf } from "../src/markdown/gist";
import { linksOf } from "../src/markdown/links";
import { drawMap } from "../src/markdown/map";
import { namedFiles } from "../src/markdown/named-files";
import { parseNote } from "../src/markdown/note";
import { searchableTexts } from "../src/markdown/searchable";
import { splitSections } from "../src/markdown/sections";
import { createRedactor } from "../src/redact/redact";

const redact = createRedactor([]);

const PIECES = [
  "---",
  "===",
  "# ",
  "## ",
  "```",
  "~~~",
  "<!--",
  "-->",
  "[[",
  "]]",
  "](",
  ")",
  "name: ",
  "description: ",
];
const markdown = fc
  .array(
    fc.oneof(
      fc.constantFrom(
        ...PIECES,
        "\n",
        "\n",
        "\n",
        "a.md",
        "%E0",
        "`",
        "<private>",
        "</private>",
        "延迟",
        "😀",
        " word ",
      ),
      fc.string({ maxLength: 5 }),
    ),
    { maxLength: 60, size: "max" },
  )
  .map((pieces) => pieces.join(""));

function readFully(text) {
  const note = parseNote("note.md", text, redact);
  return {
    note,
    links: linksOf(note),
    files: namedFiles(note),
    texts: searchableTexts(note, redact),
    gists: gistsOf([note], new Map()),
  };
}

describe("front matter", () => {
  test.each([
    ["---\nname: a\n---\nText", { status: "valid", fields: { name: "a" }, body: "Text", bodyLine: 4 }],
    [
      "\uFEFF---\r\nname: a\r\n---\r\nText\r\n",
      { status: "valid", fields: { name: "a" }, body: "Text\n", bodyLine: 4 },
    ],
    ["---\n---", { status: "valid", fields: {}, body: "" }],
    [
      "---\nname: Use bun: not npm\ntags: [a, b]\n---\n",
      { status: "invalid", fields: { name: "Use bun: not npm", tags: ["a", "b"] } },
    ],
    ["---\nname: a\nText", { status: "none", body: "---\nname: a\nText", bodyLine: 1 }],
    ["---\nOnly prose\n---\nText", { status: "none", bodyLine: 1 }],
  ])("%j is read", (text, expected) => {
    expect(splitFrontMatter(text)).toMatchObject(expected);
  });

  test("a # in a description is not the start of a comment", () => {
    const note = parseNote("a.md", "---\ndescription: Fixed in #12 by a retry\n---\n", redact);
    expect(note.description).toBe("Fixed in #12 by a retry");
  });
});

describe("sections", () => {
  test.each([
    ["## One ##\ntext\n### **Two** [b](c)", ["One", "Two b"]],
    ["Title\n=====\n\nPart\n----\ntext", ["Title", "Part"]],
    ["```sh\n## no\n```\n~~~~\n~~~\n## no\n~~~~\n## yes", ["yes"]],
    ["    ## no\n#12 is no heading\n<!--\n## no\n-->\n- item\n---", []],
    ["```code``` in a line\n## yes", ["yes"]],
  ])("the headings of %j are %j", (text, headings) => {
    expect(splitSections(text).flatMap((section) => section.heading ?? [])).toEqual(headings);
  });

  test("a section keeps its line in the file after a private part is dropped", () => {
    const { texts } = readFully("## A\n<private>\n## B\nhidden\n</private>\n\n## C\nshown");
    expect(texts.at(-1)).toMatchObject({ heading: "C", line: 7 });
    expect(JSON.stringify(texts)).not.toContain("hidden");
  });
});

test("any text can be read, and reads the same with CRLF and a byte-order mark", () => {
  fc.assert(
    fc.property(markdown, (text) => {
      expect(readFully(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(readFully(text));
    }),
    { seed: 1, numRuns: 500 },
  );
});

// Quadratic work on these would outlast the test runner's patience many times over.
test.each(["[[", "](", "[", " ", "\n", "`", "a", "a.", "# ", "-", "## a\n", "a.md ", '](a "'])(
  "a flood of %j is read",
  (unit) => {
    const flood = unit.repeat(200_000 / unit.length);
    for (const text of [`${flood}x`, `## x${flood}x`, `---\nname: x${flood}x\n---\n`]) {
      expect(readFully(text).note.name).toBe("note.md");
    }
  },
);

test("a map never passes its budget, and accounts for every note", () => {
  fc.assert(
    fc.property(
      fc.array(markdown, { minLength: 1, maxLength: 60, size: "max" }),
      fc.integer({ min: 100, max: 2000 }),
      (texts, budget) => {
        const notes = texts.map((text, at) => parseNote(`笔记-${at}.md`, text, redact));
        const entries = gistsOf(notes, new Map()).map((gist, at) => ({
          folder: "F",
          name: notes[at].name,
          gist,
          priority: at,
        }));
        const map = drawMap(entries, budget, (count) => `+${count}`);
        const [, ...lines] = map.split("\n");
        const leftOut = lines.at(-1).startsWith("+") ? Number(lines.pop()) : 0;
        expect(Buffer.byteLength(map)).toBeLessThanOrEqual(budget);
        expect(map.isWellFormed()).toBe(true);
        expect(lines.length + leftOut).toBe(notes.length);
      },
    ),
    { seed: 1, numRuns: 100 },
  );
});

test("everyday words are no key terms, however often a note uses them", () => {
  const body = "It goes to `nginx`, and really goes reliably. Something reliably makes something goes.";
  const notes = [parseNote("a.md", body, redact), parseNote("b.md", "Other.", redact)];
  expect(gistsOf(notes, new Map())[0]!.keywords).toEqual(["nginx"]);
});
