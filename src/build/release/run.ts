/** `bun run release [TARGET...]` builds a release into `dist/release`. */
import { join } from "node:path";

import { config } from "../../../package.json";
import { VERSION } from "../../base/version";
import { DIST, ROOT } from "../folders";
import { PLUGIN_FOLDER, writePlugin } from "../plugin/plugin";
import { runScript } from "../script";
import { targetNamed, TARGETS } from "../targets";
import { assembleRelease } from "./assemble";
import { NOTICES_FILE } from "./notices";
import { archiveName } from "./release";

function megabytes(bytes: number): string {
  return `${Math.round(bytes / 1e6)} MB`;
}

await runScript(async () => {
  const names = process.argv.slice(2);
  const folder = join(DIST, "release");
  const publicUrl = config.releaseUrl.replace(/\/+$/, "");
  const release = await assembleRelease({
    targets: names.length > 0 ? names.map(targetNamed) : TARGETS,
    folder,
    url: publicUrl || Bun.pathToFileURL(folder).href,
    compressionLevel: 9,
    onBuilt: (target, { binaryBytes, archiveBytes }) =>
      console.error(
        `${target.name.padEnd(14)}${megabytes(binaryBytes)}, ${megabytes(archiveBytes)} compressed`,
      ),
  });
  await Bun.$`${process.execPath} build.ts`.cwd(ROOT);
  // The npm package carries a binary too.
  const files = join(folder, `v${VERSION}`);
  await Bun.$`tar -xzf ${join(files, archiveName(release.archives[0]!.target))} ${NOTICES_FILE}`.cwd(DIST);
  await Bun.$`npm pack --silent --pack-destination ${files}`.cwd(ROOT).quiet();
  console.error(`The release is in ${folder}.`);

  if (!publicUrl) {
    console.error(
      "config.releaseUrl in package.json is not set, so its installers work on this machine only.",
    );
  } else if (names.length === 0) {
    writePlugin(PLUGIN_FOLDER, release);
    console.error(`The plugin now pins it. Commit ${PLUGIN_FOLDER} once the release is served.`);
  }
});
