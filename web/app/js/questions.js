// The solver's three questions: is there a forced win, what is the threat, and which moves stop it.

import { addAnalysis, latestAnalysis, provesMore } from "#app/analysis.js";
import { run } from "#app/engine.js";
import { cellButton, isOpen, positionKey, showLine } from "#app/position.js";
import { settings } from "#app/settings.js";
import { view } from "#app/work.js";
import { button, note } from "#view/controls.js";
import { h } from "#view/dom.js";
import { planMarkers, solutionView } from "#view/lines.js";
import { counted, other, t } from "#view/words.js";

const MILLISECONDS = 10_000;
/** More undecided moves than this are only counted, as their marks would cover the board. */
const MOST_DOUBTS = 24;
const MOST_QUESTIONS = 20;

/** @typedef {"win" | "threat" | "defences"} Kind */
/** @typedef {{ kind: Kind, milliseconds: number, solution?: Solution, defences?: Defences, isDone?: boolean }} Question */

/** @type {Map<string, Question>} By position, so that an answer is still there after a look at its line. */
const questions = new Map();

function current() {
  return questions.get(positionKey());
}

/**
 * Asking again withdraws the question.
 * @param {Kind} kind
 */
export function ask(kind) {
  if (isOpen() && current()?.kind !== kind) questions.set(positionKey(), { kind, milliseconds: MILLISECONDS });
  else questions.delete(positionKey());
  if (questions.size > MOST_QUESTIONS) questions.delete(questions.keys().next().value ?? "");
}

/** @param {Question} asked */
function lookLonger(asked) {
  Object.assign(asked, { milliseconds: 4 * asked.milliseconds, isDone: false });
}

/** @returns {Task | null} */
export function questionTask() {
  const [mine, { position }] = [current(), view];
  if (!mine || mine.isDone) return null;
  const start = async (/** @type {AbortSignal} */ signal) => {
    const attacker = mine.kind === "win" ? position.to_move : other(position.to_move);
    const lines = mine.kind === "win" ? settings.candidates : 1;
    if (!mine.solution) {
      const found = await run("solve", { position, lines, attacker, milliseconds: MILLISECONDS }, signal);
      if (mine.kind === "win") addAnalysis(found);
      mine.solution = found.forced_win;
    }
    if (mine.solution.result === "win" && mine.kind === "defences") {
      const job = { position, earlier: mine.defences ?? null, milliseconds: mine.milliseconds };
      mine.defences = await run("defend", job, signal, (news) => (mine.defences = news));
    }
    mine.isDone = true;
  };
  return { key: `${mine.kind} ${mine.milliseconds} ${positionKey()}`, start };
}

/** The answer, unless the live analysis has since proven more. */
function solution() {
  const [asked, live] = [current(), latestAnalysis()?.forced_win];
  return asked?.kind === "win" && asked.solution && live && provesMore(live, asked.solution) ? live : asked?.solution;
}

/**
 * The defences, less those that the live analysis has proven to lose.
 * @returns {Defences | undefined}
 */
function standingDefences() {
  const [defences, candidates] = [current()?.defences, latestAnalysis()?.candidates ?? []];
  const losing = candidates.filter(({ mate }) => (mate ?? 0) < 0);
  const isLost = losing.length > 0 && losing[0] === candidates[0];
  const stands = (/** @type {Cell} */ cell) => !isLost && losing.every(({ line }) => line[0] !== cell);
  return (
    defences && { ...defences, holding: defences.holding.filter(stands), undecided: defences.undecided.filter(stands) }
  );
}

/** @param {Cell} cell */
export function isRefuted(cell) {
  const defences = current()?.defences;
  return defences !== undefined && !defences.holding.includes(cell) && !defences.undecided.includes(cell);
}

/** @returns {Marker[] | null} */
export function answerMarkers() {
  const [defences, win] = [standingDefences(), solution()];
  if (!defences) return win?.result === "win" ? planMarkers({ colour: win.attacker, cells: win.line }) : null;
  const doubts = defences.undecided.length <= MOST_DOUBTS ? defences.undecided : [];
  /** @type {(cells: Cell[], look: Omit<Marker, "cell">) => Marker[]} */
  const mark = (cells, look) => cells.map((cell) => ({ cell, ...look }));
  return [
    ...mark(defences.holding, { kind: "best", text: "✓", spoken: t("stops the threats", "可以挡住连续进攻") }),
    ...mark(doubts, { kind: "poor", text: "?", spoken: t("not refuted", "尚未找到杀法") }),
  ];
}

/**
 * @param {Defences} defences
 * @param {boolean | undefined} isDone
 */
function defencesView({ holding, undecided }, isDone) {
  const move = (/** @type {Cell} */ cell) => cellButton(cell, view.position.to_move);
  const group = (/** @type {string} */ label, /** @type {Cell[]} */ cells) =>
    cells.length > 0 &&
    h(
      "div",
      { role: "group", "aria-label": label, class: "answer" },
      h("p", {}, label),
      h("div", { class: "steps" }, cells.map(move)),
    );
  const isLost = holding.length + undecided.length === 0;
  return [
    group(
      t(
        "These moves leave no win by fours or threats, and no other win was found in the time:",
        "以下着法之后对方没有 VCF 或 VCT，时限内也没有找到其他胜法：",
      ),
      holding,
    ),
    isDone &&
      (undecided.length <= MOST_DOUBTS
        ? group(t("No win was found against these in the time:", "以下着法在时限内没有找到杀法："), undecided)
        : h("p", {}, t(`${undecided.length} moves are still undecided.`, `还有 ${undecided.length} 个点尚无结论。`))),
    isDone &&
      note(
        isLost ? t("There is no defence.", "无法防守。") : t("Every other move loses by force.", "其余着法都会被杀。"),
      ),
  ];
}

/** @param {(kind: Kind) => void} onAsk */
export function questionsView(onAsk) {
  const [asked, answer, defences] = [current(), solution(), standingDefences()];
  const choice = (/** @type {Kind} */ kind, /** @type {string} */ label) =>
    button(label, () => onAsk(kind), { pressed: asked?.kind === kind, disabled: !isOpen() });
  const left = defences && defences.holding.length + defences.undecided.length;
  const progress = left
    ? t(`${counted(left, "move", "")} left to check…`, `还有 ${left} 个点待验证…`)
    : t("Solving…", "正在算杀…");
  return [
    h(
      "div",
      { class: "buttons" },
      choice("win", t("Forced win", "算杀")),
      choice("threat", t("Threat", "对方威胁")),
      choice("defences", t("Defences", "全部防点")),
    ),
    h(
      "div",
      { class: "answer solver", role: "status", hidden: !asked },
      answer && solutionView(answer, asked?.kind !== "win", showLine),
      defences && defencesView(defences, asked?.isDone),
      asked?.isDone && Boolean(left) && button(t("Look longer", "继续验证"), () => lookLonger(asked)),
      asked && !asked.isDone && h("p", { class: "note busy", "aria-hidden": true }, progress),
    ),
  ];
}
