// A room's page. On a phone it takes an answer, and at #board it shows them all.

import { board } from "./board.js";
import { guessing } from "./guessing.js";
import { phone } from "./phone.js";
import { predicting } from "./predicting.js";
import { sampling } from "./sampling.js";

const MODES = { guess: guessing, predict: predicting, sample: sampling };

export function room(host, data) {
  const mode = MODES[data.mode];
  if (location.hash === "#board") board(host, mode.board(host, data));
  else phone(host, (send) => mode.phone(host, data, send));
}
