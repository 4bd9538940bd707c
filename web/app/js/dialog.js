// The one dialog that can be open.

import { button } from "#view/controls.js";
import { h, redraw } from "#view/dom.js";
import { t } from "#view/words.js";

/** @typedef {{ title: () => string, body: () => Content }} Sheet */

/** @type {Sheet | null} */
let shown = null;

/** @param {Sheet | null} sheet */
export function showDialog(sheet) {
  shown = sheet;
  redraw();
}

export function dialog() {
  const close = () => showDialog(null);
  const ref = (/** @type {HTMLDialogElement} */ element) => {
    if (shown && !element.open) element.showModal();
    if (!shown && element.open) element.close();
  };
  // The dialog's own box is covered by its content, so only the backdrop can be the target. A double click on the
  // button that opened it ends there too.
  const onmousedown = (/** @type {MouseEvent} */ event) =>
    event.target === event.currentTarget && event.detail <= 1 && close();
  const top =
    shown &&
    h(
      "div",
      { class: "spread" },
      h("h2", {}, shown.title()),
      button(t("Close", "关闭"), close, { icon: "close", isBare: true }),
    );
  return h(
    "dialog",
    { "aria-label": shown?.title(), ref, oncancel: close, onmousedown },
    shown && h("div", { class: "sheet", key: shown.title() }, top, shown.body()),
  );
}
