// Black's win rate through a game.

import { h } from "#view/dom.js";
import { t } from "#view/words.js";

const [WIDTH, HEIGHT, PAD] = [360, 104, 6];

/** @param {Verdict} move */
export function blacksRate({ colour, win_rate }) {
  return colour === "black" ? win_rate : 1 - win_rate;
}

/** @param {ReviewView} review */
export function graph({ moves, first, last, at, go }) {
  const span = Math.max(1, last - first);
  const x = (/** @type {number} */ number) => (WIDTH * (number - first)) / span;
  const y = (/** @type {Verdict} */ move) => HEIGHT - PAD - (HEIGHT - 2 * PAD) * blacksRate(move);
  const start = moves[0];
  const curve =
    start && `M${x(start.number - 1)} ${y(start)}${moves.map((move) => `L${x(move.number)} ${y(move)}`).join("")}`;
  const scrub = (/** @type {PointerEvent} */ event) => {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    const share = Math.max(0, Math.min(1, (event.clientX - box.left) / box.width));
    if (event.buttons) go(Math.min(last, first + Math.round(span * share)));
  };
  return h(
    "svg",
    {
      class: "graph",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": t("Black's win rate after each move", "每手之后的黑方胜率"),
      onpointerdown: scrub,
      onpointermove: scrub,
    },
    start && h("path", { class: "whites", d: `${curve}V0H${x(start.number - 1)}z` }),
    start && h("path", { class: "blacks", d: `${curve}V${HEIGHT}H${x(start.number - 1)}z` }),
    h("path", { class: "even", d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
    h("path", { class: "now", d: `M${x(at)} 0V${HEIGHT}` }),
    moves.map((move) => move.mark && h("circle", { cx: x(move.number), cy: y(move), r: 4 })),
  );
}
