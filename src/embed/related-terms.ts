import { readFileSync } from "node:fs";
import { join } from "node:path";

import { embeddedPath } from "../base/unpack";
import type { Relative } from "../rank/query";
import { lookUp } from "./sorted-lines";

let table: string | undefined;

/** The English terms that the model takes to be nearest to this one, nearest first. It does not run the model. */
export function relativesOf(term: string): Relative[] {
  table ??= readFileSync(join(embeddedPath("terms"), "related.txt"), "latin1");
  return Array.from((lookUp(table, term) ?? "").matchAll(/(\w+) (\d+)/g), ([, relative, hundredths]) => ({
    term: relative!,
    cosine: Number(hundredths) / 100,
  }));
}
