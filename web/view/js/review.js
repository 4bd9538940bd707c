// A reviewed game: the graph, the verdict on the move on the board, the mistakes, and every move.

import { button, card, column, dot } from "#view/controls.js";
import { follow, h } from "#view/dom.js";
import { blacksRate, graph } from "#view/graph.js";
import { balance, outlook, steps } from "#view/lines.js";
import { colourName, moveName, percent, t } from "#view/words.js";

/** A smaller loss is within the noise of a search. */
const NOTICEABLE = 0.01;

/** @param {Verdict} move */
function better({ loss, best }) {
  return loss >= NOTICEABLE ? best.line[0] : undefined;
}

/** @param {Verdict} move */
function markName({ mark, dealt }) {
  if (dealt) return t("dealt", "指定开局");
  return mark && (mark === "missed win" ? t("Missed win", "漏杀") : t("Turning point", "转折点"));
}

/**
 * @param {Verdict | undefined} move
 * @returns {Marker[]}
 */
export function verdictMarkers(move) {
  const cell = move && better(move);
  /** @type {Marker[]} */
  const markers = cell ? [{ cell, kind: "ring", spoken: t("better move", "更好的着法") }] : [];
  if (move?.mark && move.played !== "pass")
    markers.push({ cell: move.played, kind: "mistake", spoken: markName(move) ?? "" });
  return markers;
}

/**
 * @param {ReviewView} review
 * @param {{ above?: Content, instead?: Content, below?: Content }} extras `instead` takes the place of the verdict.
 */
export function reviewCards(review, { above, instead, below }) {
  const move = review.moves.find(({ number }) => number === review.at);
  const rate = balance(move ? blacksRate(move) : null);
  return [
    column(above, card(t("Win rate", "胜率"), rate, graph(review), instead || verdict(move, review)), mistakes(review)),
    column(table(review), below),
  ];
}

/** @param {Verdict} move */
function title({ number, colour, played }) {
  return [dot(colour), `${number}. ${moveName(played)}`];
}

/**
 * @param {Verdict | undefined} move
 * @param {ReviewView} review
 */
function verdict(move, { goBefore }) {
  const attributes = { class: "verdict", "aria-live": "polite" };
  if (!move)
    return h(
      "div",
      attributes,
      h("p", { class: "note" }, t("Step through the game, or click the graph.", "逐手查看，或点击曲线。")),
    );
  const { number, colour, played, best, loss, mark, dealt, comment } = move;
  const cost = t(`gives away ${percent(loss)}`, `损失 ${percent(loss)}`);
  const praise = played === best.line[0] ? t("the best move", "最佳着法") : t("a sound move", "正常着法");
  return h(
    "div",
    attributes,
    h(
      "p",
      {},
      h("b", {}, title(move)),
      " ",
      dealt ? markName(move) : better(move) ? cost : praise,
      " ",
      mark && h("span", { class: "badge" }, markName(move)),
    ),
    better(move) &&
      h(
        "p",
        { class: "note" },
        t(`Better for ${colourName(colour)}: `, `${colourName(colour)}更好的下法：`),
        outlook(best),
      ),
    better(move) && steps({ colour, cells: best.line }, () => goBefore(number)),
    comment && h("p", { class: "comment" }, comment),
  );
}

/** @param {ReviewView} review */
function mistakes({ moves, first, last, at, go, onRetry, isUnfinished }) {
  const marked = moves.filter(({ mark }) => mark);
  const row = (/** @type {Verdict} */ move) =>
    h(
      "li",
      {},
      h(
        "button",
        { type: "button", class: "row", "aria-current": move.number === at, onclick: () => go(move.number) },
        h("b", {}, title(move)),
        h("span", { class: "badge" }, markName(move)),
        h("span", { class: "note" }, `−${percent(move.loss)}`),
      ),
      onRetry && button(t("Try again", "再试一次"), () => onRetry(move)),
    );
  const isWhole = !isUnfinished && moves.length > 0 && moves[0]?.number === first + 1 && last > first;
  const heading = t("Mistakes", "失误");
  const none = isWhole ? t("No turning point and no missed win.", "没有转折点，也没有漏杀。") : "…";
  return card(
    heading,
    h("h2", {}, heading),
    marked.length ? h("ul", { class: "rows mistakes" }, marked.map(row)) : h("p", { class: "note" }, none),
  );
}

/** @param {ReviewView} review */
function table({ moves, at, go }) {
  const titles = [t("Move", "着法"), t("Win rate", "胜率"), t("Loss", "损失"), t("Better", "更好")];
  const row = (/** @type {Verdict} */ move) =>
    h(
      "tr",
      { class: move.mark && "marked", "aria-current": move.number === at, onclick: () => go(move.number) },
      h("th", { scope: "row" }, title(move)),
      h("td", {}, percent(move.win_rate)),
      h("td", {}, move.dealt ? markName(move) : better(move) && percent(move.loss)),
      h("td", {}, better(move)),
    );
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      titles.map((text) => h("th", { scope: "col" }, text)),
    ),
  );
  const list = h("table", { class: "verdicts" }, head, h("tbody", {}, moves.map(row)));
  return card(t("Every move", "全部着法"), h("div", { class: "scroll", ref: follow(`${at}/${moves.length}`) }, list));
}
