// Prints a Markdown table for each suite, then the targets. Progress goes to stderr.
import { cpus, totalmem } from "node:os";

import { options } from "./options";
import { printTargets } from "./report";
import { prepareSites } from "./setup/prepare";

const sites = await prepareSites();
const machine = `${cpus().length} cores of ${cpus()[0]!.model}, ${Math.round(totalmem() / 2 ** 30)} GB`;
console.log(`Measured on Linux ${process.arch}, ${machine}, with Bun ${Bun.version}.\n`);

for (const name of options.suites) {
  const startMs = performance.now();
  try {
    for (const site of sites) await site.reset();
    await (await import(`./suites/${name}`)).default(sites);
    for (const site of sites) site.requireNoFault();
  } catch (error) {
    console.error(`The ${name} suite failed:`, error);
    process.exitCode = 1;
  } finally {
    for (const site of sites) await site.stopWorker();
  }
  console.error(`${name} took ${Math.round((performance.now() - startMs) / 1000)} s`);
}
printTargets();
