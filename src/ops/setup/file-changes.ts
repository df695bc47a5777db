/** Works out, without writing, how an agent's files must change to hold exactly the wanted edits. */
import { dirname, parse } from "node:path";

import { stripComments } from "jsonc-parser";

import type { SettingsEdit } from "../../agents/agent";
import { UserError } from "../../base/errors";
import { linkTarget, readAgentFile } from "./agent-files";
import { type Displaced, type JsonEdit, reconcileJson } from "./json-settings";
import type { Receipt } from "./receipts";
import { reconcileToml, type TomlEdit } from "./toml-settings";

export interface FileChange {
  file: string;
  purposes: string[];
  /** `keep` is a file that holds the user's own words. */
  action: "create" | "change" | "delete" | "none" | "keep";
  text?: string;
  displaced: Displaced;
}

/** What is known of an earlier install. */
export type Earlier = Pick<Receipt, "edits" | "displaced" | "created">;

const BOM = "\uFEFF";

/** In `Displaced`, the empty object that was put into a file with no JSON in it. */
const SEED = "seed";

export function planChanges(earlier: Earlier, wanted: readonly SettingsEdit[]): FileChange[] {
  const files = new Set([...wanted, ...earlier.edits].map(({ file }) => file));
  return [...files].map((file) => {
    const known = earlier.edits.filter((edit) => edit.file === file);
    const wantedHere = wanted.filter((edit) => edit.file === file);
    const purposes = [...new Set((wantedHere.length > 0 ? wantedHere : known).map(({ purpose }) => purpose))];
    const displaced = { ...earlier.displaced[file] };
    const change = { file, purposes, displaced };
    const before = readAgentFile(file);
    if (before === undefined && wantedHere.length === 0) return { ...change, action: "none" };

    const isWholeFile = [...wantedHere, ...known].some(({ kind }) => kind === "file");
    const wasCreated = earlier.created.includes(linkTarget(file));
    // A file such as `.npmrc` may have been the user's before, even with the very same content.
    const isOurs = wasCreated || [file, dirname(file)].some((path) => parse(path).name === "keepsake");
    if (isWholeFile && !isOurs && wantedHere.length === 0) return { ...change, action: "none" };
    if (isWholeFile) return { ...change, ...replaceWhole(before, known, wantedHere) };
    const text = editSettings(file, before ?? "", known, wantedHere, displaced);
    if (text === before) return { ...change, action: "none" };
    if (text === "" && wasCreated) return { ...change, action: "delete" };
    return { ...change, action: before === undefined ? "create" : "change", text };
  });
}

function replaceWhole(
  before: string | undefined,
  known: SettingsEdit[],
  wanted: SettingsEdit[],
): Pick<FileChange, "action" | "text"> {
  const text = wanted.find((edit) => edit.kind === "file")?.content;
  if (before === text) return { action: "none" };
  if (before === undefined) return { action: "create", text };
  const isUntouched = [...known, ...wanted].some(
    (edit) => edit.kind === "file" && gist(edit.content) === gist(before),
  );
  if (!isUntouched) return { action: "keep" };
  return { action: text === undefined ? "delete" : "change", text };
}

/** A generated file without what differs between two installs: its line ends and the binary's path. */
function gist(content: string): string {
  return content
    .replaceAll("\r\n", "\n")
    .replace(/(?<=["'`(])'?[^"'`(\n]*[\\/]keepsake(?:\.exe)?'?/g, "keepsake");
}

function editSettings(
  file: string,
  before: string,
  known: SettingsEdit[],
  wanted: SettingsEdit[],
  displaced: Displaced,
): string {
  const bom = before.startsWith(BOM) ? BOM : "";
  const text = before.slice(bom.length);
  const tables = (edits: SettingsEdit[]): TomlEdit[] => edits.filter((edit) => edit.kind === "toml-table");
  try {
    const isToml = tables([...known, ...wanted]).length > 0;
    return (
      bom +
      (isToml ? reconcileToml(text, tables(known), tables(wanted)) : editJson(text, known, wanted, displaced))
    );
  } catch (cause) {
    if (!(cause instanceof SyntaxError)) throw cause;
    throw new UserError(`${file} cannot be edited: ${cause.message}.`, {
      remedy: "Correct the file, and try again. Nothing was changed.",
      cause,
    });
  }
}

function editJson(text: string, known: SettingsEdit[], wanted: SettingsEdit[], displaced: Displaced): string {
  const isJsonEdit = (edit: SettingsEdit): edit is JsonEdit =>
    edit.kind === "json-item" || edit.kind === "json-value";
  const isBlank = stripComments(text).trim() === "";
  if (isBlank) displaced[SEED] = /(?:^|\n)$/.test(text) ? "{}\n" : "\n{}\n";
  const seed = displaced[SEED];
  const result = reconcileJson(
    isBlank ? text + seed : text,
    known.filter(isJsonEdit),
    wanted.filter(isJsonEdit),
    displaced,
  );
  return seed && result.endsWith(seed) ? result.slice(0, -seed.length) : result;
}
