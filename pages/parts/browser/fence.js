// Holds words that change at every step of a drag, so that the page round them is not laid out
// again, and does not jump up and down as their lines break.

import { html } from "./dom.js";

export class Fence {
  constructor(name, words) {
    this.words = words;
    // A browser lays out a flex item with its container, whatever the item says of itself.
    this.box = html("div", {}, words);
    this.element = html("div", { class: name }, this.box);
    this.observer = new ResizeObserver(() => {
      if (words.offsetHeight > this.height) requestAnimationFrame(() => this.grow());
    });
    this.observer.observe(words);
  }

  /** From now on it may grow, but not shrink. */
  shut() {
    if (this.height !== undefined) return;
    this.height = 0;
    this.grow();
  }

  grow() {
    if (this.height === undefined) return;
    this.height = Math.max(this.height, this.words.getBoundingClientRect().height);
    this.box.style.cssText = `contain: size layout; height: ${this.height}px`;
  }

  open() {
    this.height = undefined;
    this.box.style.cssText = "";
  }
}
