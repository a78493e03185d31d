// A value of the tab's own that local storage keeps between visits, as practice does its progress.

import { amend, edit, link } from "./link.js";

const BLOCKED = "_blocked";
const place = () => window.lab.stored[link.path];

/** Bring the stored value into the link. */
export function load() {
  if (!place() || link.values.has(BLOCKED)) return;
  const { key, name, longest } = place();
  try {
    amend({ [key]: (localStorage.getItem(name) ?? "").slice(0, longest) });
  } catch {
    amend({ [BLOCKED]: "1" });
  }
}

export function save(amendments) {
  if (!place() || !(place().key in amendments)) return;
  try {
    localStorage.setItem(place().name, amendments[place().key]);
  } catch {
    amend({ [BLOCKED]: "1" });
  }
}

// Another tab has saved. Take its work, so that this one does not overwrite it.
addEventListener(
  "storage",
  (event) => place() && (event.key ?? place().name) === place().name && edit({}),
);
