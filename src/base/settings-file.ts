/** The one validator of settings files, for hooks and commands alike. */
import { statSync } from "node:fs";
import { basename, dirname, isAbsolute, resolve } from "node:path";

import { errorMessage, UserError } from "./errors";
import { isInside, readTextIfPresent } from "./files";
import { LIMITS, sizeName } from "./limits";
import { nearestName } from "./nearest";
import { KEY_RULES, type KeyRule, type SettingKey, type Settings } from "./setting-keys";
import { parseToml } from "./toml";

type Author = "user" | "repository";

/** In `trivia.toml` these name trivia's own database and login server. */
const TRIVIA_ONLY_KEYS = ["database", "external_url"];

/** Gives the sound values, and adds a line to `problems` for each of the others. */
export function readSettingsFile(path: string, author: Author, problems: string[]): Partial<Settings> {
  const values: Record<string, unknown> = {};
  for (const [key, value] of flatten(readToml(path))) {
    if (basename(path) === "trivia.toml" && TRIVIA_ONLY_KEYS.includes(key)) continue;
    const meant = Object.hasOwn(KEY_RULES, key) ? (key as SettingKey) : nearestKey(key);
    const mistake = meant === key ? checkValue(meant, value) : unknownKey(meant);
    if (mistake && (meant ?? key).startsWith("privacy")) {
      throw new UserError(`${path}: \`${key}\` ${mistake}`, {
        remedy: "Correct it. Until then nothing is stored, because the mistake could weaken your privacy.",
      });
    }
    const problem =
      mistake ??
      (author === "repository" ? checkAccess(KEY_RULES[key as SettingKey], value, path) : undefined);
    if (problem) problems.push(`${path}: \`${key}\` ${problem}`);
    else values[key] = value;
  }
  return values;
}

function readToml(path: string): object {
  const stats = statSync(path);
  if (!stats.isFile() || stats.size > LIMITS.settingsBytes) {
    throw new UserError(`${path} is not a file of at most ${sizeName(LIMITS.settingsBytes)}.`, {
      remedy: "Move it aside to use the defaults.",
    });
  }
  const text = readTextIfPresent(path) ?? "";
  try {
    return parseToml(text);
  } catch (cause) {
    throw new UserError(`${path}: ${errorMessage(cause)}.`, {
      remedy: "Correct the file, or move it aside to use the defaults.",
      cause,
    });
  }
}

function flatten(table: object, prefix = ""): [key: string, value: unknown][] {
  return Object.entries(table).flatMap(([name, value]): [string, unknown][] =>
    value?.constructor === Object ? flatten(value, `${prefix}${name}.`) : [[prefix + name, value]],
  );
}

/** Also finds a key that is spelled right but stands in the wrong table. */
function nearestKey(key: string): SettingKey | undefined {
  const known = Object.keys(KEY_RULES) as SettingKey[];
  const lastPart = (name: string): string => name.slice(name.lastIndexOf(".") + 1);
  const whole = nearestName(key, known) as SettingKey | undefined;
  const part = nearestName(lastPart(key), known.map(lastPart));
  return whole ?? known.find((name) => lastPart(name) === part);
}

function unknownKey(meant: SettingKey | undefined): string {
  return meant ? `is not a setting. Did you mean \`${meant}\`?` : "is not a setting.";
}

function checkValue(key: SettingKey, value: unknown): string | undefined {
  if (!KEY_RULES[key].accepts(value)) return `must be ${KEY_RULES[key].expected}.`;
  if (
    key === "privacy.exclude" &&
    !(value as string[]).every((path) => isAbsolute(path) || path[0] === "~")
  ) {
    return "must list folders by their full path, or from `~`.";
  }
  return key === "privacy.patterns" ? (value as string[]).map(checkPattern).find(Boolean) : undefined;
}

/** Masking cannot be undone, so a pattern that would take ordinary words is refused. */
function checkPattern(source: string, index: number): string | undefined {
  try {
    const found = new RegExp(source.replace(/^\(\?i\)/, "")).exec("Run it again, and then tell me why.")?.[0];
    return found ? `has an item (number ${index + 1}) that would mask ordinary words.` : undefined;
  } catch {
    return `has an item (number ${index + 1}) that is not a regular expression.`;
  }
}

function checkAccess(rule: KeyRule, value: unknown, path: string): string | undefined {
  if (rule.repository === "set" || (rule.repository === "off" && value === false)) return undefined;
  if (rule.repository !== "inside")
    return "is ignored here; only your own ~/.keepsake/keepsake.toml can set it.";
  const staysInside = (folder: string): boolean => isInside(dirname(path), resolve(dirname(path), folder));
  return [value as string | string[]].flat().every(staysInside)
    ? undefined
    : "is ignored, because a repository may name only folders inside itself.";
}
