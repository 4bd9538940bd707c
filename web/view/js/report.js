// The page that `guzhi analyse --html` writes: a finished review, or the best moves of one position.

import { card, column, dot, header, note } from "#view/controls.js";
import { h, mount } from "#view/dom.js";
import { balance, candidateMarkers, candidateRows, movesOf, solutionView } from "#view/lines.js";
import { reviewCards, verdictMarkers } from "#view/review.js";
import { stage } from "#view/stage.js";
import { colourName, endingText, openingName, ruleNames, t } from "#view/words.js";

/** @type {Printed} */
const printed = JSON.parse(document.getElementById("report")?.textContent ?? "");
/** @type {Worded[]} */
const notes = JSON.parse(document.getElementById("notes")?.textContent ?? "");
const moves = printed.moves ?? [];
const first = (moves[0]?.number ?? 1) - 1;
const last = moves.at(-1)?.number ?? 0;
let at = last;
/** @type {{ after: number, line: Line, count: number } | null} A line that is being stepped through. */
let trial = null;

/** @param {number} number */
function go(number) {
  [at, trial] = [number, null];
}

/** @type {ShowLine} */
function show(line, count) {
  trial = { after: at, line, count };
}

/**
 * @param {number} number
 * @returns {Scene}
 */
function sceneAfter(number) {
  const stones = new Map(printed.stones.map((stone) => [stone.cell, stone]));
  const played = moves.filter((move) => move.number <= number);
  for (const { set_up = [], played: cell, colour, number } of played) {
    set_up.forEach((stone) => (stone.colour ? stones.set(stone.cell, stone) : stones.delete(stone.cell)));
    if (cell !== "pass") stones.set(cell, { cell, colour, number });
  }
  const markers = [...verdictMarkers(played.at(-1)), ...candidateMarkers(printed.candidates ?? [])];
  const { width, height } = printed;
  return { width, height, stones: [...stones.values()], last: played.at(-1)?.played, markers };
}

/** @returns {Stage} */
function shown() {
  const open = trial;
  if (!open) return { scene: sceneAfter(at), place: { at, first, last, go } };
  const { width, height, stones } = sceneAfter(open.after);
  const added = movesOf(open.line).map(({ played, colour }, index) => ({ cell: played, colour, number: index + 1 }));
  const all = [...stones.map(({ cell, colour }) => ({ cell, colour })), ...added.slice(0, open.count)];
  return {
    scene: { width, height, stones: all, last: added[open.count - 1]?.cell, isNumbered: true },
    place: { at: open.count, first: 0, last: added.length, go: (count) => (open.count = count) },
    trial: { onClose: () => (trial = null) },
  };
}

function analysis() {
  const { candidates = [], to_move = "black", depth, forced_win, threat } = printed;
  const [rate, who] = [candidates[0]?.win_rate ?? 0.5, colourName(to_move)];
  return card(
    t("Analysis", "分析"),
    balance(to_move === "black" ? rate : 1 - rate),
    note(t(`${who} to move · depth ${depth}`, `轮到${who} · 深度 ${depth}`)),
    candidateRows(candidates, to_move, show),
    forced_win && solutionView(forced_win, false, show),
    threat && solutionView(threat, true, show),
  );
}

function cards() {
  const { black, white, rule, width, height, opening, outcome, recorded_result, unfinished } = printed;
  const [players, result] = [[black || colourName("black"), white || colourName("white")], outcome ?? recorded_result];
  const facts = [
    ruleNames()[rule],
    `${width}×${height}`,
    opening && openingName(opening),
    result && endingText(result),
  ];
  document.title = players.join(" – ");
  const warning = t("Unfinished: this is what was known when it was interrupted.", "未完成：以下是中断时已有的结果。");
  const remarks = [unfinished && h("p", { role: "alert" }, warning), ...notes.map((text) => note(t(...text)))];
  if (!printed.moves) {
    const names = h(
      "h2",
      { class: "names" },
      h("span", {}, dot("black"), players[0]),
      h("span", {}, dot("white"), players[1]),
    );
    return column(card(t("The game", "对局"), names, note(facts.filter(Boolean).join(" · ")), remarks), analysis());
  }
  /** @type {ReviewView["show"]} */
  const showBefore = (number, line, count) => (trial = { after: number - 1, line, count });
  return reviewCards(
    { moves, first, last, at, go, show: showBefore, players, facts, isUnfinished: unfinished },
    { above: remarks.some(Boolean) && card(t("Notes", "说明"), remarks) },
  );
}

mount(() => [header(null), h("main", {}, stage(shown()), h("div", { class: "panel" }, cards()))]);
