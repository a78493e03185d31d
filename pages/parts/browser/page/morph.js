// Brings an element up to new HTML, keeping focus, open menus and text that is still being typed.

import { placeOpenMenu } from "./menu.js";

const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? node.className ?? ""}`;

function update(node, fresh) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.nodeValue !== fresh.nodeValue) node.nodeValue = fresh.nodeValue;
    return;
  }
  const { value, checked } = fresh;
  for (const { name } of [...node.attributes]) {
    if (!fresh.hasAttribute(name) && name !== "open") node.removeAttribute(name);
  }
  for (const each of fresh.attributes) {
    if (node.getAttribute(each.name) !== each.value) node.setAttribute(each.name, each.value);
  }
  updateChildren(node, fresh);
  if (node.matches("[type=radio], [type=checkbox]")) node.checked = checked;
  else if (
    node.matches("input:not([type=file]), textarea, select") && !node.unsent && node.value !== value
  ) node.value = value;
}

function updateChildren(parent, fresh) {
  const spare = [...parent.childNodes];
  const wanted = [...fresh.childNodes].map((child) => {
    const index = spare.findIndex((node) => identity(node) === identity(child));
    if (index < 0) return child;
    const [node] = spare.splice(index, 1);
    update(node, child);
    return node;
  });
  spare.forEach((node) => node.remove());
  wanted.forEach((node, index) =>
    parent.childNodes[index] !== node && parent.insertBefore(node, parent.childNodes[index] ?? null)
  );
}

export function morph(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  updateChildren(element, template.content);
  placeOpenMenu();
}
