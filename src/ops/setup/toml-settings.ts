/** Adds and removes whole tables in a TOML settings file, and keeps every other byte. */
import type { SettingsEdit } from "../../agents/agent";
import { parseToml } from "../../base/toml";
import { lineEnding } from "./json-text";

export type TomlEdit = Extract<SettingsEdit, { kind: "toml-table" }>;
type Table = Record<string, unknown>;

function tableAt(root: Table, path: readonly string[]): Table | undefined {
  return path.reduce<Table | undefined>((table, key) => table?.[key] as Table | undefined, root);
}

/** All of a document but one table, and the parents that held nothing else. */
function apartFrom(table: Table, [key = "", ...deeper]: readonly string[]): Table {
  const { [key]: inner, ...others } = table;
  const rest = deeper.length > 0 && inner ? apartFrom(inner as Table, deeper) : {};
  return Object.keys(rest).length > 0 ? { ...others, [key]: rest } : others;
}

/** A table's header and keys with the blank line above, and likewise each table within it. */
function withoutTable(text: string, path: readonly string[]): string {
  const name = path.map((key) => `[ \\t]*["']?${RegExp.escape(key)}["']?[ \\t]*`).join("\\.");
  const header = `^[ \\t]*\\[${name}(?:\\..*)?\\].*`;
  const keyLine = "(?:\\r?\\n[ \\t]*(?:#.*)?)*\\r?\\n[ \\t]*[^\\s#[].*";
  const rest = text.replace(new RegExp(`(?:\\r?\\n){0,2}${header}(?:${keyLine})*`, "gm"), "");
  return new RegExp(header, "y").test(text) ? rest.replace(/^\r?\n/, "") : rest;
}

function withTable(text: string, path: readonly string[], table: Table): string {
  const eol = lineEnding(text);
  const source = (
    Bun.TOML.stringify(path.reduceRight((value, key) => ({ [key]: value }), table)) ?? ""
  ).trim();
  if (text === "") return source + eol;
  const body = text.replace(/\r?\n$/, "");
  return body + eol + eol + source.replaceAll("\n", eol) + text.slice(body.length);
}

function setTable(text: string, path: readonly string[], value: Table | undefined): string {
  const before = parseToml(text);
  const current = tableAt(before, path);
  const table = value && { ...current, ...value };
  if (Bun.deepEquals(current, table)) return text;

  const cleared = withoutTable(text, path);
  const result = table ? withTable(cleared, path, table) : cleared;
  try {
    const after = parseToml(result);
    const isRight = Bun.deepEquals(tableAt(after, path), table);
    if (isRight && Bun.deepEquals(apartFrom(after, path), apartFrom(before, path))) return result;
  } catch {
    // An inline table cannot be extended by a header, which is reported below.
  }
  throw new SyntaxError(`[${path.join(".")}] cannot be a table of its own there`);
}

export function reconcileToml(text: string, known: readonly TomlEdit[], wanted: readonly TomlEdit[]): string {
  const stale = known.filter((edit) => !wanted.some(({ at }) => Bun.deepEquals(at, edit.at)));
  const cleared = stale.reduce((rest, { at }) => setTable(rest, at, undefined), text);
  return wanted.reduce((result, { at, value }) => setTable(result, at, value), cleared);
}
