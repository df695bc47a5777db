/** Every setting: its default, what it accepts, and what a repository's file may do with it. */

export interface Settings {
  database: string;
  worker: boolean;
  resume: "auto" | "full" | "ask" | "off";
  "brief.max_chars": number;
  "brief.auto_save": boolean;
  "privacy.capture": boolean;
  "privacy.patterns": string[];
  "privacy.exclude": string[];
  "privacy.model_sees_all_projects": boolean;
  /** A relative folder is taken from the project's worktree. */
  "notes.folders": string[];
  "notes.map_chars": number;
  "memorize.tags": string[];
  "memorize.global": boolean;
  "recall.tags": string[];
  "recall.min_score": number;
  /** 0 for no cut. */
  "recall.body_max_chars": number;
  "export.tags": string[];
  "team.folder": string;
  "inject.map": boolean;
  "inject.pinned": boolean;
  "inject.prompt": boolean;
  "inject.continuation": boolean;
  "inject.errors": boolean;
  "inject.files": boolean;
  "inject.suggestions": boolean;
  "inject.budget_tokens": number;
}

export type SettingKey = keyof Settings;

export interface KeyRule<Value = unknown> {
  fallback: Value;
  expected: string;
  accepts(value: unknown): boolean;
  /** What a repository's file may do: set it, name folders inside itself, or only switch it off. */
  repository?: "set" | "inside" | "off";
}

type Access = KeyRule["repository"];

function flag(fallback: boolean, repository?: Access): KeyRule<boolean> {
  return { fallback, repository, expected: "true or false", accepts: (value) => typeof value === "boolean" };
}

function text(fallback: string, repository?: Access): KeyRule<string> {
  return { fallback, repository, expected: "text in quotes", accepts: (value) => typeof value === "string" };
}

function list(repository?: Access): KeyRule<string[]> {
  return {
    fallback: [],
    repository,
    expected: 'a list such as ["one", "two"]',
    accepts: (value) => Array.isArray(value) && value.every((item) => typeof item === "string"),
  };
}

function size(fallback: number, least: number, most: number): KeyRule<number> {
  return {
    fallback,
    repository: "set",
    expected: `a number from ${least} to ${most}`,
    accepts: (value) => typeof value === "number" && value >= least && value <= most,
  };
}

export const KEY_RULES: { [Key in SettingKey]: KeyRule<Settings[Key]> } = {
  database: text(""),
  worker: flag(true),
  resume: {
    fallback: "auto",
    expected: '"auto", "full", "ask" or "off"',
    accepts: (value) => ["auto", "full", "ask", "off"].includes(value as string),
  },
  "brief.max_chars": size(6000, 1000, 6000),
  "brief.auto_save": flag(false),
  "privacy.capture": flag(true, "off"),
  "privacy.patterns": list("set"),
  "privacy.exclude": list(),
  "privacy.model_sees_all_projects": flag(false, "off"),
  "notes.folders": list("inside"),
  // With its instruction and the fence, the map stays under every agent's cap of 10,000.
  "notes.map_chars": size(9300, 500, 9300),
  "memorize.tags": list("set"),
  "memorize.global": flag(false, "off"),
  "recall.tags": list("set"),
  "recall.min_score": size(0, -10, 10),
  "recall.body_max_chars": size(0, 0, 1_000_000),
  "export.tags": list("set"),
  "team.folder": text(".keepsake-team", "inside"),
  "inject.map": flag(true),
  "inject.pinned": flag(true),
  "inject.prompt": flag(true),
  "inject.continuation": flag(true),
  "inject.errors": flag(true),
  "inject.files": flag(true),
  "inject.suggestions": flag(true),
  "inject.budget_tokens": size(10_000, 0, 50_000),
};
