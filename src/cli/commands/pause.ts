import { defineCommand } from "citty";

import { startHold } from "../../ops/privacy/holds";
import { openCommandApp } from "../app";
import { tell } from "../output";

export default defineCommand({
  meta: { description: "Stop recording this project until `unpause`" },
  run() {
    using app = openCommandApp();
    const state = startHold(app, "pause") ? "is paused" : "was already paused";
    tell(`${app.project.name} ${state}. Nothing said in it is stored until you run \`keepsake unpause\`.`);
  },
});
