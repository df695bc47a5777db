import type { Tool as Definition } from "@modelcontextprotocol/server";
import * as z from "zod";

import type { App } from "../ops/app";

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  readOnly?: boolean;
  input: Input;
  run(app: App, input: z.output<Input>): string | Promise<string>;
}

/** An unknown argument is refused, so that the model does not believe that it took effect. */
export function defineTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool {
  return { ...tool, input: tool.input.strict() } as unknown as Tool;
}

/** Every session pays for the definitions, so they leave out the checks that an error can explain. */
const UNSAID = ["$schema", "additionalProperties", "default", "minLength", "maxLength", "minimum", "maximum"];

export function definitionOf({ name, description, readOnly, input }: Tool): Definition {
  const schema = JSON.stringify(z.toJSONSchema(input, { io: "input" }), (key, value) =>
    UNSAID.includes(key) ? undefined : value,
  );
  // Nothing is destroyed: earlier text is kept, and `export` replaces only our own files.
  const effect = readOnly ? { readOnlyHint: true } : { destructiveHint: false };
  return {
    name,
    description,
    inputSchema: JSON.parse(schema),
    annotations: { ...effect, openWorldHint: false },
  };
}
