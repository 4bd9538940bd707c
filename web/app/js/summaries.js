// A record in a few words, for lists and headings.

import { counted, endingText, moveName, ruleNames, t } from "#view/words.js";

/**
 * The names that the page gives a game are stored in English.
 * @param {string} name
 */
export function playerName(name) {
  const chinese = name
    .replace(/^Human$/, "我")
    .replace(/^Guzhi level (\d+)$/, "Guzhi $1 级")
    .replace(/^Guzhi article$/, "经典算法")
    .replace(/^Guzhi proof$/, "必胜证明");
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
