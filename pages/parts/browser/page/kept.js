// This tab's own storage, for typed data that the address does not hold. It outlasts a reload.

const PREFIX = "likelihood-lab.";
/** Also serves where the browser refuses storage. The oldest entry comes first. */
const memory = new Map();
const MOST_IN_MEMORY = 40;

const storedNames = () => Object.keys(sessionStorage).filter((name) => name.startsWith(PREFIX));

function store(name, text) {
  // When storage is full, older pastes make way. Their names sort by age.
  const older = storedNames().filter((each) => each !== name).sort();
  for (;;) {
    try {
      return sessionStorage.setItem(name, text);
    } catch (full) {
      if (!older.length) throw full;
      sessionStorage.removeItem(older.shift());
    }
  }
}

function ifAllowed(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

export function keep(name, value) {
  const text = JSON.stringify(value);
  memory.set(name, text);
  if (memory.size > MOST_IN_MEMORY) memory.delete(memory.keys().next().value);
  ifAllowed(() => store(PREFIX + name, text));
}

export function recall(name) {
  const text = memory.get(name) ?? ifAllowed(() => sessionStorage.getItem(PREFIX + name));
  if (text) memory.set(name, text);
  return ifAllowed(() => JSON.parse(text));
}

export function forget(name) {
  memory.delete(name);
  ifAllowed(() => sessionStorage.removeItem(PREFIX + name));
}

/** Keep `value` under `prefix` and a mark, which is returned. An equal value keeps its mark. */
export function keepOnce(prefix, value) {
  const text = JSON.stringify(value);
  const [known] = [...memory].find(([name, held]) => name.startsWith(prefix) && held === text) ??
    [];
  if (known) return known.slice(prefix.length);
  const mark = Date.now().toString(36) + Math.random().toString(36).slice(2, 6);
  keep(prefix + mark, value);
  return mark;
}
