// The board with its buttons.

import { board } from "#view/board.js";
import { button } from "#view/controls.js";
import { h, redraw } from "#view/dom.js";
import { layout } from "#view/layout.js";
import { prefer, preferences } from "#view/preferences.js";
import { t } from "#view/words.js";

/** @type {Record<string, number>} */
const STEPS = { Home: -Infinity, PageUp: -1, ArrowLeft: -1, ArrowRight: 1, PageDown: 1, End: Infinity };
/** A touchpad scrolls in many small parts, of which so many pixels make a step. */
const WHEEL_STEP = 40;

/** @type {Stage | null} */
let shown = null;
let wheeled = 0;

/** @param {number} steps */
function step(steps) {
  if (!shown) return;
  const { at, first, last, go } = shown.place;
  const place = Math.max(first, Math.min(last, at + steps));
  if (place !== at) go(place);
}

/**
 * Whether a key is meant for the page, and not for a field, a dialog or the browser.
 * @param {KeyboardEvent} event
 */
export function isShortcut(event) {
  return isForPage(event) && !event.altKey && !event.ctrlKey && !event.metaKey;
}

/**
 * An open dialog takes every key, also when the control that had the focus is gone.
 * @param {KeyboardEvent} event
 */
export function isForPage({ target }) {
  const isInField = target instanceof Element && target.closest("input[type=text], textarea, select");
  return !isInField && !document.querySelector("dialog[open]");
}

document.addEventListener("keydown", (event) => {
  const steps = STEPS[event.key];
  if (!isShortcut(event)) return;
  if (steps) step(steps);
  else if (event.key === "f") flip();
  else if (event.key === "Escape" && shown?.trial) shown.trial.onClose();
  else if (event.key === "Escape" && event.target instanceof HTMLElement) event.target.blur();
  else return;
  event.preventDefault();
  redraw();
});

/** Upside down as it is seen now, however it has been turned. */
function flip() {
  prefer({ isFlipped: !preferences.isFlipped, quarterTurns: (4 - preferences.quarterTurns) % 4 });
}

/** @param {WheelEvent} event */
function onwheel(event) {
  if (event.ctrlKey) return;
  event.preventDefault();
  wheeled += event.deltaY;
  if (Math.abs(wheeled) < WHEEL_STEP && event.deltaMode === event.DOM_DELTA_PIXEL) return;
  step(Math.sign(wheeled));
  wheeled = 0;
}

/** @param {Stage} stage */
export function stage(stage) {
  shown = stage;
  const { scene, place, trial, banner } = stage;
  const { at, first, last } = place;
  const { across, down } = layout(scene);
  const turn = () => prefer({ quarterTurns: (preferences.quarterTurns + 1) % 4 });
  const number = () => prefer({ isNumbered: !preferences.isNumbered });
  const viewButtons = [
    button(t("Move numbers", "显示手数"), number, { icon: "numbers", isBare: true, pressed: preferences.isNumbered }),
    button(t("Flip the board", "翻转棋盘"), flip, { icon: "flip", isBare: true }),
    button(t("Turn the board", "旋转棋盘"), turn, { icon: "turn", isBare: true, repeats: true }),
  ];
  const lineButtons = trial && [
    trial.onKeep && button(t("Keep", "加入棋谱"), trial.onKeep, { disabled: !at }),
    button(t("Close the line", "退出变化"), trial.onClose, { icon: "close", isBare: true }),
  ];
  /** @type {(label: string, icon: "first" | "back" | "forward" | "last", steps: number) => Tag} */
  const stepper = (label, icon, steps) =>
    button(label, () => step(steps), {
      icon,
      isBare: true,
      repeats: true,
      disabled: steps < 0 ? at <= first : at >= last,
    });
  return h(
    "div",
    { class: `stage ${trial ? "previewing" : ""}`, style: `--aspect: ${across / down}` },
    h(
      "div",
      { class: "frame", onwheel },
      board({ isNumbered: preferences.isNumbered, ...scene }, stage),
      banner && h("p", { class: `banner ${banner.isLow ? "low" : ""}`, "aria-hidden": true }, banner.text),
    ),
    h(
      "div",
      { class: "toolbar" },
      stepper(t("First", "开头"), "first", -Infinity),
      stepper(t("Back", "后退"), "back", -1),
      h("span", { class: "counter" }, `${at} / ${last}`),
      stepper(t("Forward", "前进"), "forward", 1),
      stepper(t("Last", "末尾"), "last", Infinity),
      h("div", { class: "actions" }, lineButtons || viewButtons),
    ),
  );
}
