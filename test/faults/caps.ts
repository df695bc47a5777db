import { quietHome } from "../support/recall";

/**
 * A home whose commands are killed past 2.5 GB of memory, most of which the runtime reserves, or past this much
 * processor time. Unlike the clock, those do not depend on what else the machine is doing.
 */
export async function cappedHome(seconds = 10) {
  const home = await quietHome();
  home.launcher = ["sh", "-c", `ulimit -d 2600000; ulimit -t ${seconds}; exec "$@"`, "sh"];
  return home;
}
