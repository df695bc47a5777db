import "./styles.css";
import { render } from "preact";

import { App } from "./frame/app";
import { takePageKey } from "./frame/entry";
import { followLinks } from "./frame/router";
import { applyTheme } from "./frame/theme";

takePageKey();
applyTheme();
followLinks();
render(<App />, document.body.appendChild(document.createElement("div")));
