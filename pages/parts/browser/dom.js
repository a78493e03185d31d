// Small builders. Words always enter as text nodes, so a visitor's text cannot become markup.

export function assign(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
  }
  return node;
}

function build(node, attributes, children) {
  assign(node, attributes).append(...children);
  return node;
}

export const html = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const written = new WeakMap();

/** For a node that holds only these words. A new text node would need its box built again. */
export function write(node, text) {
  const before = written.get(node);
  if (before === text) return;
  written.set(node, text);
  if (before && text) node.firstChild.data = text;
  else node.textContent = text;
}

export function show(node, visible) {
  node.toggleAttribute("hidden", !visible);
}
