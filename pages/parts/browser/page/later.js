// What the first picture does not wait for, in the order in which a visitor needs it.

import { html } from "../dom.js";
import { showStatus } from "./status.js";

const address = (name) => new URL(window.lab.assets + name, location.href).href;
const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
let plotly;
let rest;

/** Resolves once Plotly has come, or has failed to. The explorer's own sketch then stays. */
export const loadPlotly =
  () => (plotly ??= painted().then(() => import(address("plotly.js"))).catch(() => {}));

async function loadFont() {
  const face = new FontFace("Lab Sans", `url(${address(window.lab.font)})`, { weight: "100 900" });
  document.fonts.add(await face.load());
  dispatchEvent(new Event("themechange"));
}

export function loadTheRest() {
  rest ??= painted().then(() => {
    const { script, styles } = window.lab.streamlit;
    const onerror = () => showStatus("The lesson's text could not be fetched. Reload the page.");
    document.head.append(
      html("link", { rel: "stylesheet", href: address(styles) }),
      html("script", { type: "module", src: address(script), onerror }),
    );
    loadFont().catch(() => {});
    loadPlotly();
  });
}
