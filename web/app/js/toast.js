// Short messages over the page.

import { button } from "#view/controls.js";
import { h, redraw } from "#view/dom.js";
import { t } from "#view/words.js";

/** @typedef {[string, () => void]} Action */

/** @type {{ text: string, isWarning: boolean, action: Action | undefined } | null} */
let shown = null;
let timer = 0;

/**
 * Goes away by itself.
 * @param {string} text
 * @param {Action} [action]
 */
export function tell(text, action) {
  show({ text, isWarning: false, action });
  timer = setTimeout(dismiss, action ? 10_000 : 3500);
}

/**
 * Stays until it is closed.
 * @param {string} text
 * @param {Action} [action]
 */
export function warn(text, action) {
  show({ text, isWarning: true, action });
}

export function dismiss() {
  show(null);
}

/** A change to the record outdates what was told, and above all an offer to undo. */
export function outdate() {
  if (!shown?.isWarning) dismiss();
}

/** @param {typeof shown} message */
function show(message) {
  clearTimeout(timer);
  shown = message;
  redraw();
}

/** @param {unknown} error */
export function causeOf(error) {
  return error instanceof Error ? error.message : String(error);
}

export function toast() {
  const action = shown?.action;
  const act = () => {
    dismiss();
    action?.[1]();
  };
  const message =
    shown &&
    h(
      "div",
      { class: `toast ${shown.isWarning ? "warning" : ""}` },
      h("p", {}, shown.text),
      action && button(action[0], act),
      shown.isWarning && button(t("Close", "关闭"), dismiss, { icon: "close", isBare: true }),
    );
  return h("div", { class: "toasts", role: "alert" }, message);
}
