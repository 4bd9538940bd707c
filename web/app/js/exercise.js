// Errors to be tried again one by one, with the answer hidden. A missed win is played out against the toughest defence.

import { run } from "#app/engine.js";
import { isEmptyCell, isOpen, positionKey, scene, showLine, stageWith } from "#app/position.js";
import { reason } from "#app/refusals.js";
import { apply, setTab, view, work } from "#app/work.js";
import { button, card, note } from "#view/controls.js";
import { h } from "#view/dom.js";
import { lineSteps, outlook } from "#view/lines.js";
import { colourName, moveName, other, percent, t } from "#view/words.js";

const MILLISECONDS = 1000;
/** A try that keeps within this of the best move has found the idea. */
const CLOSE_ENOUGH = 0.05;

/**
 * @typedef {object} Exercise
 * @property {Problem[]} problems
 * @property {number} index
 * @property {TabId} home The tab to return to.
 * @property {Set<number>} solved
 * @property {Verdict} error
 * @property {ScoredLine} best In the position that is asked about.
 * @property {string} key That position's.
 * @property {string} place
 * @property {"asking" | "checking" | "solved" | "shown"} phase
 * @property {Cell} [tried]
 * @property {() => string} [feedback]
 * @property {Cell} [defence] The last reply, while a win is played out.
 */

/** @typedef {{ error: Verdict, prepare?: () => void }} Problem `prepare` puts the error's game on the desk. */

/** @type {Exercise | null} */
let exercise = null;

function placeKey() {
  return `${work.key} ${work.tab} ${view.revision} ${view.depth}`;
}

/** Anything that takes the board elsewhere ends it. */
export function currentExercise() {
  const isAsked = exercise?.phase === "asking" || exercise?.phase === "checking";
  if (exercise?.place !== placeKey() || (isAsked && exercise.key !== positionKey())) exercise = null;
  return exercise;
}

/**
 * @param {Problem[]} problems
 * @param {Pick<Exercise, "index" | "home" | "solved">} [progress]
 */
export function startExercise(problems, progress = { index: 0, home: work.tab, solved: new Set() }) {
  const problem = problems[progress.index];
  if (!problem) return;
  problem.prepare?.();
  const { error } = problem;
  apply({ do: "go", depth: depthOf(error) - 1 });
  exercise = { ...progress, problems, error, best: error.best, key: positionKey(), place: placeKey(), phase: "asking" };
}

/**
 * Where a move is in the line. A report's numbers also count set-up stones, so it is the nearest such move.
 * @param {Verdict} move
 */
export function depthOf({ played, colour, number }) {
  let count = 0;
  const matches = view.line.map(
    (node) => node.played && ++count <= number && node.played === played && node.colour === colour,
  );
  return matches.lastIndexOf(true);
}

export function endExercise() {
  const home = exercise?.home;
  exercise = null;
  apply({ do: "close_trial" });
  if (home) setTab(home);
}

/** @param {Exercise} mine */
function next({ problems, index, home, solved }) {
  startExercise(problems, { index: index + 1, home, solved });
}

/** @param {Exercise} mine */
function isWin({ error }) {
  return (error.best.mate ?? 0) > 0;
}

/**
 * @param {Exercise} mine
 * @param {Cell} cell
 */
function tryMove(mine, cell) {
  if (!isEmptyCell(cell) || mine.phase === "checking") return;
  const foul = view.fouls.find(([other]) => other === cell)?.[1];
  mine.tried = cell;
  mine.phase = "asking";
  if (foul) mine.feedback = () => reason({ kind: "foul", cell, foul });
  else if (cell === mine.error.played && !mine.defence)
    mine.feedback = () => t(`${cell} is the game's move.`, `${cell} 就是实战的着法。`);
  else mine.phase = "checking";
}

/**
 * Why a try is not accepted.
 * @param {Exercise} mine
 * @param {ScoredLine} tried
 */
function objection(mine, { line: [cell, reply], mate, win_rate }) {
  const [rate, opponent] = [percent(win_rate), colourName(other(mine.error.colour))];
  if ((mate ?? 0) < 0)
    return t(`${cell} loses: ${opponent} answers ${reply}.`, `${cell} 会输：${opponent}应 ${reply}。`);
  if (isWin(mine) && win_rate > 0.5)
    return t(
      `${cell} keeps ${rate}, but no forced win was found after ${reply}.`,
      `${cell} 的胜率是 ${rate}，但对方应 ${reply} 后没有找到杀法。`,
    );
  return t(
    `${cell} keeps only ${rate}: ${opponent} answers ${reply}.`,
    `${cell} 的胜率只有 ${rate}：${opponent}应 ${reply}。`,
  );
}

/**
 * @param {Exercise} mine
 * @param {Cell} cell
 * @param {AbortSignal} signal
 */
