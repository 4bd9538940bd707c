// The board with its buttons, and any line that is being stepped through on it.

import { board } from "#view/board.js";
import { button } from "#view/controls.js";
import { h, redraw } from "#view/dom.js";
import { layout } from "#view/drawing.js";
import { prefer, preferences } from "#view/preferences.js";
import { other, t } from "#view/words.js";

/** @type {Record<string, number>} */
const STEPS = { Home: -Infinity, PageUp: -1, ArrowLeft: -1, ArrowRight: 1, PageDown: 1, End: Infinity };

/** @type {{ line: Line, count: number } | null} */
let preview = null;
/** @type {Line | null} The line under the pointer. */
let glimpse = null;
/** @type {Stage["place"] | null} */
let shownPlace = null;

/**
 * @param {Line} line
 * @param {number} count How many of its moves to show.
 */
export function showLine(line, count) {
  [preview, glimpse] = [{ line, count }, null];
}

/** @param {Line | null} line */
export function glimpseLine(line) {
  glimpse = line;
}

export function closeLine() {
  preview = glimpse = null;
}

/** The line that is being stepped through, and how many of its moves are on the board. */
export function previewed() {
  return preview;
}

/** @param {number} steps */
function step(steps) {
  if (!shownPlace) return;
  const { at, first, last, go } = shownPlace;
  const place = Math.max(first, Math.min(last, at + steps));
  if (place !== at) go(place);
}

/**
 * Whether a key is meant for the page, and not for a field, a dialog or the browser.
 * @param {KeyboardEvent} event
 */
export function isShortcut(event) {
  const isElsewhere =
    event.target instanceof Element && event.target.closest("input[type=text], textarea, select, dialog");
  return !isElsewhere && !event.altKey && !event.ctrlKey && !event.metaKey;
}

document.addEventListener("keydown", (event) => {
  const steps = STEPS[event.key];
  if (!isShortcut(event)) return;
  if (steps) step(steps);
  else if (event.key === "f") flip();
  else if (event.key === "Escape" && preview) closeLine();
  else if (event.key === "Escape" && event.target instanceof HTMLElement) event.target.blur();
  else return;
  event.preventDefault();
  redraw();
});

/** Upside down as it is seen now, however it has been turned. */
function flip() {
  prefer({ isFlipped: !preferences.isFlipped, quarterTurns: (4 - preferences.quarterTurns) % 4 });
}

/**
 * @param {Scene} scene
 * @param {Line} line
 * @param {number} count
 * @returns {Scene}
 */
function withLine({ width, height, stones }, { colour, cells }, count) {
  const added = cells
    .slice(0, count)
    .map((cell, index) => ({ cell, colour: index % 2 ? other(colour) : colour, number: index + 1 }));
  const old = stones.map(({ cell, colour }) => ({ cell, colour }));
  return { width, height, stones: [...old, ...added], last: added.at(-1)?.cell, isNumbered: true };
}

/** @param {Stage} stage */
export function stage({ scene, hand, onCell, place, onKeep }) {
  const open = preview;
  shownPlace = open
    ? { at: open.count, first: 0, last: open.line.cells.length, go: (count) => showLine(open.line, count) }
    : place;
  const { at, first, last } = shownPlace;
  const plain = { ...scene, isNumbered: preferences.isNumbered };
  const shown = glimpse ? withLine(scene, glimpse, Infinity) : open ? withLine(scene, open.line, open.count) : plain;
  const { across, down } = layout(scene);
  const turn = () => prefer({ quarterTurns: (preferences.quarterTurns + 1) % 4 });
  const number = () => prefer({ isNumbered: !preferences.isNumbered });
  const viewButtons = [
    button(t("Move numbers", "显示手数"), number, { icon: "numbers", isBare: true, pressed: preferences.isNumbered }),
    button(t("Flip the board", "翻转棋盘"), flip, { icon: "flip", isBare: true }),
    button(t("Turn the board", "旋转棋盘"), turn, { icon: "turn", isBare: true }),
  ];
  const lineButtons = open && [
    onKeep &&
      button(t("Keep", "加入棋谱"), () => onKeep({ ...open.line, cells: open.line.cells.slice(0, at) }), {
        disabled: !at,
      }),
    button(t("Close the line", "退出变化"), closeLine, { icon: "close", isBare: true }),
  ];
  return h(
    "div",
    { class: `stage ${open ? "previewing" : ""}`, style: `--aspect: ${across / down}` },
    board(shown, open ? null : hand, onCell),
    h(
      "div",
      { class: "toolbar" },
      button(t("First", "开头"), () => step(-Infinity), { icon: "first", isBare: true, disabled: at <= first }),
      button(t("Back", "后退"), () => step(-1), { icon: "back", isBare: true, disabled: at <= first }),
      h("span", { class: "counter" }, `${at} / ${last}`),
      button(t("Forward", "前进"), () => step(1), { icon: "forward", isBare: true, disabled: at >= last }),
      button(t("Last", "末尾"), () => step(Infinity), { icon: "last", isBare: true, disabled: at >= last }),
      h("div", { class: "actions" }, lineButtons || viewButtons),
    ),
  );
}
