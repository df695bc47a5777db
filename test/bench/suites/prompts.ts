// The prompt hook on the labelled prompts, each in a new session.
import { gives, hasSessions, interleave, type Probe } from "../interleave";
import { besideDeja, openDeja } from "../peers";
import { judge } from "../report";
import { prompts } from "../setup/data";
import { hookLaunch, type Site, startWorkers } from "../site";

const CONTEXT = /"additionalContext":".{100}/;
/** Past work bears on about half of the prompts. */
const FIRING_SHARE = 0.15;
const PASTE_CHARS = 1e6;

function payload(folders: Record<string, string>, round: number) {
  const { project, prompt } = prompts[round % prompts.length]!;
  return { hook_event_name: "UserPromptSubmit", cwd: folders[project], prompt };
}

export default async function (sites: Site[]) {
  const deja = await openDeja(sites);
  const check = gives(CONTEXT, (site) => site.size === "real" || site.size === "spread");
  const prompt: Probe = {
    name: "Prompt hook",
    run: (site, round) => site.hook(payload(site.layout.folders, round)),
    check,
    share: FIRING_SHARE,
  };
  const dejaPrompt: Probe = {
    ...prompt,
    name: "deja-vu: prompt hook",
    on: besideDeja,
    run: (_, round) => deja!.hook("hook-prompt", payload(deja!.folders, round)),
  };
  const byWords: Probe = {
    ...prompt,
    name: "Prompt hook, no worker",
    rounds: 50,
    run: (site, round) => site.hook(payload(site.layout.folders, round), { env: site.coldEnv }),
  };
  const pasted: Probe = {
    name: "Prompt hook, 1 MB pasted",
    rounds: 20,
    before(site, round) {
      const short = payload(site.layout.folders, round);
      const paste = prompts.map((each) => each.prompt).join("\n");
      return hookLaunch(site, { ...short, prompt: `${short.prompt}\n`.padEnd(PASTE_CHARS, paste) });
    },
    run: (site, _, launch) => site.run(["hook", "claude-code"], launch),
    check: gives(/^$|"hookEventName":"UserPromptSubmit"/, hasSessions),
  };

  await startWorkers(sites);
  const probes = [prompt, dejaPrompt, byWords, pasted];
  const timings = await interleave(sites, { title: "Prompts", rounds: prompts.length, probes });
  timings.withinFloors(prompt, "real", 4);
  timings.fasterThan(prompt, dejaPrompt, "real", 4);
  judge(pasted.name, timings.ms(pasted, "real") / timings.ms(prompt, "real"), "times as slow", { atMost: 2 });
  timings.scales(prompt.name, [prompt]);
}
