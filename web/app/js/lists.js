// Rows, searches and headings for lists of records and files.

import { button } from "#view/controls.js";
import { h, valueOf } from "#view/dom.js";
import { t } from "#view/words.js";

/**
 * @param {Content} title
 * @param {(string | false | null | undefined)[]} facts
 * @param {() => void} onclick
 */
export function listRow(title, facts, onclick, isCurrent = false) {
  return h(
    "button",
    { type: "button", class: "row entry", "aria-current": isCurrent, onclick },
    h("span", { class: "excerpt" }, title),
    h("span", { class: "note" }, facts.filter(Boolean).join(" · ")),
  );
}

/**
 * @param {string} value
 * @param {(query: string) => void} search
 */
export function searchField(value, search) {
  const label = t("Search names, titles and dates", "搜索名字、标题和日期");
  const oninput = (/** @type {Event} */ event) => search(valueOf(event));
  return h("input", { type: "text", "aria-label": label, placeholder: label, value, oninput });
}

/**
 * The name of a file that is open beside the work, and the button that closes it.
 * @param {FileEntry} entry
 * @param {string} label
 * @param {() => void} close
 */
export function fileHeading({ title }, label, close) {
  return h(
    "div",
    { class: "spread" },
    h("h2", { class: "excerpt" }, title),
    button(label, close, { icon: "close", isBare: true }),
  );
}
