// The solver's three questions: is there a forced win, what is the threat, and which moves stop it.

import { addAnalysis, latestAnalysis, provesMore } from "#app/analysis.js";
import { run } from "#app/engine.js";
import { isOpen, playInTree, positionKey } from "#app/position.js";
import { settings } from "#app/settings.js";
import { view } from "#app/work.js";
import { button } from "#view/controls.js";
import { h } from "#view/dom.js";
import { solutionView } from "#view/lines.js";
import { closeLine, showLine } from "#view/stage.js";
import { other, t } from "#view/words.js";

const MILLISECONDS = 10_000;

/** @typedef {"win" | "threat" | "defences"} Kind */

/** @type {{ key: string, kind: Kind, milliseconds: number, solution?: Solution, defences?: Defences, isDone?: boolean } | null} */
let question = null;

function current() {
  if (question?.key !== positionKey()) question = null;
  return question;
}

/**
 * Asking again withdraws the question.
 * @param {Kind} kind
 */
export function ask(kind) {
  closeLine();
  question = isOpen() && current()?.kind !== kind ? { key: positionKey(), kind, milliseconds: MILLISECONDS } : null;
}

/** @param {NonNullable<typeof question>} asked */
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
    const found = await run("solve", { position, lines, attacker, milliseconds: MILLISECONDS }, signal);
    if (mine.kind === "win") addAnalysis(found);
    mine.solution = found.forced_win;
    const { result, line } = solution() ?? mine.solution;
    if (result === "win" && mine.kind === "defences") {
      mine.defences = await run(
        "defend",
        { position, milliseconds: mine.milliseconds },
        signal,
        (news) => (mine.defences = news),
      );
    } else if (result === "win") {
      showLine({ colour: attacker, cells: line }, line.length);
    }
    mine.isDone = true;
  };
  return { key: `${mine.kind} ${mine.milliseconds} ${mine.key}`, start };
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
  return defences && { holding: defences.holding.filter(stands), undecided: defences.undecided.filter(stands) };
}

/** @param {Cell} cell */
export function isRefuted(cell) {
  const defences = current()?.defences;
  return defences !== undefined && !defences.holding.includes(cell) && !defences.undecided.includes(cell);
}

/** @returns {Marker[] | null} */
export function defenceMarkers() {
  const defences = standingDefences();
  if (!defences) return null;
  /** @type {(cells: Cell[], look: Omit<Marker, "cell">) => Marker[]} */
  const mark = (cells, look) => cells.map((cell) => ({ cell, ...look }));
  return [
    ...mark(defences.holding, { kind: "best", text: "✓", spoken: t("stops the threats", "可以挡住连续进攻") }),
    ...mark(defences.undecided, { kind: "poor", text: "?", spoken: t("not refuted", "尚未找到杀法") }),
  ];
}

/**
 * @param {Defences} defences
 * @param {boolean | undefined} isDone
 */
function defencesView({ holding, undecided }, isDone) {
  const colour = view.position.to_move;
  const move = (/** @type {Cell} */ cell) =>
    h("button", { type: "button", class: `step ${colour}`, onclick: () => playInTree(cell) }, cell);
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
    isDone && group(t("No win was found against these in the time:", "以下着法在时限内没有找到杀法："), undecided),
    isDone &&
      h(
        "p",
        { class: "note" },
        isLost ? t("There is no defence.", "无法防守。") : t("Every other move loses by force.", "其余着法都会被杀。"),
      ),
  ];
}

export function questionsView() {
  const [asked, answer, defences] = [current(), solution(), standingDefences()];
  const choice = (/** @type {Kind} */ kind, /** @type {string} */ label) =>
    button(label, () => ask(kind), { pressed: asked?.kind === kind, disabled: !isOpen() });
  const left = defences && defences.holding.length + defences.undecided.length;
  const progress = left ? t(`${left} moves left to check…`, `还有 ${left} 个点待验证…`) : t("Solving…", "正在算杀…");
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
      answer && solutionView(answer, asked?.kind !== "win"),
      defences && defencesView(defences, asked?.isDone),
      asked?.isDone && Boolean(left) && button(t("Look longer", "继续验证"), () => lookLonger(asked)),
      asked && !asked.isDone && h("p", { class: "note busy", "aria-hidden": true }, progress),
    ),
  ];
}
