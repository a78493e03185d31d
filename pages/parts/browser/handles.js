// Turns mouse, touch and arrow keys on a panel into new values for the probes.

import { assign, html, show } from "./dom.js";
import { clamp } from "./live.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const MAGNET_PIXELS = 4;

/** Round to about a thousandth of `span`, so that links stay short and round numbers reachable. */
function tidy(value, span) {
  const power = Math.floor(Math.log10(span / 500));
  return Number(`${Math.round(value / 10 ** power)}e${power}`);
}

export class Handles {
  constructor(stage) {
    this.stage = stage;
    this.nodes = [];
    this.specs = [];
    this.held = null;
    assign(stage, {
      onpointerdown: (event) => this.press(event),
      onpointermove: (event) => this.held !== null && this.follow(event),
      onpointerup: (event) => this.release(event),
      onpointercancel: () => this.drop(),
    });
  }

  reset(specs, frame, view) {
    Object.assign(this, { specs, frame, view, places: [] });
    // The overlay draws a probe's dot, so its node shows only a guide's ring or the focus.
    this.ringed = specs.map((spec) => view.movesData(spec) || view.wanted.includes(spec));
    // Nodes are kept, so that a redraw in the middle of a drag takes neither focus nor grip.
    this.nodes.splice(specs.length).forEach((node) => node.remove());
    specs.forEach((spec, index) => {
      this.nodes[index] ??= this.stage.appendChild(
        html("div", { class: "lab-handle", tabindex: 0 }),
      );
      assign(this.nodes[index], {
        role: "application",
        "aria-roledescription": "draggable point",
        "aria-label": `${spec.label}. Arrow keys move it; hold Shift for larger steps.`,
        "data-testid": spec.main ? "probe" : view.movesData(spec) ? "observation" : "handle",
        onkeydown: (event) => this.nudge(index, event),
      });
    });
    this.stage.classList.toggle("lab-draggable", !specs.every((spec) => view.movesData(spec)));
    this.nodes.forEach((node, index) => {
      node.classList.toggle("lab-wanted", view.wanted.includes(specs[index]));
      show(node, view.offers(specs[index]));
    });
  }

  position(index) {
    const { x, y } = this.specs[index];
    const size = [this.frame.width, this.frame.height];
    const pixel = (node, axis) => this.frame.toPixel(this.view.graph.number(node), axis);
    return [x, y].map((node, axis) => clamp(pixel(node, axis) || 0, 0, size[axis]));
  }

  /** Move each handle to its place, and return the places. `midDrag`, the unseen ones wait. */
  update(midDrag) {
    const focused = (this.held === null || this.outlined) && document.activeElement;
    return this.nodes.map((node, index) => {
      const [x, y] = this.position(index);
      const seen = node === focused || this.ringed[index];
      if (midDrag && !seen) return [x, y];
      const place = `translate(${this.frame.left + x}px, ${this.frame.top + y}px)`;
      if (this.places[index] !== place) node.style.transform = this.places[index] = place;
      return [x, y];
    });
  }

  pointer(event) {
    const box = this.stage.getBoundingClientRect();
    return [event.clientX - box.left - this.frame.left, event.clientY - box.top - this.frame.top];
  }

  press(event) {
    if (!this.specs.length || event.button) return;
    const at = this.pointer(event);
    const offsets = this.specs.map((_, index) =>
      this.position(index).map((own, axis) => own - at[axis])
    );
    const onHandle = this.nodes.includes(event.target);
    // A press on the background never alters the data.
    const inReach = (index) =>
      !this.nodes[index].hidden && (onHandle || !this.view.movesData(this.specs[index]));
    const distances = offsets.map((offset, i) => inReach(i) ? Math.hypot(...offset) : Infinity);
    if (distances.every((distance) => distance === Infinity)) return;
    this.held = distances.indexOf(Math.min(...distances));
    this.grip = onHandle ? offsets[this.held] : [0, 0];
    // A finger on the background may be starting to scroll: it moves the probe only as a tap.
    this.tapOnly = event.pointerType === "touch" && !onHandle;
    this.stage.setPointerCapture(event.pointerId);
    this.nodes[this.held].focus({ preventScroll: true, focusVisible: false });
    this.outlined = this.nodes[this.held].matches(":focus-visible");
    event.preventDefault();
    if (!onHandle) this.follow(event);
  }

  follow(event) {
    if (this.tapOnly) return;
    this.moveTo(this.held, this.pointer(event).map((pixel, axis) => pixel + this.grip[axis]), true);
  }

  release(event) {
    if (this.held !== null && this.tapOnly) this.moveTo(this.held, this.pointer(event), true);
    this.drop();
  }

  drop() {
    if (this.held !== null) this.view.commit();
    this.held = null;
  }

  nudge(index, event) {
    const direction = ARROWS[event.key];
    if (!direction) return;
    event.preventDefault();
    const share = event.shiftKey ? 0.05 : 0.01;
    const size = [this.frame.width, this.frame.height];
    const step = Math.max(
      ...Object.keys(this.specs[index].moves).map((name) => this.view.variables.get(name).step),
    );
    const stride = (axis) => size[axis] * Math.max(share, step / this.frame.spans[axis]);
    this.moveTo(
      index,
      this.position(index).map((own, axis) => own + direction[axis] * stride(axis)),
    );
    this.view.commit(400);
  }

  moveTo(index, pixels, magnetic = false) {
    const { frame, view } = this;
    const { moves, magnet } = this.specs[index];
    const size = [frame.width, frame.height];
    const names = ["pointer x", "pointer y"];
    const used = names.map((name) =>
      Object.values(moves).some((node) => view.graph.inputs[node].has(name))
    );
    const near = (value, axis) =>
      !used[axis] || Math.abs(frame.toPixel(value, axis) - pixels[axis]) < MAGNET_PIXELS;
    const snapped = magnetic && view.revealed && magnet?.every(near);
    names.forEach((name, axis) => {
      const value = frame.toValue(clamp(pixels[axis], 0, size[axis]), axis);
      view.graph.set(name, snapped ? magnet[axis] : tidy(value, frame.spans[axis]));
    });
    view.change(
      Object.fromEntries(
        Object.entries(moves).map(([name, node]) => [name, view.graph.number(node)]),
      ),
    );
  }
}
