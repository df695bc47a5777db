/** A model reads a command's output, through a slash command or its shell. There it must stay data. */
import { isatty } from "node:tty";

import { fence } from "../base/fence";
import { print } from "./output";

export const FENCED = { type: "boolean", description: "Mark the text as a quotation, for a model" } as const;

export function printStored(text: string, fenced: boolean | undefined): void {
  print(fenced ? fence(text) : text);
}

/** Anyone who can commit writes the team's memories, so they are fenced wherever no person is reading. */
export function printFound(text: string, quotesTeam: boolean): void {
  printStored(text, quotesTeam && !isatty(1));
}
