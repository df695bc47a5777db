/** The slash commands put a command's output into the user's own message, where it must stay data. */
import { fence } from "../base/fence";
import { print } from "./output";

export const FENCED = { type: "boolean", description: "Mark the text as a quotation, for a model" } as const;

export function printStored(text: string, fenced: boolean | undefined): void {
  print(fenced ? fence(text) : text);
}
