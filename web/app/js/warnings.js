// Warnings, which stay in the panel until they are closed or no longer hold.

import { button } from "#view/controls.js";
import { h, redraw } from "#view/dom.js";
import { t } from "#view/words.js";

/** @typedef {"storage" | "engine" | "open"} Topic */

/** @type {Map<Topic, { text: () => string, retry: (() => void) | undefined }>} */
const warnings = new Map();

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
