// Lays a scene out and keeps its parts in step with the variables.

import { buildControls } from "./controls.js";
import { html, show, write } from "./dom.js";
import { Fence } from "./fence.js";
import { clamp, Graph } from "./live.js";
import { Panel } from "./panel.js";
import { saveMenu } from "./saving.js";
import { fill, valuesIn } from "./text.js";

const PHONE_WIDTH = 700;
const PHONE_PANEL_HEIGHTS = [165, 330];
/** Two lines of it, and the gaps between the parts. */
const READOUT_HEIGHT = 62;
const RESHAPING = ["resize", "themechange"];
const explorers = new WeakMap();

/** Make `parent` hold just `children`, leaving alone (and focused) those already in place. */
function hold(parent, children) {
  const same = children.length === parent.children.length &&
    children.every((c, i) => c === parent.children[i]);
  if (!same) parent.replaceChildren(...children);
}

/** Those that lead, made up to two by the probe's and then the first. */
function leadingPanels(specs) {
  const rank = ({ leads, solid, handles }) => leads ? 2 : +(solid || handles.some((h) => h.main));
  const count = Math.max(2, specs.filter(({ leads }) => leads).length);
  return [...specs].sort((a, b) => rank(b) - rank(a)).slice(0, count);
}

class Explorer {
  constructor(host, plotly) {
    this.plotly = plotly;
    this.panels = [];
    this.columns = [];
    this.hint = html("span", { class: "lab-hint" });
    this.save = saveMenu(this);
    this.prompt = html("div", { class: "lab-prompt" });
    this.tools = html("div", { class: "lab-tools" });
    this.toolbar = html("div", { class: "lab-toolbar" }, this.prompt, this.tools);
    this.board = html("div", { class: "lab-board" });
    this.readout = html("div", { class: "lab-readout", "data-testid": "probe-readout" });
    this.cards = html("div", { class: "lab-cards", "data-testid": "findings" });
    this.readoutFence = new Fence("lab-for-readout", this.readout);
    this.cardsFence = new Fence("lab-for-cards", this.cards);
    this.fences = [this.readoutFence, this.cardsFence];
    this.cardsOutOfView = new WeakSet();
    this.cardWatcher = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) {
        this.cardsOutOfView[isIntersecting ? "delete" : "add"](target);
      }
      this.updateWords(this.cardsOutOfView);
    });
    this.announcer = html("div", { class: "lab-unseen", role: "status" });
    this.element = html(
      "div",
      { class: "lab-explorer" },
      this.toolbar,
      this.board,
      ...this.fences.map(({ element }) => element),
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
    const sameRoom = previous?.projector === message.projector &&
      JSON.stringify(previous.focus) === JSON.stringify(message.focus);
    this.element.classList.remove("lab-unfitted");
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

  /** Show what a guide's step now asks for, with the variables where they are. */
  refocus(focus) {
    this.message = { ...this.message, focus };
    this.build();
    this.redraw(true);
  }

  /** A variable, or one of the scene's named values. */
  measure(name) {
    const { measures } = this.scene;
    return name in measures ? this.graph.number(measures[name]) : this.graph.state[name];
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
      ["slider", "switch"].includes(kind) &&
      (message.focus?.tools.includes(name) ?? (name !== "answer" || offersAnswer))
    );
    if (JSON.stringify(listed) !== this.listed) this.controls = buildControls(listed, this);
    this.listed = JSON.stringify(listed);
    // A phone keeps these above its plots, and the other tools below.
    const leads = ({ name, element }) =>
      message.focus || name === "answer" || element.matches(".lab-slider");
    const elements = (wanted) => this.controls.filter(wanted).map(({ element }) => element);
    hold(this.prompt, [...(message.focus ? [] : [this.hint]), ...elements(leads)]);
    hold(this.tools, [
      ...elements((control) => !leads(control)),
      ...(message.offline || message.focus ? [] : [this.save]),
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

    const fitted = (text) => (this.followsData(valuesIn(text)) ? "" : "lab-fitted");
    this.readout.replaceChildren(
      ...scene.readouts.map(({ role, text }) =>
        html("span", {
          class: role === "probe" ? "" : fitted(text),
          style: `color: var(--lab-${role})`,
        })
      ),
    );
    show(this.readoutFence.element, scene.readouts.length);
    const card = ({ tone, share, headline }) =>
      html(
        "div",
        { class: `lab-card lab-${tone} ${fitted(headline)}`, style: `flex-grow: ${share}` },
        html("small"),
        html("b"),
        html("span"),
      );
    this.cards.replaceChildren(...scene.cards.map(card));
    this.cardWatcher.disconnect();
    for (const each of this.cards.children) this.cardWatcher.observe(each);
    const asked = scene.cards.map(({ title }) =>
      message.focus?.cards.some((words) => title.startsWith(words)) ?? true
    );
    asked.forEach((visible, i) => show(this.cards.children[i], visible));
    show(this.cardsFence.element, asked.includes(true));
  }

  isObservation(name) {
    return this.variables.get(name)?.kind === "observation";
  }

  movesData(handle) {
    return Object.keys(handle.moves).some((name) => this.isObservation(name));
  }

  followsData(nodes) {
    return nodes.some((node) => [...this.graph.inputs[node]].some((n) => this.isObservation(n)));
  }

  /** Whether a mark is out of date from when an observation moves until the data are fitted. */
  awaitsFit({ role, coordinates }) {
    return this.scene.answerRoles.includes(role) && !this.followsData(coordinates);
  }

  /** A guide lets the data move only in a step that is about moving them. */
  offers(handle) {
    const { focus } = this.message;
    if (!focus) return true;
    if (!this.movesData(handle)) return !focus.hides.includes("probe");
    return Object.keys(handle.moves).some((name) => focus.tools.includes(name));
  }

  /** The first handles that between them make a guide's move. */
  wantedHandles(specs) {
    const left = new Set(
      this.message.focus?.wanted.filter((name) => this.variables.get(name)?.kind !== "slider"),
    );
    // The best moves all that is wanted, and nothing else.
    const fit = ({ moves, main }) =>
      Object.keys(moves).reduce((sum, name) => sum + (left.has(name) ? 2 : -2), +main);
    const handles = specs.flatMap((spec) => spec.handles ?? []);
    const serves = ({ moves }) => Object.keys(moves).filter((name) => left.delete(name)).length;
    return handles.sort((a, b) => fit(b) - fit(a)).filter(serves);
  }

  get revealed() {
    return Boolean(this.graph.state.answer);
  }

  shows({ role, when, name, title, text }) {
    if (this.message.focus) {
      const words = name || title ||
        (text ?? []).filter((piece) => typeof piece === "string").join("");
      const hidden = (each) => each === role || words.startsWith(each);
      if (this.message.focus.hides.some(hidden)) return false;
    }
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
    // A phone's height changes whenever its address bar or keyboard slides.
    const room = this.message.fill &&
      [innerWidth < PHONE_WIDTH || innerHeight, this.distanceFromTop()];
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
    const cases = element.parentElement.nextElementSibling?.offsetHeight ?? 0;
    const projected = Math.max(8 + 0.07 * innerHeight, 12 + cases);
    const below = message.offline ? 12 : message.projector ? projected : 32;
    const room = innerHeight - this.distanceFromTop() - below;
    const height = !message.fill
      ? (this.scene.cards.length ? 480 : 400)
      : message.projector
      ? Math.max(room, 360)
      : clamp(room, 440, message.focus ? 520 : 680);
    element.style.height = phone ? "" : `${Math.floor(height)}px`;
    this.phoneRoom = phone && message.fill && room + below;
  }

  /** Give a phone's first screen to its leading panels and the read-out. */
  fitFirstScreen(leading) {
    this.panels.forEach(({ element, spec }) =>
      element.classList.toggle("lab-leading", leading.includes(spec))
    );
    if (!this.phoneRoom) return;
    const cards = this.message.focus ? this.cards.offsetHeight : 0;
    const words = this.prompt.offsetHeight + READOUT_HEIGHT + cards;
    const shares = leading.reduce((sum, { height = 1 }) => sum + height, 0);
    const height = clamp((this.phoneRoom - words) / shares, ...PHONE_PANEL_HEIGHTS);
    this.element.style.setProperty("--lab-leading-height", `${Math.floor(height)}px`);
  }

  redraw(sameRoom = false) {
    // The visitor may have left the page while its scripts were loading.
    if (!this.element.isConnected) return;
    // Reading the page's geometry forces a layout, so a new scene alone does not ask again.
    if (!sameRoom) this.fitToPage();
    const specs = this.scene.columns.flatMap((column) => column.panels);
    const visible = specs.filter((spec) => this.shows(spec));
    const leading = leadingPanels(visible);
    this.wanted = this.wantedHandles([...leading, ...visible]);
    this.panels.forEach((panel, i) => panel.arrange(specs[i], this));
    this.columns.forEach((column) =>
      show(column, [...column.children].some((panel) => !panel.hidden))
    );
    write(this.hint, this.veil(this.scene.hint));
    this.cards.classList.toggle(
      "lab-veiled",
      !this.revealed || Boolean(this.message.focus?.veiled),
    );
    this.fences.forEach((fence) => fence.open());
    this.updateWords();
    this.fitFirstScreen(leading);
    this.panels.forEach((panel) => panel.measure());
    if (!sameRoom) this.laidOut = this.layoutKey();
    this.panels.forEach((panel) => panel.draw());
    this.panels.forEach((panel) => panel.update());
  }

  updateWords(spared) {
    this.controls.forEach((control) => control.update());
    this.scene.readouts.forEach((readout, i) => {
      const visible = this.shows(readout);
      show(this.readout.children[i], visible);
      write(this.readout.children[i], visible ? `${fill(readout.text, this.graph)} ` : "");
    });
    this.scene.cards.forEach(({ title, headline, detail }, i) => {
      if (spared?.has(this.cards.children[i])) return;
      write(this.cards.children[i].children[0], this.veil(title));
      write(this.cards.children[i].children[1], fill(headline, this.graph));
      write(this.cards.children[i].children[2], fill(detail, this.graph));
    });
  }

  assignValues(values) {
    for (const [name, value] of Object.entries(values)) {
      const variable = this.variables.get(name);
      if (!variable || Number.isNaN(value)) continue;
      const { low, high, step, kind } = variable;
      const origin = kind === "slider" ? low : 0;
      const stepped = step
        ? Number((origin + Math.round((value - origin) / step) * step).toPrecision(15))
        : value;
      this.unsent[name] = clamp(stepped, low, high);
      // Unlike `add`, this leaves the attribute alone when the class is there already.
      if (this.isObservation(name)) this.element.classList.toggle("lab-unfitted", true);
      this.graph.set(name, this.unsent[name]);
    }
  }

  /** One drag step. Nothing leaves the browser until `commit`, and what is out of view waits. */
  change(values) {
    clearTimeout(this.timer);
    this.fences.forEach((fence) => fence.shut());
    this.assignValues(values);
    this.updateWords(this.cardsOutOfView);
    this.panels.forEach((panel) => panel.outOfView || panel.update(true));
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
      this.update();
      this.panels.filter((panel) => panel.solid).forEach((panel) => panel.draw());
      write(this.announcer, this.readout.textContent);
      if (Object.keys(moved).some((name) => this.isObservation(name))) this.sendData(moved);
      else this.send(moved, []);
    }, delay);
  }

  /** The probes go too, or they would jump to where the new data start them. */
  sendData(moved) {
    const kept = Object.entries(this.state()).filter(([name]) =>
      this.variables.get(name).kind === "probe" || (name in moved && !this.isObservation(name))
    );
    const data = this.scene.dragged.map((each) => ({ ...each, text: fill(each.text, this.graph) }));
    this.send(Object.fromEntries(kept), data);
  }

  close() {
    clearTimeout(this.timer);
    this.observer.disconnect();
    this.cardWatcher.disconnect();
    this.fences.forEach((fence) => fence.observer.disconnect());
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

export const explorerAt = (host) => explorers.get(host);

export function close(host) {
  explorers.get(host)?.close();
  explorers.delete(host);
}
