// A room that chooses among a question's options. The server made their HTML, from Markdown.

import { assign, html, write } from "../dom.js";

function labelled(element, option, index) {
  const words = html("span");
  words.innerHTML = `(${"abcdefgh"[index]}) ${option}`;
  element.prepend(words);
  return element;
}

/** Lists `rows`, and returns what marks the right one and says why. */
function listing(host, rows) {
  const why = html("p", { class: "lab-note lab-warning lab-correct", hidden: "" });
  host.append(...rows, why);
  return ({ solution }) => {
    rows.forEach((row, index) => row.classList.toggle("lab-key", solution?.right === index));
    if (solution && why.hidden) {
      why.innerHTML = `<b>(${"abcdefgh"[solution.right]})</b> ${solution.why}`;
    }
    why.hidden = !solution;
  };
}

function board(host, { options }) {
  const rows = options.map((option, index) =>
    labelled(html("div", { class: "lab-option lab-tally" }, html("b")), option, index)
  );
  const reveal = listing(host, rows);
  return (news) => {
    rows.forEach((row, index) => {
      const count = (news.tally ?? []).filter(([chosen]) => chosen === index).length;
      row.style.setProperty("--share", `${100 * count / (news.count || 1)}%`);
      write(row.lastChild, String(count));
    });
    reveal(news);
  };
}

function phone(host, { options }, send) {
  const rows = options.map((option, index) => {
    const onclick = () => send([index]);
    return labelled(
      html("button", { type: "button", class: "lab-option", onclick }),
      option,
      index,
    );
  });
  const reveal = listing(host, rows);
  return {
    words: (mine) => (mine ? "Sent. You may change it." : "Choose one."),
    show(news) {
      rows.forEach((row, index) => {
        assign(row, { "aria-pressed": news.mine?.[0] === index }).disabled = news.over;
      });
      reveal(news);
    },
  };
}

export const predicting = { board, phone };
