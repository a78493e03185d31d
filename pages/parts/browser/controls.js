// The switches and sliders above the panels. They act in the browser and then tell the link.

import { assign, html, write } from "./dom.js";
import { formatNumber } from "./text.js";

const PLAY_MILLISECONDS = 6000;

function switchButton({ name, label }, view) {
  const element = html("button", { type: "button", class: "lab-switch" }, label);
  element.onclick = () => {
    view.change({ [name]: 1 - view.graph.state[name] });
    view.redraw();
    view.commit();
  };
  return {
    name,
    element,
    update: () => assign(element, { "aria-pressed": Boolean(view.graph.state[name]) }),
  };
}

function playButtons({ name, low, high, step }, view) {
  let timer = null;
  const stop = () => {
    clearInterval(timer);
    timer = null;
    write(play, "Play");
  };
  const go = (value) => {
    stop();
    view.change({ [name]: value });
    view.commit(400);
  };
  const advance = () => {
    if (!play.isConnected) return stop();
    if (view.graph.state[name] >= high) return go(high);
    view.change({ [name]: view.graph.state[name] + step });
    view.update(); // no finger is busy, so one may reach for a handle
  };
  const toggle = () => {
    if (timer) return go(view.graph.state[name]);
    if (view.graph.state[name] >= high) view.change({ [name]: low });
    write(play, "Pause");
    timer = setInterval(advance, Math.min(450, (PLAY_MILLISECONDS * step) / (high - low)));
  };
  const button = (words, onclick) => html("button", { type: "button", onclick }, words);
  const play = button("Play", toggle);
  const by = (steps) => () => go(view.graph.state[name] + steps * step);
  return [button("Rewind", () => go(low)), button("Back", by(-1)), play, button("Step", by(1))];
}

function slider(variable, view) {
  const { name, label, low, high, step } = variable;
  const input = html("input", { type: "range", min: low, max: high, step, "aria-label": label });
  input.oninput = () => view.change({ [name]: input.valueAsNumber });
  input.onchange = () => view.commit(200);
  const shown = html("b");
  const format = `.${Math.max(0, Math.ceil(-Math.log10(step)))}f`;
  const buttons = variable.play ? playButtons(variable, view) : [];
  const update = () => {
    if (input.valueAsNumber !== view.graph.state[name]) input.value = view.graph.state[name];
    write(shown, formatNumber(view.graph.state[name], format));
  };
  return {
    name,
    element: html("span", { class: "lab-slider" }, label, input, shown, ...buttons),
    update,
  };
}

export function buildControls(variables, view) {
  const of = (kind) => variables.filter((variable) => variable.kind === kind);
  const switches = of("switch").sort((a, b) => (a.name === "answer") - (b.name === "answer"));
  return [
    ...of("slider").map((each) => slider(each, view)),
    ...switches.map((each) => switchButton(each, view)),
  ];
}
