// A message that passes, over the page.

import { button } from "#view/controls.js";
import { h, redraw } from "#view/dom.js";

/** @typedef {[string, () => void]} Action */

/** @type {{ text: string, action: Action | undefined } | null} */
let passing = null;
let timer = 0;

/**
 * @param {string} text
 * @param {Action} [action]
 */
export function tell(text, action) {
  dismiss();
  passing = { text, action };
  timer = setTimeout(dismiss, action ? 7000 : 3500);
}

export function dismiss() {
  clearTimeout(timer);
  passing = null;
  redraw();
}

export function toast() {
  const action = passing?.action;
  const act = () => {
    dismiss();
    action?.[1]();
  };
  const message = passing && h("div", { class: "toast" }, h("p", {}, passing.text), action && button(action[0], act));
  return h("div", { class: "toasts", role: "alert" }, message);
}
