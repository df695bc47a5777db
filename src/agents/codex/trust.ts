/** Codex runs a hook only while `hooks.state` in its config holds the hash of that hook, under its place. */
import { type Fields, fieldsOf, listOf, textOf } from "../fields";

/** What Codex has noted of each of the hooks in `hooksFile` whose command is ours. */
export function trustInHooks(
  hooksFile: Fields,
  config: Fields,
  isOurs: (command: string) => boolean,
): ("trusted" | "untrusted" | "disabled")[] {
  const states = Object.entries(fieldsOf(fieldsOf(config.hooks).state));
  return Object.entries(fieldsOf(hooksFile.hooks)).flatMap(([name, groups]) => {
    const event = name.replace(/\B[A-Z]/g, "_$&").toLowerCase();
    return listOf(groups).flatMap((group, groupIndex) =>
      listOf(group.hooks).flatMap((handler, index) => {
        if (!isOurs(textOf(handler.command))) return [];
        const place = `hooks.json:${event}:${groupIndex}:${index}`;
        const hash = hashOf(event, group, handler);
        const state = states
          .map(([key, value]) => (key.endsWith(place) ? fieldsOf(value) : {}))
          .find(({ trusted_hash }) => trusted_hash === hash);
        return !state ? "untrusted" : state.enabled === false ? "disabled" : "trusted";
      }),
    );
  });
}

/** The keys are in alphabetical order. */
function hashOf(event: string, { matcher }: Fields, { command, timeout, type }: Fields): string {
  const identity = { event_name: event, hooks: [{ async: false, command, timeout, type }], matcher };
  return `sha256:${Bun.SHA256.hash(JSON.stringify(identity), "hex")}`;
}
