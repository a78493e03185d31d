// The page's only state. The address bar holds it, less what is too long or the tab's own.

import * as kept from "./kept.js";

const LONGEST_QUERY = 2000;
/** These name the values that the address lacks, and where this tab keeps them. */
const [OMITTED, KEPT] = ["omitted", "kept"];
export const [PROJECTOR, ANSWER, GUIDE] = ["projector", "at.answer", "guide"];

const isOwn = (key) => key.startsWith("_");
const matches = (
  pattern,
  key,
) => (pattern.endsWith("*") ? key.startsWith(pattern.slice(0, -1)) : key === pattern);
const lasts = (key, value) => key === PROJECTOR || (key === ANSWER && value === "0");
const only = (values, wanted) => new Map([...values].filter(([key, value]) => wanted(key, value)));
const query = (values) => new URLSearchParams([...values]).toString();

const ownValues = new Map();
const listeners = [];

export const link = {
  path: "",
  values: new Map(),
  /** The keys that hold data which the visitor typed. */
  typed: new Set(),
  /** The keys that are too long for the address, and those that it named but this tab lacks. */
  omitted: [],
  missing: [],
};

/** `listener` hears of each change: `arrived`, `edited` or `dragged`, and the keys that it touched. */
export const listen = (listener) => listeners.push(listener);
const tell = (how, keys = []) => listeners.forEach((listener) => listener(how, keys));

/** The link as the server takes it, or as it would be after `change`. */
export const message = (change = {}) => ({
  path: link.path,
  values: Object.fromEntries(edited(change)),
});

function take(url) {
  ownValues.set(link.path, only(link.values, isOwn));
  const values = only(new URLSearchParams(url.search), (key) => !isOwn(key));
  const named = values.get(OMITTED)?.split(",") ?? [];
  const found = new Map(kept.recall(`long.${values.get(KEPT)}`) ?? []);
  values.delete(OMITTED);
  values.delete(KEPT);
  link.path = url.pathname.split("/").pop();
  link.values = new Map([...values, ...found, ...(ownValues.get(link.path) ?? [])]);
  link.typed = new Set();
  link.omitted = [...found.keys()];
  link.missing = named.filter((key) => !found.has(key));
}

export function arrive() {
  take(location);
  tell("arrived");
}

/** Whether only this tab can open the address: a server may refuse one so long. */
export const isTooLong = (url) => url.search.length > LONGEST_QUERY;

function address(pathname = location.pathname) {
  const [carried, long] = [only(link.values, (key) => !isOwn(key)), new Map()];
  const size = ([key, value]) => key.length + value.length;
  // Cut first, or a long paste would be encoded in full at every step.
  while (
    query([...carried].map(([key, value]) => [key, value.slice(0, LONGEST_QUERY)])).length >
      LONGEST_QUERY
  ) {
    const [key, value] = [...carried].reduce((a, b) => (size(a) >= size(b) ? a : b));
    long.set(key, value);
    carried.delete(key);
  }
  link.omitted = [...long.keys()];
  const named = [...link.omitted, ...link.missing];
  if (named.length) carried.set(OMITTED, named.join().slice(0, 100));
  if (long.size) carried.set(KEPT, kept.keepOnce("long.", [...long]));
  return pathname + (carried.size ? `?${query(carried)}` : "");
}

function write(values, isStep) {
  const keys = [...new Set([...link.values.keys(), ...values.keys()])];
  const changed = keys.filter((key) => values.get(key) !== link.values.get(key));
  link.values = values;
  const target = address();
  if (target !== location.pathname + location.search) {
    history[isStep ? "pushState" : "replaceState"](null, "", target);
  }
  return changed;
}

/** The link's values after an edit. */
export function edited({ sets = {}, clears = [] }) {
  const named = (patterns, key, value) =>
    patterns.some((pattern) =>
      pattern === key || (matches(pattern, key) && !lasts(key, value) && !isOwn(key))
    );
  // The answers about a box's text go with that text.
  const isTyped = (key) =>
    link.typed.has(key.split("-doubt")[0]) && !(key.split("-doubt")[0] in sets);
  const removed = Object.keys(sets).filter((key) => sets[key] === null);
  const values = only(
    link.values,
    (key, value) => !named(removed, key, value) && (isTyped(key) || !named(clears, key, value)),
  );
  for (const [key, value] of Object.entries(sets)) if (value !== null) values.set(key, value);
  return values;
}

const undoName = () => `undo.${link.path}`;

/** A step that Back undoes. `box` is the key of the data box that was typed in, if any. */
export function edit(change, box) {
  const values = edited(change);
  const lost = [...link.typed].filter((key) =>
    key !== box && link.values.has(key) && values.get(key) !== link.values.get(key)
  );
  if (lost.length) {
    kept.keep(undoName(), {
      keys: lost,
      values: [...only(link.values, (key) => !isOwn(key))],
    });
  }
  lost.forEach((key) => link.typed.delete(key));
  if (box) link.typed.add(box);
  link.missing = [];
  tell("edited", write(values, true));
}

/** A release in an explorer, which Back passes over. */
export const drag = (sets) => tell("dragged", write(edited({ sets }), false));

/** A change that leaves the page as it is drawn. */
export const amend = (sets) => write(edited({ sets }), false);

/** The view whose typed data an edit replaced, unless they are back. */
export function replacedView() {
  const saved = kept.recall(undoName());
  const values = new Map(saved?.values);
  return saved?.keys.some((key) => link.values.get(key) !== values.get(key)) ? values : null;
}

export function bringBack() {
  const values = only(replacedView(), (key, value) => !lasts(key, value));
  kept.forget(undoName());
  edit({ sets: { "*": null, ...Object.fromEntries(values) } });
}

/** Open another lesson, with projector mode and the guide or a hidden answer carried along. */
export function go(url) {
  const carried = only(link.values, lasts);
  if (link.values.has(GUIDE)) {
    carried.delete(ANSWER);
    if (!url.search) carried.set(GUIDE, "1");
  }
  for (const [key, value] of carried) {
    if (!url.searchParams.has(key)) url.searchParams.set(key, value);
  }
  take(url);
  history.pushState(null, "", address(url.pathname) + url.hash);
  tell("arrived");
}
