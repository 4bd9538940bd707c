// Where each cell is drawn.

import { memo } from "#view/dom.js";
import { preferences } from "#view/preferences.js";

/** Around the outer lines, in cells. The wide side holds the names. */
export const MARGIN = { narrow: 0.72, wide: 1.18 };
/** @type {ReturnType<typeof memo<ReturnType<typeof arrange>>>} */
const kept = memo();

/** @typedef {(cell: Cell) => [number, number]} Locate */

/**
 * @param {number} x
 * @param {number} y
 * @returns {Cell}
 */
export function cellAt(x, y) {
  return String.fromCharCode(97 + x) + (y + 1);
}

/**
 * @param {Cell} cell
 * @returns {[number, number]}
 */
export function coordinates(cell) {
  return [cell.charCodeAt(0) - 97, Number(cell.slice(1)) - 1];
}

/**
 * The board as it is turned: where each cell is drawn, and the cells row by row from the top.
 * @param {{ width: number, height: number }} size
 */
export function layout(size) {
  return kept(layoutKey(size), () => arrange(size));
}

/** @param {{ width: number, height: number }} size */
export function layoutKey({ width, height }) {
  return `${width} ${height} ${preferences.isFlipped} ${preferences.quarterTurns}`;
}

/** @param {{ width: number, height: number }} size */
function arrange({ width, height }) {
  const isSideways = preferences.quarterTurns % 2 === 1;
  const [columns, rows] = isSideways ? [height, width] : [width, height];
  /** @type {Locate} */
  const locate = (cell) => {
    let [x, y] = coordinates(cell);
    if (!preferences.isFlipped) y = height - 1 - y;
    for (let turn = 0; turn < preferences.quarterTurns; turn++) [x, y] = [(turn % 2 ? width : height) - 1 - y, x];
    return [x, y];
  };
  /** @type {Cell[][]} */
  const grid = Array.from({ length: rows }, () => []);
  for (let index = 0; index < width * height; index++) {
    const cell = cellAt(index % width, Math.floor(index / width));
    const [x, y] = locate(cell);
    (grid[y] ?? [])[x] = cell;
  }
  const border = MARGIN.narrow + MARGIN.wide - 1;
  return { columns, rows, isSideways, locate, grid, across: columns + border, down: rows + border };
}
