/** `bun run plugin` brings the committed plugin up to date with the hooks and commands in the source. */
import { PLUGIN_FOLDER, writePlugin } from "./plugin";

writePlugin(PLUGIN_FOLDER);
