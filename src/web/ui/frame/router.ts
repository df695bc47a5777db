/** The address is the app's state, so that every view can be linked to and the back button works. */

import { Shared } from "./shared";

export type Params = Record<string, string | number | boolean | undefined>;

export const address: Shared<URL> = new Shared(new URL(location.href));

/** Set while leaving would lose what was typed. */
export const unsaved = { is: false };

/** Stays in the chosen project unless `params` name another. */
export function href(path: string, params: Params = {}): string {
  const all: Params = { project: address.value.searchParams.get("project") ?? undefined, ...params };
  const given = Object.entries(all).filter(
    ([, value]) => value !== undefined && value !== "" && value !== false,
  );
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return query.size > 0 ? `${path}?${query}` : path;
}

/** An agent chooses its sessions' ids, so they may hold any character. */
export function sessionHref(id: string, params?: Params): string {
  return href(`/sessions/${encodeURIComponent(id)}`, params);
}

/** This view's address with some parameters changed. Any change starts at the first page again. */
export function hrefWith(params: Params): string {
  const { pathname, searchParams } = address.value;
  return href(pathname, { ...Object.fromEntries(searchParams), page: undefined, ...params });
}

export function param(name: string): string | undefined {
  return address.value.searchParams.get(name) || undefined;
}

export function setParams(params: Params): void {
  go(hrefWith(params), "replace");
}

export function go(to: string, how: "push" | "replace" = "push"): void {
  const from = address.value;
  const next = new URL(to, from);
  const isNewView =
    ["page", "project", "path"].some((name) => from.searchParams.get(name) !== next.searchParams.get(name)) ||
    from.pathname !== next.pathname;
  if (isNewView && !mayLeave()) return;
  history[how === "push" ? "pushState" : "replaceState"](null, "", next);
  address.set(next);
  if (isNewView && how === "push") scrollTo(0, 0);
}

export function followLinks(): void {
  address.set(new URL(location.href));
  addEventListener("popstate", () => {
    if (mayLeave()) address.set(new URL(location.href));
    else history.pushState(null, "", address.value);
  });
  addEventListener("beforeunload", (event) => unsaved.is && event.preventDefault());
  document.addEventListener("click", (event) => {
    const link = (event.target as Element).closest("a[href]") as HTMLAnchorElement | null;
    const wantsNewTab = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey || link?.target;
    if (!link || wantsNewTab || event.defaultPrevented || link.origin !== location.origin) return;
    event.preventDefault();
    go(link.href);
  });
}

function mayLeave(): boolean {
  return !unsaved.is || confirm("Leave without saving your changes?");
}
