// Black's win rate through a game.

import { h } from "#view/dom.js";
import { t } from "#view/words.js";

const [WIDTH, HEIGHT, PAD] = [360, 96, 6];
/** The room for the labels, at the left and below. */
const [LEFT, BELOW] = [34, 16];
const MOST_TICKS = 8;

/** @param {Verdict} move */
export function blacksRate({ colour, win_rate }) {
  return colour === "black" ? win_rate : 1 - win_rate;
}

/** @param {ReviewView} review */
export function graph({ moves, first, last, at, go }) {
  const [span, across] = [Math.max(1, last - first), WIDTH - LEFT - PAD];
  const x = (/** @type {number} */ number) => LEFT + (across * (number - first)) / span;
  const level = (/** @type {number} */ rate) => HEIGHT - PAD - (HEIGHT - 2 * PAD) * rate;
  const y = (/** @type {Verdict} */ move) => level(blacksRate(move));
  const start = moves[0];
  const curve =
    start && `M${x(start.number - 1)} ${y(start)}${moves.map((move) => `L${x(move.number)} ${y(move)}`).join("")}`;
  const scrub = (/** @type {PointerEvent} */ event) => {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    const share = ((WIDTH * (event.clientX - box.left)) / box.width - LEFT) / across;
    if (event.buttons) go(Math.min(last, first + Math.round(span * Math.max(0, share))));
  };
  const gap = [1, 2, 5, 10, 20, 50].find((gap) => span <= MOST_TICKS * gap) ?? 100;
  const ticks = Array.from({ length: Math.floor(last / gap) }, (_, index) => gap * (index + 1));
  return h(
    "svg",
    {
      class: "graph",
      viewBox: `0 0 ${WIDTH} ${HEIGHT + BELOW}`,
      role: "img",
      "aria-label": t("Black's win rate after each move", "每手之后的黑方胜率"),
      onpointerdown: scrub,
      onpointermove: scrub,
    },
    start && h("path", { class: "whites", d: `${curve}V0H${x(start.number - 1)}z` }),
    start && h("path", { class: "blacks", d: `${curve}V${HEIGHT}H${x(start.number - 1)}z` }),
    h("rect", { x: LEFT, y: 0.5, width: across, height: HEIGHT - 0.5 }),
    h("path", { class: "even", d: `M${LEFT} ${HEIGHT / 2}h${across}` }),
    [0, 0.5, 1].map((rate) => h("text", { x: LEFT - 4, y: level(rate) + 4, "text-anchor": "end" }, `${100 * rate}%`)),
    h("text", { x: LEFT - 4, y: HEIGHT + 13, "text-anchor": "end" }, t("move", "手数")),
    ticks.map((tick) => tick > first && h("text", { x: x(tick), y: HEIGHT + 13, "text-anchor": "middle" }, tick)),
    at >= first && h("path", { class: "now", d: `M${x(at)} 0V${HEIGHT}` }),
    moves.map((move) => move.grade && h("circle", { class: move.grade, cx: x(move.number), cy: y(move), r: 4 })),
  );
}
