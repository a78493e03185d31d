// The projected side of a room: how to join, the answers as they come, and the host's buttons.

import { assign, html, write } from "../dom.js";
import { isLocal, Refusal, request, tellRoom, wordsFor } from "../requests.js";
import { download } from "../saving.js";

const LOOK_MILLISECONDS = 250;
const LOCAL =
  "No phone can open this address. Start the app with “likelihood-lab --classroom”, and open the address that it prints.";

function invitation(code) {
  const address = location.origin + location.pathname;
  const picture = html("img", { alt: "QR code of the room's address" });
  request("../api/qr", address).then(async (reply) => (picture.src = await reply.text()), () => {});
  const lead = address.replace(/^https?:\/\//, "").slice(0, -code.length);
  return [
    picture,
    html("p", { class: "lab-address" }, lead, html("wbr"), html("b", {}, code)),
    ...(isLocal() ? [html("p", { class: "lab-note lab-warning" }, LOCAL)] : []),
  ];
}

/** `show` draws the room's news. */
export function board(host, show) {
  const [room, code] = [location.pathname, location.pathname.split("/").pop()];
  let news = { count: 0 };
  let orders = 0;
  const count = html("p", { class: "lab-count", role: "status" });
  const trouble = html("p", { class: "lab-note lab-error", role: "alert", hidden: "" });
  const report = (error) => {
    trouble.hidden = !error;
    if (error) write(trouble, wordsFor(error));
  };

  function take(reply) {
    news = { ...news, ...reply };
    const state = news.closed ? " · closed" : "";
    write(count, `${news.count.toLocaleString("en")} answer${news.count === 1 ? "" : "s"}${state}`);
    assign(reveal, { "aria-pressed": news.shown });
    close.hidden = news.closed;
    show(news);
  }

  async function order(action, content) {
    const reply = await (await tellRoom(room, action, content)).json();
    orders += 1;
    take(reply);
  }

  const button = (words, run) =>
    html(
      "button",
      { type: "button", class: "lab-button", onclick: () => run().catch(report) },
      words,
    );
  const reveal = button("Show the answer", () => order("show", !news.shown));
  const close = button("Close the room", () => order("close"));
  const save = button(
    "Download CSV",
    async () => download(await (await tellRoom(room, "csv")).blob(), `room-${code}.csv`),
  );
  const back = html("button", { type: "button", class: "lab-button" }, "← Back to the lesson");
  back.onclick = () => history.back();
  const buttons = [reveal, close, save, ...(window.frameElement ? [] : [back])];
  document.body.classList.add("lab-projector");
  document.body.prepend(
    html("aside", {}, ...invitation(code), count, trouble, html("div", {}, ...buttons)),
  );

  async function look() {
    try {
      const before = orders;
      const reply = await (await tellRoom(room, "board", news.version, 5000)).json();
      // A reply that an order has overtaken would undo it.
      if (before === orders) take(reply);
      report(null);
    } catch (error) {
      report(error);
      if (error instanceof Refusal && error.status === 403) return host.remove();
    }
    setTimeout(look, trouble.hidden ? LOOK_MILLISECONDS : 8 * LOOK_MILLISECONDS);
  }
  look();
}
