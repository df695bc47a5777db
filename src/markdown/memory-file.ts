/** A memory as a Markdown file: trivia's format, with more fields for what trivia leaves out. */
import { UserError } from "../base/errors";
import { type Author, AUTHORS, type Link, LINK_TYPES, type LinkType } from "../base/memory";
import { splitFrontMatter } from "./front-matter";

/** What a memory is to anyone who has it. */
export interface SharedFields {
  id?: string;
  title: string;
  content: string;
  aliases: string[];
  tags: string[];
  links: (Omit<Link, "atMs"> & { atMs?: number })[];
}

/** What is one user's own. A field that is absent is not written. */
export interface PersonalFields {
  scope?: "global" | "project";
  author?: Author;
  createdAtMs?: number;
  updatedAtMs?: number;
  pinned?: boolean;
  archived?: boolean;
  usefulCount?: number;
  notUsefulCount?: number;
  recallCount?: number;
  recalledAtMs?: number;
}

export type MemoryFile = SharedFields & PersonalFields;

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** The same memory always gives the same bytes. */
export function renderMemoryFile(file: MemoryFile): string {
  const field = (key: string, value: unknown): string[] => (value ? [`${key}: ${value}`] : []);
  const list = (key: string, items: string[]): string[] => (items.length > 0 ? [`${key}:`, ...items] : []);
  const items = (names: string[]): string[] => names.map((name) => `- ${scalar(name)}`);
  const date = (key: string, atMs?: number): string[] => field(key, atMs && new Date(atMs).toISOString());
  const links = file.links.flatMap((link) => [
    `- target: ${link.targetId}`,
    `  type: ${link.type}`,
    ...date("  created", link.atMs),
  ]);
  const lines = [
    field("uuid", file.id),
    field("mnemonic", scalar(file.title)),
    list("mnemonics", items(file.aliases)),
    list("tags", items(file.tags)),
    list("links", links),
    field("scope", file.scope),
    field("author", file.author),
    date("created", file.createdAtMs),
    date("updated", file.updatedAtMs),
    field("pinned", file.pinned),
    field("archived", file.archived),
    field("useful_count", file.usefulCount),
    field("not_useful_count", file.notUsefulCount),
    field("recall_count", file.recallCount),
    date("last_recalled", file.recalledAtMs),
  ];
  return `---\n${lines.flat().join("\n")}\n---\n\n${file.content}\n`;
}

/** Plain Markdown is a memory too, titled by its first heading or its file's name. */
export function parseMemoryFile(fileName: string, saved: string): MemoryFile {
  const { status, fields: typed, body } = splitFrontMatter(saved);
  const fields = Object.fromEntries(
    Object.entries(typed).map(([key, value]) => [key.toLowerCase(), value ?? undefined]),
  );
  if (status === "none" && /^\s*---\s+(uuid|mnemonic):/.test(body))
    throw broken("its front matter has no closing `---`");
  if (status === "invalid" && ("uuid" in fields || "mnemonic" in fields))
    throw broken("its front matter is not valid YAML");
  if (fields.uuid !== undefined && fields.mnemonic === undefined)
    throw broken("it has a `uuid` but no `mnemonic`");

  const named = textOf(fields, "mnemonic");
  const common = { aliases: namesOf(fields, "mnemonics"), tags: namesOf(fields, "tags") };
  if (named === undefined) return { ...common, ...plainText(fileName, fields, body), links: [] };
  const scope = oneOf(fields, "scope", ["global", "project"] as const);
  // Only our own files have a scope, and in those a missing flag means that it is off.
  const flag = (key: string): boolean | undefined => oneOf(fields, key, [true, false]) ?? (scope && false);
  return {
    ...common,
    id: fields.uuid === undefined ? undefined : uuidOf(fields, "uuid"),
    title: named,
    content: body.replace(/^\n/, "").replace(/\n$/, ""),
    links: [fields.links ?? []].flat().map(linkOf),
    scope,
    author: oneOf(fields, "author", AUTHORS),
    createdAtMs: dateOf(fields, "created"),
    updatedAtMs: dateOf(fields, "updated"),
    pinned: flag("pinned"),
    archived: flag("archived"),
    usefulCount: countOf(fields, "useful_count"),
    notUsefulCount: countOf(fields, "not_useful_count"),
    recallCount: countOf(fields, "recall_count"),
    recalledAtMs: dateOf(fields, "last_recalled"),
  };
}

