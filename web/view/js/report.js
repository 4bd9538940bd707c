// The page that `guzhi analyse --html` writes: a finished review, or the best moves of one position.

import { card, column, dot, header } from "#view/controls.js";
import { h, mount } from "#view/dom.js";
import { balance, candidateMarkers, candidateRows, solutionView } from "#view/lines.js";
import { reviewCards, verdictMarkers } from "#view/review.js";
import { closeLine, stage } from "#view/stage.js";
import { colourName, openingName, ruleNames, t } from "#view/words.js";

/** @type {Printed} */
const printed = JSON.parse(document.getElementById("report")?.textContent ?? "");
const moves = printed.moves ?? [];
const first = (moves[0]?.number ?? 1) - 1;
const last = moves.at(-1)?.number ?? 0;
let at = last;

/** @param {number} number */
function go(number) {
  closeLine();
  at = number;
}

/** @returns {Scene} */
function scene() {
  const stones = new Map(printed.stones.map((stone) => [stone.cell, stone]));
  const played = moves.filter(({ number }) => number <= at);
  for (const { set_up = [], played: cell, colour, number } of played) {
    set_up.forEach((stone) => (stone.colour ? stones.set(stone.cell, stone) : stones.delete(stone.cell)));
    if (cell !== "pass") stones.set(cell, { cell, colour, number });
  }
  const markers = [...verdictMarkers(played.at(-1)), ...candidateMarkers(printed.candidates ?? [])];
  return {
    width: printed.width,
    height: printed.height,
    stones: [...stones.values()],
    last: played.at(-1)?.played,
    markers,
  };
}

function analysis() {
  const { candidates = [], to_move = "black", depth, forced_win, threat } = printed;
  const [rate, who] = [candidates[0]?.win_rate ?? 0.5, colourName(to_move)];
  return card(
    t("Analysis", "分析"),
    balance(to_move === "black" ? rate : 1 - rate),
    h("p", { class: "note" }, t(`${who} to move · depth ${depth}`, `轮到${who} · 深度 ${depth}`)),
    candidateRows(candidates, to_move),
    forced_win && solutionView(forced_win, false),
    threat && solutionView(threat, true),
  );
}

mount(() => {
  const { black, white, rule, width, height, opening, result, notes, unfinished } = printed;
  const names = [black || colourName("black"), white || colourName("white")];
  const facts = [ruleNames()[rule], `${width}×${height}`, opening && openingName(opening), result].filter(Boolean);
  document.title = names.join(" – ");
  const about = card(
    t("The game", "对局"),
    h("h2", { class: "names" }, h("span", {}, dot("black"), names[0]), h("span", {}, dot("white"), names[1])),
    unfinished &&
      h(
        "p",
        { role: "alert" },
        t("Unfinished: this is what was known when it was interrupted.", "未完成：以下是中断时已有的结果。"),
      ),
    [facts.join(" · "), ...notes].map((text) => h("p", { class: "note" }, text)),
  );
  const cards = printed.moves
    ? reviewCards(
        { moves, first, last, at, go, goBefore: (number) => go(number - 1), isUnfinished: unfinished },
        { above: about },
      )
    : column(about, analysis());
  return [
    header(null),
    h("main", {}, stage({ scene: scene(), place: { at, first, last, go } }), h("div", { class: "panel" }, cards)),
  ];
});
