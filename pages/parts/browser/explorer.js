// Lays a scene out and keeps its parts in step with the variables.

import { buildControls } from "./controls.js";
import { html, show, write } from "./dom.js";
import { clamp, Graph } from "./live.js";
import { Panel } from "./panel.js";
import { saveMenu } from "./saving.js";
import { fill } from "./text.js";

const PHONE_WIDTH = 700;
const RESHAPING = ["resize", "themechange"];
const explorers = new WeakMap();

/** Make `parent` hold just `children`, leaving alone (and focused) those already in place. */
function hold(parent, children) {
  const same = children.length === parent.children.length &&
    children.every((c, i) => c === parent.children[i]);
  if (!same) parent.replaceChildren(...children);
}

class Explorer {
  constructor(host, plotly) {
    this.plotly = plotly;
    this.panels = [];
    this.columns = [];
    this.hint = html("span", { class: "lab-hint" });
    this.save = saveMenu(this);
    this.toolbar = html("div", { class: "lab-toolbar" });
    this.board = html("div", { class: "lab-board" });
    this.readout = html("div", { class: "lab-readout", "data-testid": "probe-readout" });
    this.cards = html("div", { class: "lab-cards", "data-testid": "findings" });
    this.announcer = html("div", { class: "lab-unseen", role: "status" });
    this.element = html(
      "div",
      { class: "lab-explorer" },
      this.toolbar,
      this.board,
      this.readout,
      this.cards,
      this.announcer,
    );
    host.append(this.element);
    this.onResize = () => this.layoutKey() !== this.laidOut && this.redraw();
    this.observer = new ResizeObserver(() => requestAnimationFrame(this.onResize));
    this.observer.observe(this.element);
    // A notice or a late font above the explorer moves it without resizing it.
    this.observer.observe(host.parentElement);
    for (const event of RESHAPING) addEventListener(event, this.onResize);
  }

  receive(message, send) {
    const previous = this.message;
    Object.assign(this, { message, send });
    const sameRoom = previous?.projector === message.projector;
    if (sameRoom && previous.digest === message.digest) return this.follow(message.state);
    const unsent = this.unsent ?? {};
    this.scene = message.scene;
    this.variables = new Map(this.scene.variables.map((variable) => [variable.name, variable]));
    this.graph = new Graph(this.scene.nodes, message.state);
    this.unsent = {};
    this.assignValues(unsent);
    this.takeExactValues();
    this.build();
    this.redraw(sameRoom);
    this.element.dataset.scene = message.digest;
    if (sameRoom) requestAnimationFrame(() => setTimeout(this.onResize));
  }

  /** What Python computed for the last release. The graph uses it only while the probe is there. */
  takeExactValues() {
    for (const [name, number] of Object.entries(this.message.rest ?? {})) {
      this.graph.set(name, Number(number));
    }
  }

  /** Take the link's values, except for what is being dragged. */
  follow(state) {
    const moved = Object.keys(state).filter((name) =>
      !(name in this.unsent) && state[name] !== this.graph.state[name]
    );
    moved.forEach((name) => this.graph.set(name, state[name]));
    this.takeExactValues();
    if (moved.length) {
      this.build();
      this.redraw();
    } else {
      this.update();
      this.onResize();
    }
  }

  build() {
    const { scene, message } = this;
    const offersAnswer = scene.guessFirst || message.projector || message.offline || !this.revealed;
    const listed = scene.variables.filter(({ name, kind }) =>
      kind !== "probe" && (name !== "answer" || offersAnswer)
    );
    if (JSON.stringify(listed) !== this.listed) this.controls = buildControls(listed, this);
    this.listed = JSON.stringify(listed);
    hold(this.toolbar, [
      this.hint,
      ...this.controls.map(({ element }) => element),
      ...(message.offline ? [] : [this.save]),
    ]);

    const spare = [...this.panels];
    const panelFor = ({ solid = false }) => {
      const index = spare.findIndex((panel) => panel.solid === solid);
      return index < 0 ? new Panel(solid) : spare.splice(index, 1)[0];
    };
    const stacks = scene.columns.map((column) => column.panels.map(panelFor));
    spare.forEach((panel) => panel.remove());
    this.panels = stacks.flat();
    this.columns = stacks.map((stack, i) => {
      const column = this.columns[i] ?? html("div", { class: "lab-column" });
      column.style.flexGrow = scene.columns[i].share;
      hold(column, stack.map(({ element }) => element));
      return column;
    });
    hold(this.board, this.columns);

    this.readout.replaceChildren(
      ...scene.readouts.map(({ role }) => html("span", { style: `color: var(--lab-${role})` })),
    );
    const card = ({ tone, share }) =>
      html(
        "div",
        { class: `lab-card lab-${tone}`, style: `flex-grow: ${share}` },
        html("small"),
        html("b"),
        html("span"),
      );
    this.cards.replaceChildren(...scene.cards.map(card));
  }

  get revealed() {
    return Boolean(this.graph.state.answer);
  }

  shows({ role, when }) {
    if (!this.revealed && this.scene.answerRoles.includes(role)) return false;
    return when === undefined || Boolean(this.graph.number(when));
  }

  /** A title or a hint, or what stands in for it while the answer is hidden. */
  veil(words) {
    return !this.revealed && Object.hasOwn(this.scene.veils, words)
      ? this.scene.veils[words]
      : words;
  }

