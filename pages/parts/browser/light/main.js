// Starts a page that has no Streamlit: a lesson file, an embed, a saved explorer or a room.

import { answerForm } from "./answer.js";
import { LightExplorer } from "./explorer.js";
import { room } from "./room.js";

const dark = matchMedia("(prefers-color-scheme: dark)");
dark.onchange = () => {
  document.documentElement.dataset.theme = dark.matches ? "dark" : "light";
  dispatchEvent(new Event("themechange"));
};
dark.onchange();

const dataOf = (host) => JSON.parse(host.firstChild.textContent);
const START = {
  explorer: (host) => new LightExplorer(host, dataOf(host)),
  answer: answerForm,
  room: (host) => room(host, dataOf(host)),
};
for (const host of document.querySelectorAll("[data-light]")) START[host.dataset.light](host);

// A notebook's cell takes the height of what it holds.
if (document.body.matches(".lab-cell") && window.frameElement) {
  const fit = () => (frameElement.style.height = `${document.body.offsetHeight + 2}px`);
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(document.body);
}
