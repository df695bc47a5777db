import { defineCommand } from "citty";

import { activeHold, endHold } from "../../ops/privacy/holds";
import { openCommandApp } from "../app";
import { tell } from "../output";

export default defineCommand({
  meta: { description: "Record this project again" },
  run() {
    using app = openCommandApp();
    const { name } = app.project;
    tell(
      endHold(app, "pause")
        ? `${name} is no longer paused. What was said meanwhile stays out.`
        : `${name} was not paused.`,
    );
    if (activeHold(app)) tell("It is still excluded; see `keepsake projects include`.");
  },
});
