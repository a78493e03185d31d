// A phone in the room. It keeps an answer until the room has it, and catches up after a sleep.

import { html, write } from "../dom.js";
import { Refusal, tellRoom } from "../requests.js";

const NEWS_MILLISECONDS = 4000;
const RETRY_MILLISECONDS = 1000;
const PATIENCE_MILLISECONDS = 15000;

/** `start(send)` gives the question's view: `show` for the room's news, and `action` for a button. */
export function phone(host, start) {
  let [news, unsent, fault, busy, timer] = [{}, null, null, false, null];
  const status = html("p", { role: "status" });
  const button = html("button", { type: "button", class: "lab-button lab-primary" });
  host.before(html("div", { class: "lab-send" }, status, button));

  const view = start((answer) => {
    if (answer) unsent = answer;
    draw();
    if (answer) exchange();
  });
  button.onclick = () => view.action.run();

  function words() {
    if (fault instanceof Refusal) return fault.message;
    if (fault) {
      return unsent ? "No connection. This will be sent when it is back." : "No connection.";
    }
    if (unsent) return "Sending…";
    if (news.shown) return "The answer is shown.";
    return news.closed ? "This room is closed." : view.words(news.mine);
  }

  function draw() {
    const over = Boolean(news.shown || news.closed);
    write(status, words());
    button.hidden = over || !view.action;
    write(button, view.action?.label(news.mine) ?? "");
    view.show({ ...news, over });
  }

  /** One request at a time, so that answers arrive in the order they were given. */
  async function exchange() {
    if (busy) return;
    busy = true;
    clearTimeout(timer);
    const sent = unsent;
    const action = sent ? "answer" : "mine" in news ? "news" : "join";
    try {
      const reply = await tellRoom(location.pathname, action, sent, PATIENCE_MILLISECONDS);
      news = { ...news, ...await reply.json() };
      fault = null;
    } catch (error) {
      fault = error;
    }
    const passing = fault && (!(fault instanceof Refusal) || fault.status === 429);
    if (!passing && unsent === sent) unsent = null;
    busy = false;
    const pause = passing ? RETRY_MILLISECONDS : unsent ? 0 : NEWS_MILLISECONDS;
    timer = setTimeout(whenAwake, pause * (1 + Math.random() / 2));
    draw();
  }

  const whenAwake = () => (unsent || !document.hidden) && exchange();
  document.addEventListener("visibilitychange", whenAwake);
  addEventListener("online", whenAwake);
  draw();
  exchange();
}
