// Starts the page.

import "./ask.js";
import "./edits.js";
import "./share.js";
import "./stage.js";
import { arrive } from "./link.js";
import { mount } from "./prose.js";

window.lab.mount = mount;
// Streamlit would otherwise rerun for an address that it knows nothing of.
addEventListener("popstate", (event) => {
  event.stopImmediatePropagation();
  arrive();
});
arrive();
