// Messages: one that passes, over the page, and warnings that stay in the panel until they are closed.

import { button } from "#view/controls.js";
import { h, redraw } from "#view/dom.js";
import { said } from "#view/messages.js";
import { t } from "#view/words.js";

/** @typedef {[string, () => void]} Action */
/** @typedef {"storage" | "engine" | "open"} Topic */

/** @type {{ text: string, action: Action | undefined } | null} */
let passing = null;
let timer = 0;
/** @type {Map<Topic, { text: () => string, retry: (() => void) | undefined }>} */
const warnings = new Map();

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

/**
 * @param {Topic} topic
 * @param {() => string} text
 * @param {() => void} [retry]
 */
export function warn(topic, text, retry) {
  warnings.set(topic, { text, retry });
  redraw();
}

/** @param {Topic} topic */
export function withdraw(topic) {
  warnings.delete(topic);
}

export function warningCount() {
  return warnings.size;
}

/** @param {unknown} error */
export function causeOf(error) {
  return said(error instanceof Error ? error.message : String(error));
}

export function warningCards() {
  return [...warnings].map(([topic, { text, retry }]) =>
    h(
      "section",
      { class: "card warning", role: "alert" },
      h("p", {}, text()),
      retry
        ? button(t("Try again", "重试"), retry)
        : button(t("Close", "关闭"), () => withdraw(topic), { icon: "close", isBare: true }),
    ),
  );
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
