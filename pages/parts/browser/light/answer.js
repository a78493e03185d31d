// The answer to a practice problem in a lesson file, which the app marks.

import { html } from "../dom.js";
import { postJson, wordsFor } from "../requests.js";

export function answerForm(form) {
  const { root, code, kind } = JSON.parse(form.dataset.about);
  const status = form.querySelector("[role=status]");
  let latest;
  form.onsubmit = async (event) => {
    event.preventDefault();
    const answer = event.submitter?.value || form.querySelector("input").value;
    for (const option of form.querySelectorAll(".lab-option")) {
      option.setAttribute("aria-pressed", option === event.submitter);
    }
    const asked = (latest = postJson(`${root}api/mark`, { code, kind, answer }));
    const note = html("p", { class: "lab-note lab-warning" });
    try {
      const { right, feedback } = await asked;
      note.classList.toggle("lab-correct", right);
      note.innerHTML = feedback;
    } catch (error) {
      note.textContent = wordsFor(error);
    }
    if (asked === latest) status.replaceChildren(note);
  };
}
