import { version } from "../../package.json";

declare const KEEPSAKE_BUILD: string | undefined;

export const VERSION: string = version;

/** Differs between any two binaries that were built from different source, whatever their version. */
export const BUILD: string = typeof KEEPSAKE_BUILD === "string" ? KEEPSAKE_BUILD : "source";