async function check(mine, cell, signal) {
  const [{ position }, { best }] = [view, mine];
  const found = await run("attempt", { position, cell, milliseconds: MILLISECONDS }, signal);
  // The review's own move is right, even if this search is too short to see why.
  const tried = cell === best.line[0] && (found.mate ?? 0) <= 0 ? best : found;
  const isGood = isWin(mine) ? (tried.mate ?? 0) > 0 : tried.win_rate >= best.win_rate - CLOSE_ENOUGH;
  if (!isGood) return void Object.assign(mine, { phase: "asking", feedback: () => objection(mine, tried) });

  const [, defence, ...rest] = isWin(mine) ? tried.line : [];
  const colour = position.to_move;
  let later = { ...tried, line: rest, mate: (tried.mate ?? 0) - 2 };
  showLine({ colour, cells: defence ? [cell, defence] : [cell] }, 2);
  if (defence && !rest.length && isOpen()) {
    // The line of a proof may end early, and the answer must be ready before the next question.
    mine.key = positionKey();
    const job = { position: view.position, lines: 1, attacker: colour, milliseconds: 2 * MILLISECONDS };
    later = { ...later, line: (await run("solve", job, signal)).forced_win.line };
  }
  const goesOn = defence && isOpen() && later.line.length > 0;
  const praise = () =>
    isWin(mine)
      ? t(`Well done! ${cell} wins.`, `好棋！${cell} 必胜。`)
      : t(
          `Well done! ${cell} keeps ${percent(tried.win_rate)}.`,
          `好棋！${cell} 的胜率是 ${percent(tried.win_rate)}。`,
        );
  Object.assign(mine, { key: positionKey(), tried: undefined, feedback: undefined });
  Object.assign(mine, goesOn ? { phase: "asking", defence, best: later } : { phase: "solved", feedback: praise });
  if (!goesOn) mine.solved.add(mine.index);
}

/**
 * @param {Exercise} mine
 * @returns {Task | null}
 */
export function exerciseTask(mine) {
  const cell = mine.tried;
  return mine.phase === "checking" && cell
    ? { key: `try ${mine.place} ${mine.defence} ${cell}`, start: (signal) => check(mine, cell, signal) }
    : null;
}

/**
 * @param {Exercise} mine
 * @returns {Stage}
 */
export function exerciseStage(mine) {
  const { phase, tried } = mine;
  if (phase === "solved" || phase === "shown") return { ...stageWith([]), hand: null, trial: null };
  const colour = view.position.to_move;
  /** @type {Marker[]} */
  const markers = tried
    ? [{ cell: tried, kind: phase === "checking" ? "ghost" : "wrong", colour, spoken: t("your try", "试下") }]
    : [];
  // Stepping on would show the game's move and what came of it.
  const at = view.depth + (view.trial?.count ?? 0);
  const place = { at, first: at, last: at, go: () => {} };
  return { scene: scene(markers), hand: colour, onCell: (cell) => tryMove(mine, cell), place };
}

/** @param {Exercise} mine */
function reveal(mine) {
  mine.phase = "shown";
  showLine({ colour: mine.error.colour, cells: mine.best.line }, 1);
}

/** @param {Exercise} mine */
function question(mine) {
  const { error, defence } = mine;
  const [who, opponent, played] = [colourName(error.colour), colourName(other(error.colour)), moveName(error.played)];
  if (defence)
    return t(`Right. ${opponent} defends with ${defence}. Go on.`, `正确。${opponent}防在 ${defence}，请继续。`);
  return isWin(mine)
    ? t(`${who} played ${played}. Find the forced win.`, `${who}实战下了 ${played}。请找出杀法。`)
    : t(`${who} played ${played}. Find a better move.`, `${who}实战下了 ${played}。请找出更好的一手。`);
}

/** @param {Exercise} mine */
export function exerciseCard(mine) {
  const { problems, index, solved, phase, tried, feedback, best, error } = mine;
  const [isOver, isLast] = [phase === "solved" || phase === "shown", index + 1 === problems.length];
  const status = {
    asking: () => feedback?.() ?? question(mine),
    checking: () => t(`Checking ${tried}…`, `正在检验 ${tried}…`),
    solved: () => feedback?.(),
    shown: () => t(`The answer is ${best.line[0]}: ${outlook(best)}`, `答案是 ${best.line[0]}：${outlook(best)}`),
  }[phase]();
  const look = { asking: feedback && "wrong", checking: "busy", solved: "right", shown: "" }[phase];
  const earlier = (view.trial?.moves.length ?? 0) - best.line.length;
  const kind = isOver ? "primary" : "";
  return card(
    t("Try again", "重下"),
    h(
      "div",
      { role: "status", class: "attempt" },
      h("p", { class: `prompt ${look ?? ""}` }, status),
      note(
        t(
          `${index + 1} of ${problems.length} · ${solved.size} solved`,
          `第 ${index + 1} 题，共 ${problems.length} 题 · 已解出 ${solved.size} 题`,
        ),
        phase === "asking" && feedback && t(" · Try another move.", " · 请换一手再试。"),
      ),
    ),
    h(
      "div",
      { class: "buttons" },
      !isOver && button(t("Show the answer", "看答案"), () => reveal(mine), { disabled: phase === "checking" }),
      !isLast && button(isOver ? t("Next", "下一题") : t("Skip", "跳过"), () => next(mine), { kind }),
      button(t("Done", "完成"), endExercise, { kind: isLast ? kind : "" }),
    ),
    phase === "shown" && lineSteps(error.colour, best, (_, count) => apply({ do: "step", count: earlier + count })),
  );
}
