/** Tells a secret value from one that only stands where a secret would. */
import { MASK } from "./spans";

/** A variable, a template slot, a blank to fill in, or a value that is already hidden. */
export function isPlaceholder(value: string): boolean {
  return (
    value.length < 2 ||
    value.startsWith(MASK.slice(0, -1)) ||
    /^(?:\$[{(]|\$(?:[A-Z_][A-Z\d_]*|[a-z_:]+)$|[#%]?\{|<[\w .|/-]+>?$|%\(?\w+[%)]s?$|\[[a-z _-]*\]?$)/.test(
      value,
    ) ||
    /^(?:[*x.•…_-]+|true|false|null|nil|none|undefined|your[ _-][a-z _-]+)$|(?:\.\.\.|…|\*\*\*)$/i.test(value)
  );
}

/** Made by a machine rather than of words: it mixes digits or capitals in among its letters. */
export function looksRandom(value: string): boolean {
  const digitRuns = value.match(/\d[A-Za-z]|[A-Za-z]\d/g)?.length ?? 0;
  const brokenWords = value.match(/[a-z][A-Z]{2}|[A-Z][a-z][A-Z]/g)?.length ?? 0;
  return (
    digitRuns + brokenWords >= 3 || (digitRuns > 0 && /[A-Za-z\d]{12}/.test(value) && /\d{3}/.test(value))
  );
}

/** A call, a property, a reference or a type. */
export function isCode(value: string): boolean {
  if (/^[\w.-]{32,}$/.test(value) && /[A-Za-z\d]{20}/.test(value) && /\d/.test(value) && looksRandom(value))
    return false;
  return (
    /^[&*!(@]*[A-Za-z_$][\w$]*(?:[([<]|::|->|[?!]?\.[A-Za-z_])|^[([/]|^[&*][A-Za-z_[]+\d*$/.test(value) ||
    /^(?:(?:secret)?str(?:ing)?|text|bytes|bool(?:ean)?|number|u?int\w*|[ui]\d+|base64|sha\d+|any|unknown|await|new|required|optional|inherit)$/i.test(
      value,
    )
  );
}