type Fields = Record<string, unknown>;

function plainText(fileName: string, fields: Fields, body: string): { title: string; content: string } {
  const [line = "", heading] = /^\s*# +(\S.*)/.exec(body) ?? [];
  const stem = fileName.replace(/\.\w+$/, "");
  const titled = textOf(fields, "title");
  const rest = titled === undefined ? body.slice(line.length) : body;
  const description = typeof fields.description === "string" ? `${fields.description}\n\n` : "";
  return { title: titled ?? heading ?? stem, content: description + rest.replace(/^\n+/, "") };
}

/** Quoted unless YAML is sure to read it back as the same text. */
function scalar(text: string): string {
  const isPlain =
    /^\p{L}[\p{L}\p{N} _./()+-]*$/u.test(text) &&
    !/^(true|false|null|yes|no|on|off|y|n|e[-+]?\d+)$/i.test(text);
  return isPlain
    ? text
    : JSON.stringify(text).replace(/[\ufffe\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16)}`);
}

function textOf(fields: Fields, key: string): string | undefined {
  const value = fields[key];
  if (typeof value === "object") throw broken(`\`${key}\` is not text`);
  return value === undefined ? undefined : String(value);
}

/** People also write a list as `one, two`. */
function namesOf(fields: Fields, key: string): string[] {
  const value = fields[key] ?? [];
  const names = typeof value === "string" && key === "tags" ? value.split(",") : [value].flat();
  return names.filter((name) => name !== null).map((name) => textOf({ [key]: name }, key)!);
}

function uuidOf(fields: Fields, key: string): string {
  const id = String(fields[key]).trim();
  if (!UUID.test(id)) throw broken(`\`${key}\` is not a UUID`);
  return id.toLowerCase();
}

function linkOf(entry: unknown): SharedFields["links"][number] {
  const fields = Object(entry) as Fields;
  const type: LinkType = oneOf(fields, "type", LINK_TYPES) ?? "related";
  return { targetId: uuidOf(fields, "target"), type, atMs: dateOf(fields, "created") };
}

function oneOf<Value>(fields: Fields, key: string, allowed: readonly Value[]): Value | undefined {
  if (fields[key] === undefined) return undefined;
  const value = allowed.find((each) => String(each) === textOf(fields, key)!.toLowerCase());
  if (value === undefined) throw broken(`\`${key}\` is not one of ${allowed.join(", ")}`);
  return value;
}

function countOf(fields: Fields, key: string): number | undefined {
  const text = textOf(fields, key);
  if (text !== undefined && !/^\d{1,9}$/.test(text)) throw broken(`\`${key}\` is not a whole number`);
  return text === undefined ? undefined : Number(text);
}

/** A time without a zone is UTC, so that a file means the same on every machine. */
function dateOf(fields: Fields, key: string): number | undefined {
  const text = textOf(fields, key);
  if (text === undefined) return undefined;
  const [, day, time = "00:00", zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i.exec(text) ?? [];
  const atMs = Date.parse(`${day}T${time}${zone.toUpperCase()}`);
  if (!day || Number.isNaN(atMs)) throw broken(`\`${key}\` is not a date such as 2026-03-09T14:05:00Z`);
  return atMs;
}

function broken(cause: string): UserError {
  return new UserError(cause, { remedy: "Correct the file, or move it out of the folder." });
}
