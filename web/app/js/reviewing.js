// The tab that reviews the line, and lets each mistake be tried again.

import { run } from "#app/engine.js";
import { isOpen, keep, moveNumbers, place, positionKey, scene } from "#app/position.js";
import { download } from "#app/save.js";
import { change, settings } from "#app/settings.js";
import { tell } from "#app/toast.js";
import { apply, desk, store, view, work } from "#app/work.js";
import { button, card, select } from "#view/controls.js";
import { h } from "#view/dom.js";
import { outlook, steps } from "#view/lines.js";
import { reviewCards, verdictMarkers } from "#view/review.js";
import { closeLine, previewed, showLine } from "#view/stage.js";
import { colourName, moveName, percent, t } from "#view/words.js";

const KEPT_REVIEWS = 5;
/** A second try that gives away less than this has found the idea. */
const CLOSE_ENOUGH = 0.05;

/** @type {{ key: string, moves: Verdict[] }} */
let partial = { key: "", moves: [] };
/** @type {{ key: string, cell?: Cell, verdict?: Verdict } | null} */
let attempt = null;

function reviewKey() {
  return `${settings.reviewMilliseconds} ${view.line_key}`;
}

function finished() {
  return work.reviews.find(({ key }) => key === reviewKey());
}

function verdicts() {
  return finished()?.moves ?? (partial.key === reviewKey() ? partial.moves : []);
}

function counts() {
  const numbers = moveNumbers();
  return { at: numbers[view.depth] ?? 0, last: numbers.at(-1) ?? 0 };
}

/**
 * To the position after a move, or with `isBefore` to the one that it was played in. Set-up stones may lie between.
 * @param {number} number
 */
function go(number, isBefore = false) {
  const numbers = moveNumbers();
  apply({ do: "go", depth: isBefore || !number ? numbers.lastIndexOf(number) : numbers.indexOf(number) });
}

function currentAttempt() {
  if (attempt?.key !== positionKey()) attempt = null;
  return attempt;
}

/** @param {Verdict} move */
function retry({ number }) {
  go(number - 1, true);
  attempt = { key: positionKey() };
  document.querySelectorAll(".panel, .column").forEach((list) => list.scrollTo(0, 0));
  scrollTo(0, 0);
}

/** @param {Cell} cell */
function tryMove(cell) {
  if (previewed()) return closeLine();
  if (!finished()) return tell(t("Moves can be tried once the review is done.", "复盘完成后才能试下。"));
  if (isOpen() && view.position.stones.every((stone) => stone.cell !== cell)) attempt = { key: positionKey(), cell };
}

/** @returns {Task | null} */
function task() {
  const [key, mine, milliseconds] = [reviewKey(), currentAttempt(), settings.reviewMilliseconds];
  if (!counts().last) return null;
  if (!finished()) {
    const start = async (/** @type {AbortSignal} */ signal) => {
      const made = (partial = { key, moves: /** @type {Verdict[]} */ ([]) });
      // The last move comes first, and a replaced worker starts there again.
      const hear = (/** @type {Verdict} */ move) =>
        (made.moves = [move, ...made.moves.filter(({ number }) => number > move.number)]);
      const review = await run("review", { sgf: desk.line_sgf(), only_last: false, milliseconds }, signal, hear);
      work.reviews = [{ key, ...review }, ...work.reviews].slice(0, KEPT_REVIEWS);
      store();
    };
    return view.line_problem ? null : { key: `review ${work.id} ${key}`, start };
  }
  const cell = mine?.cell;
  if (!mine || !cell || mine.verdict) return null;
  const start = async (/** @type {AbortSignal} */ signal) => {
    const job = { sgf: desk.trial_sgf(cell), only_last: true, milliseconds: 2 * milliseconds };
    await run("review", job, signal, (verdict) => (mine.verdict = verdict));
  };
  return { key: `try ${mine.key} ${cell}`, start };
}

/** @returns {Stage} */
function stage() {
  const [mine, { to_move }] = [currentAttempt(), view.position];
  /** @type {Marker[]} */
  const tried = mine?.cell ? [{ cell: mine.cell, kind: "ghost", colour: to_move, spoken: t("your try", "试下") }] : [];
  const markers = mine ? tried : verdictMarkers(verdicts().find(({ number }) => number === counts().at));
  return { scene: scene(markers), hand: isOpen() ? to_move : null, onCell: tryMove, place: place(), onKeep: keep };
}

