// The one position that the desk shows, as every tab draws it and acts on it.

import { apply, view, work } from "#app/work.js";
import { note } from "#view/controls.js";
import { h } from "#view/dom.js";
import { steps } from "#view/lines.js";
import { colourName, endingText, t } from "#view/words.js";

/** For each place in the line, how many moves lead to it. */
export function moveNumbers() {
  let count = 0;
  return view.line.map(({ played }) => (played ? ++count : count));
}

/** The same only while the same position of the same work is on the board. */
export function positionKey() {
  return work.key + JSON.stringify(view.position);
}

export function isOpen() {
  return !view.outcome && !view.problem;
}

/** @param {Cell} cell */
export function isEmptyCell(cell) {
  return view.position.stones.every((stone) => stone.cell !== cell);
}

/**
 * A trial's stones are numbered from 1, and the others then have no number.
 * @param {Marker[]} [markers]
 * @returns {Scene}
 */
export function scene(markers = []) {
  const { position, line, depth, trial, five, fouls } = view;
  const moves = trial ? trial.moves.slice(0, trial.count) : line.slice(0, depth + 1);
  const counts = trial ? moves.map((_, index) => index + 1) : moveNumbers();
  const numbers = new Map(moves.map(({ played, colour }, at) => [`${played} ${colour}`, counts[at]]));
  const stones = position.stones.map((stone) => ({ ...stone, number: numbers.get(`${stone.cell} ${stone.colour}`) }));
  const [{ width, height }, last] = [position, moves.at(-1)?.played ?? undefined];
  return { width, height, stones, last, five, fouls, markers, ...(trial && { isNumbered: true }) };
}

/**
 * The board of a tab that can step through the line or a trial.
 * @param {Marker[]} markers
 * @param {() => void} [onKeep]
 * @returns {Stage}
 */
export function stageWith(markers, onKeep = () => apply({ do: "keep" })) {
  const { trial, depth, line, position } = view;
  return {
    scene: scene(markers),
    hand: isOpen() ? position.to_move : null,
    place: trial
      ? { at: trial.count, first: 0, last: trial.moves.length, go: (count) => apply({ do: "step", count }) }
      : { at: depth, first: 0, last: line.length - 1, go: (depth) => apply({ do: "go", depth }) },
    trial: trial && { onKeep, onClose: () => apply({ do: "close_trial" }) },
  };
}

/** @type {ShowLine} */
export function showLine(line, count) {
  apply({ do: "show", from: null, ...line, count });
}

/**
 * Plays in the tree, after as much of a trial as is shown. A threat's line starts with a pass that nobody means to play,
 * so it stays a trial.
 * @param {Cell} cell
 */
export function playInTree(cell) {
  const isThreat = view.trial?.moves.slice(0, view.trial.count).some(({ played }) => played === "pass");
  apply({ do: isThreat ? "try" : "play", cell });
}

/**
 * A move that a click plays in the tree.
 * @param {Cell} cell
 * @param {Colour} colour
 */
export function cellButton(cell, colour) {
  return h("button", { type: "button", class: `step ${colour}`, onclick: () => playInTree(cell) }, cell);
}

/** Whose move it is, or why it is nobody's. */
export function stateText() {
  const who = colourName(view.position.to_move);
  if (view.problem) return t(...view.problem);
  return view.outcome ? endingText(view.outcome) : t(`${who} to move`, `轮到${who}`);
}

export function trialCard() {
  const label = t("The line on the board", "棋盘上的变化");
  return (
    view.trial &&
    h(
      "section",
      { class: "card line-card", "aria-label": label },
      steps(view.trial.moves, (count) => apply({ do: "step", count }), { current: view.trial.count }),
      note(t("This line is only being tried. Keep adds it to the record.", "这只是试下的变化，点“加入棋谱”才会保存。")),
    )
  );
}
