// Turns what the visitor does into edits of the link. A control that is not used reports nothing.

import { wordsFor } from "../requests.js";
import { download } from "../saving.js";
import { bringBack, edit, go, isTooLong } from "./link.js";
import { placeOpenMenu } from "./menu.js";
import { fetchFile, upload } from "./server.js";
import { hideStatus, showStatus } from "./status.js";

const fieldOf = (input) => input.closest?.("[data-edit][data-key]");
const editOf = (element) => JSON.parse(element.dataset.edit);

function valueOf(input, field) {
  if (input.matches("[role=switch]")) return input.checked ? "1" : "0";
  if (input.type === "checkbox") {
    return [...field.querySelectorAll(":checked")].map((each) => each.value).join(".");
  }
  return input.value;
}

function send(input) {
  const field = fieldOf(input);
  if (input.validity.badInput) return input.reportValidity();
  input.unsent = false;
  const { key, default: usual, typed } = field.dataset;
  const value = valueOf(input, field);
  const unset = value === usual || (input.type === "number" && !value);
  const change = editOf(field);
  edit(
    { ...change, sets: { ...change.sets, [key]: unset ? null : value } },
    typed === undefined ? undefined : key,
  );
}

/** A phone's button takes no focus, so a box may not have been left. */
function sendTypedText() {
  for (const input of document.querySelectorAll("[data-edit] :is(input, textarea)")) {
    if (input.unsent && !input.form) send(input);
  }
}

async function busyWith(words, work) {
  showStatus(words, { done: 0 });
  try {
    await work();
    hideStatus();
  } catch (error) {
    showStatus(wordsFor(error), { offer: ["Close", hideStatus] });
  }
}

function lessonAddress(anchor) {
  const url = new URL(anchor.href);
  const isLesson = window.lab.paths.some((path) =>
    new URL(`./${path}`, location.href).href === url.origin + url.pathname
  );
  return isLesson && url;
}

document.addEventListener("input", ({ target }) => {
  if (fieldOf(target) && target.matches("[type=text], [type=number], textarea")) {
    target.unsent = true;
  }
});

document.addEventListener("change", ({ target }) => {
  if (!fieldOf(target) || target.form) return;
  if (target.type === "file") {
    const [file] = target.files;
    if (file) {
      busyWith("Sending your file…", () => upload(file, editOf(fieldOf(target)))).then(
        () => (target.value = ""),
      );
    }
  } else if (target.unsent !== false) send(target);
  target.unsent = undefined;
});

// Text that was typed and then put back as it was fires no change.
document.addEventListener("focusout", ({ target }) => target.form || (target.unsent = undefined));

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.edit) return;
  event.preventDefault();
  send(event.target.querySelector("input"));
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) sendTypedText();
  if (event.key === "Escape") {
    event.target.closest?.(".lab-fold[open]")?.firstChild.focus();
    closeMenus();
  }
});

function closeMenus(except) {
  for (const menu of document.querySelectorAll(":is(.lab-fold, .lab-save)[open]")) {
    if (!menu.contains(except ?? null)) menu.open = false;
  }
}

// With no picture, closing a menu moves what is below it, so that must wait for the click.
document.addEventListener("pointerdown", ({ target }) => {
  if (document.body.classList.contains("lab-exploring")) closeMenus(target);
});
document.addEventListener(
  "click",
  ({ target, isTrusted }) => isTrusted && closeMenus(target),
  true,
);

document.addEventListener("click", (event) => {
  const anchor = event.target.closest("a[href]:not(.lab-note a)");
  const lesson = anchor && lessonAddress(anchor);
  const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  const url = lesson && (!elsewhere || isTooLong(lesson)) && lesson;
  const button = event.target.closest("button");
  if (url || button) sendTypedText();
  if (url) {
    event.preventDefault();
    closeMenus();
    document.body.classList.remove("lab-unfolded");
    go(url);
  } else if (button?.dataset.edit) edit(editOf(button));
  else if (button?.dataset.file) {
    const name = button.dataset.file;
    busyWith("Making the file…", async () => download(await fetchFile(name), name));
  } else if (button?.matches(".lab-bring-back")) bringBack();
  else if (button?.matches(".lab-unfold")) document.body.classList.toggle("lab-unfolded");
});

// A menu opens towards whichever side has room. This event does not bubble.
document.addEventListener(
  "toggle",
  ({ target }) => {
    if (!target.matches(".lab-fold[open]")) return;
    closeMenus(target);
    placeOpenMenu();
  },
  true,
);
