// The position on the desk, as every tab shows it.

import { apply, view, work } from "#app/work.js";
import { previewed } from "#view/stage.js";
import { colourName, other, t } from "#view/words.js";

/** For each place in the line, how many moves lead to it. */
export function moveNumbers() {
  let count = 0;
  return view.line.map(({ played }) => (played ? ++count : count));
}

/** The same only while the same position of the same work is on the board. */
export function positionKey() {
  return work.id + JSON.stringify(view.position);
}

export function isOpen() {
  return !view.outcome && !view.problem;
}

/**
 * @param {Marker[]} [markers]
 * @returns {Scene}
 */
export function scene(markers = []) {
  const { position, line, depth, five, fouls } = view;
  const counts = moveNumbers();
  const numbers = new Map(
    line.slice(0, depth + 1).map(({ played, colour }, at) => [`${played} ${colour}`, counts[at]]),
  );
  const stones = position.stones.map((stone) => ({ ...stone, number: numbers.get(`${stone.cell} ${stone.colour}`) }));
  const last = line[depth]?.played ?? "pass";
  return {
    width: position.width,
    height: position.height,
    stones,
    last: last === "pass" ? undefined : last,
    five,
    fouls,
    markers,
  };
}

/** @returns {Stage["place"]} */
export function place() {
  return { at: view.depth, first: 0, last: view.line.length - 1, go: (depth) => apply({ do: "go", depth }) };
}

/** @param {Line} line */
export function keep(line) {
  return apply({ do: "add", ...line });
}

/**
 * Plays a move in the tree, after as much of a line as is being shown.
 * @param {Cell} cell
 */
export function playInTree(cell) {
  const open = previewed();
  if (!open?.count) return keep({ colour: view.position.to_move, cells: [cell] });
  return keep({ colour: open.line.colour, cells: [...open.line.cells.slice(0, open.count), cell] });
}

/** @param {Ending} ending */
export function endingText({ winner, way }) {
  if (!winner) return way === "full" ? t("A draw on a full board", "棋盘已满，和棋") : t("A draw", "和棋");
  const [won, lost] = [colourName(winner), colourName(other(winner))];
  if (way === "five") return t(`${won} wins with five in a row`, `${won}连五获胜`);
  if (way === "foul") return t(`${won} wins by ${lost}'s foul`, `${lost}禁手，${won}胜`);
  if (way === "resignation") return t(`${won} wins by resignation`, `${lost}认输，${won}胜`);
  if (way === "time") return t(`${won} wins on time`, `${lost}超时，${won}胜`);
  if (way === "forfeit") return t(`${won} wins by forfeit`, `${lost}判负，${won}胜`);
  return t(`${won} wins`, `${won}胜`);
}

/** Whose move it is, or why it is nobody's. */
export function stateText() {
  const who = colourName(view.position.to_move);
  return view.problem ?? (view.outcome ? endingText(view.outcome) : t(`${who} to move`, `轮到${who}`));
}
