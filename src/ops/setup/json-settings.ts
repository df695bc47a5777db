/** Brings a JSON settings file from the edits that it had to the edits that it should have. */
import { getNodeValue, type Node } from "jsonc-parser";

import type { SettingsEdit } from "../../agents/agent";
import { isOurHook } from "./hook-command";
import { append, nodeAt, parseJsonTree, remove, replaceSource, replaceValue, sourceOf } from "./json-text";

export type JsonEdit = Extract<SettingsEdit, { kind: "json-value" | "json-item" }>;

/** The source of each empty container that was filled and each plain value that was replaced, by path. */
export type Displaced = Record<string, string>;

const pathKey = (path: readonly string[]): string => JSON.stringify(path);
const holds = (node: Node, value: unknown): boolean => Bun.deepEquals(getNodeValue(node), value);
const isContainer = (node: Node): boolean => node.type === "object" || node.type === "array";
const find = (text: string, path: readonly string[]): Node | undefined => nodeAt(parseJsonTree(text), path);

/** What the user has added to our entry, such as an `env`, stays. */
function merged(node: Node, value: unknown): unknown {
  const isRecord = typeof value === "object" && value !== null && !Array.isArray(value);
  return node.type === "object" && isRecord ? { ...getNodeValue(node), ...value } : value;
}

function add(text: string, edit: JsonEdit, displaced: Displaced): string {
  const root = parseJsonTree(text);
  let depth = edit.at.length;
  while (!nodeAt(root, edit.at.slice(0, depth))) depth--;
  const path = edit.at.slice(0, depth);
  const node = nodeAt(root, path) ?? root;
  const [key, ...deeperKeys] = edit.at.slice(depth);
  const displace = (): string => (displaced[pathKey(path)] ??= sourceOf(text, node));

  if (key === undefined && edit.kind === "json-value") {
    const value = merged(node, edit.value);
    if (holds(node, value)) return text;
    if (!isContainer(node)) displace();
    return replaceValue(text, node, value);
  }

  const expected = key === undefined ? "array" : "object";
  if (node.type !== expected) throw new SyntaxError(`${path.join(".")} is not an ${expected}`);
  if (key === undefined && node.children?.some((item) => holds(item, edit.value))) return text;
  if (node.children?.length === 0) displace();
  if (key === undefined) return append(text, node, edit.value);
  const leaf = edit.kind === "json-item" ? [edit.value] : edit.value;
  const nested = deeperKeys.reduceRight((value, name) => ({ [name]: value }), leaf);
  return append(text, node, nested, key);
}

/** Our hook within an item, or the whole item when it holds no hook of the user's. */
function ourPart(item: Node): Node | undefined {
  if (isOurHook(getNodeValue(item))) return item;
  const handlers = nodeAt(item, ["hooks"])?.children ?? [];
  const ours = handlers.filter((handler) => isOurHook(getNodeValue(handler)));
  return ours.length > 0 && ours.length === handlers.length ? item : ours[0];
}

function findUnwanted(node: Node, edit: JsonEdit, wantedHere: readonly JsonEdit[]): Node | undefined {
  if (edit.kind === "json-value") return wantedHere.length === 0 ? node : undefined;
  if (node.type !== "array") return undefined;
  const unseen = new Set(wantedHere);
  for (const item of node.children ?? []) {
    const wanted = [...unseen].find(({ value }) => holds(item, value));
    if (wanted) unseen.delete(wanted);
    else if (ourPart(item)) return ourPart(item);
    else if (holds(item, edit.value) && !wantedHere.includes(edit)) return item;
  }
  return undefined;
}

/** Drops the containers along a path that were made for our entries, and gives the others their old form. */
function prune(text: string, path: readonly string[], displaced: Displaced): string {
  const node = find(text, path);
  if (!node || node.children?.length !== 0) return text;
  const source = sourceOf(text, node).replace(/\s/g, "");
  const original = displaced[pathKey(path)];
  if (original?.replace(/\s/g, "") === source) return replaceSource(text, node, original);
  const holdsComment = source.length > 2;
  if (holdsComment) return text;
  return path.length === 0
    ? replaceSource(text, node, source)
    : prune(remove(text, node), path.slice(0, -1), displaced);
}

function clear(text: string, edit: JsonEdit, wanted: readonly JsonEdit[], displaced: Displaced): string {
  const wantedHere = wanted.filter(({ at }) => pathKey(at) === pathKey(edit.at));
  const node = find(text, edit.at);
  const unwanted = node && findUnwanted(node, edit, wantedHere);
  if (!unwanted) return text;
  if (edit.kind === "json-value") {
    const original = displaced[pathKey(edit.at)];
    if (original !== undefined) return replaceSource(text, unwanted, original);
    return prune(remove(text, unwanted), edit.at.slice(0, -1), displaced);
  }
  return clear(prune(remove(text, unwanted), edit.at, displaced), edit, wanted, displaced);
}

/**
 * Adds what is `wanted`, noting in `displaced` what that covers, and removes all else of ours from the
 * places that `known` names. An entry that is already right stays where it is, because Codex
 * trusts a hook by its position.
 */
export function reconcileJson(
  text: string,
  known: readonly JsonEdit[],
  wanted: readonly JsonEdit[],
  displaced: Displaced,
): string {
  parseJsonTree(text);
  const added = wanted.reduce((result, edit) => add(result, edit, displaced), text);
  const stale = known.filter(
    (edit) => !wanted.some((other) => Bun.deepEquals([other.at, other.value], [edit.at, edit.value])),
  );
  const result = [...stale, ...wanted].reduce((rest, edit) => clear(rest, edit, wanted, displaced), added);
  parseJsonTree(result);
  return result;
}
