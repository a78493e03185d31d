// A room in which each phone draws a sample, and the estimates pile up on the board.

import { LightExplorer, withoutControls } from "./explorer.js";

const adapt = (scene) => withoutControls(scene, () => true);

/** Draws whichever scene the server last sent. */
function screen(host, projector) {
  let [explorer, drawn] = [null, null];
  return (data, answer) => {
    if (!data || drawn === `${data.digest}${answer}`) return;
    drawn = `${data.digest}${answer}`;
    explorer ??= new LightExplorer(host, { ...data, moved: { answer } }, { adapt, projector });
    explorer.moved.answer = answer;
    explorer.redraw(data);
  };
}

function board(host) {
  const draw = screen(host, true);
  return (news) => draw(news.tally, Number(news.shown));
}

function phone(host, _data, send) {
  const draw = screen(host, false);
  return {
    action: { label: (mine) => (mine ? "Draw another" : "Draw my sample"), run: () => send([]) },
    words: (
      mine,
    ) => (mine ? "Sent. Another sample would replace it." : "Nobody else will have your sample."),
    show: (news) => draw(news.mine, 1),
  };
}

export const sampling = { board, phone };