/** @param {Verdict} verdict */
function judgement({ played, loss, mark, win_rate, best }) {
  if ((best.mate ?? 0) < 0) return t(`${played} loses, as every move does here.`, `${played} 会输，此局面已无法挽回。`);
  const [rate, cost] = [percent(win_rate), percent(loss)];
  if (mark) return t(`${played} is a mistake too: it gives away ${cost}.`, `${played} 也是失误，损失 ${cost}。`);
  if (loss >= CLOSE_ENOUGH)
    return t(`${played} keeps ${rate}, but there is better.`, `${played} 的胜率是 ${rate}，还有更好的。`);
  return t(`Well done! ${played} keeps ${rate}.`, `好棋！${played} 的胜率是 ${rate}。`);
}

/** @param {NonNullable<typeof attempt>} attempt */
function attemptView({ cell, verdict }) {
  const [{ at }, colour] = [counts(), view.position.to_move];
  const original = verdicts().find(({ number }) => number === at + 1);
  const following = verdicts().find(({ number, mark }) => mark && number > at + 1);
  const best = verdict?.best ?? original?.best;
  const [who, played] = [colourName(colour), original && moveName(original.played)];
  const challenge = t(`${who} played ${played}. Find a better move.`, `${who}实战下了 ${played}。请找出更好的一手。`);
  const isSolved = verdict && !verdict.mark && verdict.loss < CLOSE_ENOUGH;
  const isRevealed = best && previewed()?.line.cells === best.line;
  return h(
    "div",
    { class: "verdict attempt", role: "status" },
    h(
      "p",
      { class: verdict ? (isSolved ? "right" : "wrong") : cell && "busy" },
      verdict ? judgement(verdict) : cell ? t(`Checking ${cell}…`, `正在检验 ${cell}…`) : challenge,
    ),
    isRevealed && [h("p", { class: "note" }, outlook(best)), steps({ colour, cells: best.line })],
    h(
      "div",
      { class: "buttons" },
      best && button(t("Show the answer", "看答案"), () => showLine({ colour, cells: best.line }, 1)),
      following && button(t("Next mistake", "下一个失误"), () => retry(following), { kind: isSolved ? "primary" : "" }),
      button(t("Done", "完成"), () => (attempt = null)),
    ),
  );
}

function panel() {
  const [{ at, last }, done, moves, mine] = [counts(), finished(), verdicts(), currentAttempt()];
  const heading = t("Review", "复盘");
  const obstacle = last
    ? view.line_problem
    : t("Play a game or open a record, and its moves are judged here.", "下一局棋或打开棋谱后，就可以在这里复盘。");
  if (obstacle) return card(heading, h("p", { class: "status" }, heading), h("p", { class: "note" }, obstacle));
  const progress = t(`Reviewing… ${moves.length} of ${last} moves`, `正在复盘… ${moves.length} / ${last} 手`);
  /** @type {[number, string][]} */
  const efforts = [
    [100, t("Quick", "快速")],
    [300, t("Normal", "普通")],
    [1500, t("Deep", "深入")],
  ];
  const save = () => done && download("review.sgf", new Blob([done.annotated]));
  const bar = h("progress", { "aria-label": progress, max: last, value: moves.length });
  const effort = select(t("Thoroughness", "复盘强度"), settings.reviewMilliseconds, efforts, (time) =>
    change({ reviewMilliseconds: Number(time) }),
  );
  const saving = button(t("Annotated SGF", "带注释的 SGF"), save, { icon: "save", disabled: !done });
  return reviewCards(
    { moves, first: 0, last, at, go, goBefore: (number) => go(number - 1, true), ...(done && { onRetry: retry }) },
    {
      above: !done && card(t("Progress", "进度"), h("p", {}, progress), bar),
      instead: mine && attemptView(mine),
      below: card(t("Review settings", "复盘设置"), h("div", { class: "pair" }, effort, saving)),
    },
  );
}

/** @type {Tab} */
export const reviewing = { name: () => t("Review", "复盘"), enter: () => (attempt = null), task, stage, panel };
