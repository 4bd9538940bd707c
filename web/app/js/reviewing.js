// The tab that reviews the line.

import { analysisMarkers, analysisTask, analysisView } from "#app/analysis.js";
import { download, fileName } from "#app/download.js";
import {
  currentExercise,
  endExercise,
  exerciseCard,
  exerciseStage,
  exerciseTask,
  startExercise,
} from "#app/exercise.js";
import { moveNumbers, stageWith, stateText } from "#app/position.js";
import { review, reviewKey } from "#app/reviews.js";
import { change, settings } from "#app/settings.js";
import { playerName, summaryFacts } from "#app/summaries.js";
import { tell } from "#app/toast.js";
import { apply, desk, entry, undoOffer, view, work } from "#app/work.js";
import { button, card, note, progressBar, select } from "#view/controls.js";
import { h } from "#view/dom.js";
import { betterMove, reviewCards, verdictMarkers } from "#view/review.js";
import { t } from "#view/words.js";

/** @type {{ key: string, found: Finding[], isDone: boolean }} What the search found, or has found so far. */
let state = { key: "", found: [], isDone: false };
/** @type {{ found?: Finding[], edition?: string, moves: Verdict[] }} The same with the record's comments as they are now. */
let restored = { moves: [] };
/** The moves that the review of one line leaves out. */
let skipping = { lineKey: "", skipped: 0 };

function terms() {
  const lineKey = view.line_key;
  return {
    lineKey,
    milliseconds: settings.reviewMilliseconds,
    skipped: skipping.lineKey === lineKey ? skipping.skipped : 0,
  };
}

function current() {
  if (state.key !== reviewKey(terms())) state = { key: reviewKey(terms()), found: [], isDone: false };
  return state;
}

function verdicts() {
  const [{ found }, edition] = [current(), `${work.key} ${view.revision}`];
  if (restored.found !== found || restored.edition !== edition)
    restored = { found, edition, moves: found.length ? JSON.parse(desk.verdicts(JSON.stringify(found))) : [] };
  return restored.moves;
}

function counts() {
  const numbers = moveNumbers();
  return { at: numbers[view.depth] ?? 0, last: numbers.at(-1) ?? 0 };
}

function shownVerdict() {
  const { at } = counts();
  return view.trial ? undefined : verdicts().find(({ number }) => number === at);
}

/** @param {number} number */
function go(number) {
  const numbers = moveNumbers();
  apply({ do: "go", depth: number ? numbers.indexOf(number) : numbers.lastIndexOf(0) });
}

/** @type {ReviewView["show"]} Set-up stones may lie between two moves. */
function show(number, line, count) {
  apply({ do: "show", from: moveNumbers().lastIndexOf(number - 1), ...line, count });
}

/**
 * The ring is where the last move should have gone, so a click on it plays it in that move's place.
 * @param {Cell} cell
 */
function click(cell) {
  const move = shownVerdict();
  if (move && betterMove(move) === cell) show(move.number, { colour: move.colour, cells: move.best.line }, 1);
  else apply({ do: "try", cell });
}

function keepAside() {
  const { revision } = view;
  apply({ do: "keep_aside" });
  tell(
    t("The line is a variation now, under Study.", "已作为变化加入棋谱，见“研究”。"),
    view.revision === revision ? undefined : undoOffer(),
  );
}

/** @returns {Task | null} */
function task() {
  const [mine, exercise] = [current(), currentExercise()];
  if (exercise) return exerciseTask(exercise);
  if (mine.isDone || !counts().last || view.line_problem) return view.trial ? analysisTask() : null;
  const start = async (/** @type {AbortSignal} */ signal) => {
    mine.found = await review(terms(), desk.line_sgf(), signal, (found) => (mine.found = found));
    mine.isDone = true;
  };
  return { key: `review ${mine.key}`, start };
}

/** @returns {Stage} */
function stage() {
  const exercise = currentExercise();
  if (exercise) return exerciseStage(exercise);
  return { ...stageWith(view.trial ? analysisMarkers() : verdictMarkers(shownVerdict()), keepAside), onCell: click };
}

/** @param {number} last */
function settingsCard(last) {
  /** @type {[number, string][]} */
  const efforts = [
    [100, t("Quick", "快速")],
    [300, t("Normal", "普通")],
    [1500, t("Deep", "深入")],
  ];
  /** @type {[number, string][]} */
  const starts = Array.from({ length: last }, (_, skipped) => [skipped, String(skipped + 1)]);
  const { isDone, found } = current();
  const save = () => download(fileName("review.sgf"), new Blob([desk.annotated_sgf(JSON.stringify(found))]));
  return card(
    t("Review settings", "复盘设置"),
    h(
      "div",
      { class: "pair" },
      select(t("Thoroughness", "复盘强度"), settings.reviewMilliseconds, efforts, (time) =>
        change({ reviewMilliseconds: Number(time) }),
      ),
      select(
        t("From move", "起始手数"),
        terms().skipped,
        starts,
        (skipped) => (skipping = { lineKey: view.line_key, skipped: Number(skipped) }),
      ),
    ),
    button(t("Annotated SGF", "带注释的 SGF"), save, { icon: "save", disabled: !isDone }),
  );
}

function panel() {
  const exercise = currentExercise();
  if (exercise) return exerciseCard(exercise);
  const [{ at, last }, { isDone }, moves, { skipped }] = [counts(), current(), verdicts(), terms()];
  const heading = t("Review", "复盘");
  const invitation = t(
    "Play a game or open a record. Guzhi then grades each move, shows what was better, and lets you try your errors again.",
    "下一局棋或打开棋谱后，Guzhi 会给每一手评分，指出更好的下法，并让你重下问题手。",
  );
  const obstacle = last ? view.line_problem && t(...view.line_problem) : invitation;
  if (obstacle) return card(heading, h("p", { class: "status" }, heading), h("p", { class: "note remark" }, obstacle));

  const progress = t(
    `Reviewing… ${moves.length} of ${last - skipped}`,
    `正在复盘… ${moves.length} / ${last - skipped} 手`,
  );
  const variation = h(
    "div",
    { class: "spread" },
    note(t("This is a variation.", "这是一个变化。")),
    button(t("Review the main line", "复盘主线"), () => apply({ do: "main_line" })),
  );
  const above = [
    view.trial && card(t("The engine", "引擎"), h("h2", { role: "status" }, stateText()), isDone && analysisView()),
    !isDone && card(t("Progress", "进度"), h("p", {}, progress), progressBar(progress, moves.length, last - skipped)),
    !view.is_main_line && card(t("Variation", "变化"), variation),
  ];
  const facts = [entry.title, ...(view.is_main_line ? summaryFacts(view.summary) : [])];
  const onRetry = (/** @type {Verdict[]} */ errors) => startExercise(errors.map((error) => ({ error })));
  const players = view.summary.players.map(playerName);
  return reviewCards(
    { moves, first: skipped, last, at, go, show, players, facts, isUnfinished: !isDone, ...(isDone && { onRetry }) },
    { above, below: settingsCard(last) },
  );
}

/** @type {Tab} */
export const reviewing = {
  name: () => t("Review", "复盘"),
  task,
  stage,
  panel,
  hidesTrial: () => Boolean(currentExercise()),
  question: () => String(currentExercise()?.place),
  keys: { Escape: () => currentExercise() && endExercise() },
};
