// A record in a few words, for lists and headings.

import { h } from "#view/dom.js";
import { counted, endingText, moveName, ruleNames, t } from "#view/words.js";

/**
 * The names that the page gives a game are stored in English.
 * @param {string} name
 */
export function playerName(name) {
  const chinese = name
    .replace(/^Human$/, "我")
    .replace(/^Guzhi level (\d+)$/, "Guzhi $1 级")
    .replace(/^Guzhi article$/, "经典算法");
  return t(name, chinese);
}

/** @param {Summary} summary */
export function summaryTitle({ players, title, first_moves, moves }) {
  if (players.some(Boolean)) return players.map((name) => playerName(name) || "?").join(" – ");
  const start = first_moves.map(moveName).join(" ") + (moves > first_moves.length ? " …" : "");
  return title || start || t("A position", "局面");
}

/** @param {Summary} summary */
export function summaryFacts({ result, moves, date, players, title, rule, size }) {
  const terms = [ruleNames()[rule], size !== "15×15" && size];
  return [result && endingText(result), counted(moves, "move", "手"), date, players.some(Boolean) && title, ...terms];
}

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
  const oninput = (/** @type {Event} */ event) => search(/** @type {HTMLInputElement} */ (event.target).value);
  return h("input", { type: "text", "aria-label": label, placeholder: label, value, oninput });
}