  colour(role) {
    return this.scene.colours[role][Number(this.dark)];
  }

  layoutKey() {
    const style = getComputedStyle(this.element);
    const room = innerWidth < PHONE_WIDTH ||
      (this.message.fill && [innerHeight, this.distanceFromTop()]);
    return [this.element.clientWidth, room, style.color, document.fonts.size].join();
  }

  distanceFromTop() {
    let top = this.element.getBoundingClientRect().top;
    for (let parent = this.element.parentElement; parent; parent = parent.parentElement) {
      top += parent.scrollTop;
    }
    return Math.round(top);
  }

  /** Take the page's theme, and as much height as its first screen has left. */
  fitToPage() {
    const { element, message } = this;
    const style = getComputedStyle(element);
    this.dark = Number(style.color.match(/[\d.]+/)[0]) > 128;
    this.background = style.getPropertyValue("--lab-background").trim() ||
      (this.dark ? "#11161d" : "#ffffff");
    this.font = style.fontFamily;
    const phone = innerWidth < PHONE_WIDTH;
    this.scale = message.projector && !phone
      ? clamp(Math.min(innerWidth / 1280, innerHeight / 720) * 1.3, 1, 2.6)
      : 1;
    this.fontSize = 12.5 * this.scale;
    for (const role in this.scene.colours) {
      element.style.setProperty(`--lab-${role}`, this.colour(role));
    }
    element.style.setProperty("--lab-scale", this.scale);
    element.style.setProperty("--lab-page", this.background);
    element.classList.toggle("lab-phone", phone);
    // Leave a projector its row of cases, and a reader a glimpse of the lesson below.
    const below = message.offline ? 12 : message.projector ? 8 + 0.07 * innerHeight : 32;
    const room = innerHeight - this.distanceFromTop() - below;
    const height = !message.fill
      ? (this.scene.cards.length ? 480 : 400)
      : message.projector
      ? Math.max(room, 360)
      : clamp(room, 440, 680);
    element.style.height = phone ? "" : `${Math.floor(height)}px`;
  }

  redraw(sameRoom = false) {
    // The visitor may have left the page while its scripts were loading.
    if (!this.element.isConnected) return;
    // Reading the page's geometry forces a layout, so a new scene alone does not ask again.
    if (!sameRoom) this.fitToPage();
    const specs = this.scene.columns.flatMap((column) => column.panels);
    this.panels.forEach((panel, i) => panel.arrange(specs[i], this));
    this.columns.forEach((column) =>
      show(column, [...column.children].some((panel) => !panel.hidden))
    );
    write(this.hint, this.veil(this.scene.hint));
    this.cards.classList.toggle("lab-veiled", !this.revealed);
    this.updateWords();
    this.panels.forEach((panel) => panel.measure());
    if (!sameRoom) this.laidOut = this.layoutKey();
    this.panels.forEach((panel) => panel.draw());
    this.panels.forEach((panel) => panel.update());
  }

  updateWords() {
    this.controls.forEach((control) => control.update());
    this.scene.readouts.forEach((readout, i) => {
      const visible = this.shows(readout);
      show(this.readout.children[i], visible);
      write(this.readout.children[i], visible ? `${fill(readout.text, this.graph)} ` : "");
    });
    this.scene.cards.forEach(({ title, headline, detail }, i) => {
      write(this.cards.children[i].children[0], this.veil(title));
      write(this.cards.children[i].children[1], fill(headline, this.graph));
      write(this.cards.children[i].children[2], fill(detail, this.graph));
    });
  }

  assignValues(values) {
    for (const [name, value] of Object.entries(values)) {
      const variable = this.variables.get(name);
      if (!variable || Number.isNaN(value)) continue;
      this.unsent[name] = clamp(value, variable.low, variable.high);
      this.graph.set(name, this.unsent[name]);
    }
  }

  /** One drag step. Nothing leaves the browser until `commit`. */
  change(values) {
    clearTimeout(this.timer);
    this.assignValues(values);
    this.update();
  }

  update() {
    this.updateWords();
    this.panels.forEach((panel) => panel.update());
  }

  state() {
    return Object.fromEntries(
      [...this.variables.keys()].map((name) => [name, this.graph.state[name]]),
    );
  }

  commit(delay = 0) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (!Object.keys(this.unsent).length) return;
      const moved = this.unsent;
      this.unsent = {};
      this.panels.filter((panel) => panel.solid).forEach((panel) => panel.draw());
      write(this.announcer, this.readout.textContent);
      this.send(moved);
    }, delay);
  }

  close() {
    clearTimeout(this.timer);
    this.observer.disconnect();
    for (const event of RESHAPING) removeEventListener(event, this.onResize);
    this.onResize = () => {};
    this.panels.forEach((panel) => panel.remove());
    this.element.remove();
  }
}

/** Until `plotly` is given, the flat panels are sketched without it. */
export function render(host, message, plotly, send) {
  if (!explorers.has(host)) explorers.set(host, new Explorer(host, plotly));
  const explorer = explorers.get(host);
  const sketched = plotly && !explorer.plotly;
  explorer.plotly = plotly;
  explorer.receive(message, send);
  if (sketched) explorer.redraw(true);
}

export function close(host) {
  explorers.get(host)?.close();
  explorers.delete(host);
}
