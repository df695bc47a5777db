import type { z } from "zod";

import type { Api } from "../../api";
import type { Refusal } from "../../protocol";
import { fetchWithProof } from "./entry";
import { Shared } from "./shared";

/** An empty schema's type forbids every field, `project` too. */
type Fields<Shape> = string extends keyof Shape ? object : Shape;

export type RouteName = keyof Api;
export type Input<Name extends RouteName> = Fields<z.input<Api[Name]["schema"]>> & { project?: string };
export type Reply<Name extends RouteName> = Awaited<ReturnType<Api[Name]["run"]>>;

/** The project that requests are about unless they name another. */
export const requestProject: { id?: string } = {};

export const isShutOut: Shared<boolean> = new Shared(false);

export class ApiError extends Error {
  constructor(readonly refusal: Refusal) {
    super(refusal.message);
  }
}

export async function call<Name extends RouteName>(
  name: Name,
  input: Input<Name>,
  signal?: AbortSignal,
): Promise<Reply<Name>> {
  const [method, pattern] = name.split(" ") as [string, string];
  const fields: Record<string, unknown> = { project: requestProject.id, ...input };
  const path = pattern.replace(/:(\w+)/g, (_, field: string) => {
    const value = encodeURIComponent(String(fields[field]));
    delete fields[field];
    return value;
  });
  const response = await fetchWithProof(`/api${path}${method === "GET" ? `?${toQuery(fields)}` : ""}`, {
    method,
    body: method === "GET" ? undefined : JSON.stringify(fields),
    // Under the page's own policy a browser may give its origin as `null`.
    referrerPolicy: "strict-origin",
    signal,
  }).catch(() => {
    throw new ApiError({
      message: "keepsake does not answer.",
      remedy: "Start it again with `keepsake www`.",
    });
  });
  if (response.status === 401) isShutOut.set(true);
  if (response.ok) return response.json();
  const tooLarge = {
    message: "That is more than keepsake takes at once.",
    remedy: "Shorten it and try again.",
  };
  throw new ApiError(await response.json().catch(() => tooLarge));
}

export function refusalOf(error: unknown): Refusal {
  return error instanceof ApiError ? error.refusal : { message: String(error), remedy: "Reload the page." };
}

function toQuery(fields: Record<string, unknown>): URLSearchParams {
  return new URLSearchParams(
    Object.entries(fields).flatMap(([name, value]) =>
      [value ?? []].flat().map((each) => [name, String(each)]),
    ),
  );
}
