// A room that drags its guesses on an explorer.

import { Graph } from "../live.js";
import { LightExplorer, mapPanels, panelsOf, withoutControls } from "./explorer.js";

const LOOK = { kind: "dots", role: "probe", symbol: "circle", width: 1, dash: "solid" };

/** The answer starts hidden. Handles that Python would act on still serve to point with. */
const asked = (data) => ({
  ...data,
  scene: { ...data.scene, redrawn: false },
  moved: { ...data.moved, answer: 0 },
});
const named = (names, guess) => Object.fromEntries(names.map((name, i) => [name, guess[i]]));

function arrayNode(values) {
  const bytes = new Uint8Array(Float64Array.from(values).buffer);
  return ["array", btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))];
}

/** `scene` with a dot wherever each guess would put each handle. */
function withGuesses(scene, state, guesses, known) {
  const graph = new Graph(scene.nodes, state);
  const nodes = [...scene.nodes];
  const add = (node) => nodes.push(node) - 1;
  const place = (guess, { x, y }) => {
    const key = JSON.stringify([guess, x, y]);
    if (!known.has(key)) {
      for (const [name, value] of Object.entries(guess)) graph.set(name, value);
      known.set(key, [graph.number(x), graph.number(y)]);
    }
    return known.get(key);
  };
  const size = guesses.length > 200 ? 5 : guesses.length > 40 ? 7 : 10;
  const look = { ...LOOK, size, opacity: 0.55, when: add(["number", 1]), name: "a guess" };
  // A slice's curve passes through the board's own probe, so other guesses would not lie on it.
  const showsWholeGuess = ({ handles }) =>
    Object.keys(guesses[0]).every((name) => handles.some(({ moves }) => name in moves));
  const whole = panelsOf(scene).some(showsWholeGuess);
  const marked = mapPanels(scene, (panel) => {
    if (!(whole ? showsWholeGuess(panel) : panel.handles.length)) return panel;
    const places = guesses.flatMap((guess) => panel.handles.map((each) => place(guess, each)));
    // One that is off the plot, as where ℓ = −∞, stands on its edge.
    const coordinates = [panel.figure.layout.xaxis, panel.figure.layout.yaxis].map(
      ({ range: [low, high] }, axis) =>
        add(arrayNode(places.map((at) => (at[axis] > low ? Math.min(at[axis], high) : low)))),
    );
    return {
      ...panel,
      marks: [...panel.marks, { ...look, coordinates }],
      legend: [...panel.legend, look],
    };
  });
  return { ...marked, nodes };
}

function board(host, data) {
  let [drawn, guesses, known, setting] = [{}, [], new Map(), "{}"];
  const adapt = (scene, state) => {
    const others = JSON.stringify({ ...state, ...named(data.names, []) });
    if (others !== setting) [known, setting] = [new Map(), others];
    const plain = withoutControls({ ...scene, hint: "" }, ({ name }) => name === "answer");
    return guesses.length ? withGuesses(plain, state, guesses, known) : plain;
  };
  const onRelease = () => explorer.redraw();
  let explorer;
  return (news) => {
    explorer ??= new LightExplorer(host, asked(data), { adapt, onRelease, projector: true });
    if (news.version === drawn.version && news.shown === drawn.shown) return;
    drawn = news;
    guesses = (news.tally ?? []).map((guess) => named(data.names, guess));
    explorer.moved.answer = Number(news.shown);
    explorer.redraw();
  };
}

function phone(host, data, send) {
  let [touched, shown] = [false, false];
  const adapt = (scene) => withoutControls({ ...scene, hint: "" }, () => true);
  const onRelease = () => {
    touched = true;
    send(null);
  };
  const explorer = new LightExplorer(host, asked(data), { adapt, onRelease });
  const guess = () => data.names.map((name) => explorer.liveState[name]);
  const isSent = (mine) => String(mine) === String(guess());
  return {
    action: { label: (mine) => (mine ? "Send again" : "Send my guess"), run: () => send(guess()) },
    words: (mine) =>
      !mine
        ? "Drag the orange point to your guess."
        : isSent(mine)
        ? "Sent. You may change it."
        : "Moved, and not yet sent.",
    show(news) {
      if (news.mine && !touched) {
        touched = true;
        Object.assign(explorer.moved, named(data.names, news.mine));
        explorer.draw();
        send(null);
      }
      if (shown === Boolean(news.shown)) return;
      shown = !shown;
      explorer.moved.answer = Number(shown);
      explorer.draw();
    },
  };
}

export const guessing = { board, phone };
