// The board as a control: the drawing under a grid of cells for the pointer, the keyboard and screen readers.

import { h, memo } from "#view/dom.js";
import { layers } from "#view/drawing.js";
import { MARGIN, cellAt, layout } from "#view/layout.js";
import { colourName, foulName, t } from "#view/words.js";

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The one cell that Tab stops at. */
let cursor = "";
/** @type {Map<Cell, ReturnType<typeof memo<Tag>>>} Most cells are the same from one drawing to the next. */
const keptCells = new Map();

/**
 * @param {Scene} scene
 * @param {Pick<Stage, "hand" | "onCell" | "takesTwoTaps">} use
 */
export function board(scene, { hand, onCell, takesTwoTaps }) {
  const { columns, rows, across, down, grid, locate } = layout(scene);
  const spoken = descriptions(scene);
  const taken = new Set([...scene.stones.map(({ cell }) => cell), ...(scene.fouls ?? []).map(([cell]) => cell)]);
  const fouls = new Map(scene.fouls?.map(([cell, foul]) => [cell, t("Foul: ", "禁手：") + foulName(foul)]));
  const stop = grid.flat().includes(cursor) ? cursor : cellAt(scene.width >> 1, scene.height >> 1);
  const cellOf = (/** @type {Event} */ event) => /** @type {HTMLElement} */ (event.target).dataset.cell;

  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const [cell, arrow] = [cellOf(event), ARROWS[event.key]];
    const element = /** @type {HTMLElement} */ (event.currentTarget);
    if (!cell || event.altKey || event.metaKey) return;
    if (arrow) {
      const [x, y] = locate(cell);
      cursor = grid[y + arrow[1]]?.[x + arrow[0]] ?? cell;
      /** @type {HTMLElement} */ (element.querySelector(`[data-cell=${cursor}]`)).focus();
    } else if (event.key === "Enter" || event.key === " ") onCell?.(cell);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  // After a click the arrow keys step through the game, so the board must not take the focus.
  const onmousedown = (/** @type {MouseEvent} */ event) => {
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  };
  const onclick = (/** @type {MouseEvent} */ event) => {
    const cell = cellOf(event);
    if (cell) onCell?.((cursor = cell));
  };

  const share = (/** @type {number} */ cells, /** @type {number} */ whole) => `${(100 * cells) / whole}%`;
  const style =
    `left: ${share(MARGIN.wide - 0.5, across)}; top: ${share(MARGIN.narrow - 0.5, down)};` +
    `width: ${share(columns, across)}; height: ${share(rows, down)}`;
  const gridCell = (/** @type {Cell} */ cell) => {
    const [label, isFree, isStop] = [[cell, ...(spoken.get(cell) ?? [])].join(", "), !taken.has(cell), cell === stop];
    const kept = keptCells.get(cell) ?? memo();
    keptCells.set(cell, kept);
    // The label tells of any foul too.
    return kept(`${label} ${isFree} ${isStop} ${takesTwoTaps}`, () =>
      h("div", {
        role: "gridcell",
        class: isFree && "free",
        "data-cell": cell,
        "data-repeats": takesTwoTaps,
        title: fouls.get(cell),
        "aria-label": label,
        tabindex: isStop ? 0 : -1,
      }),
    );
  };
  return h(
    "div",
    { class: "board" },
    layers(scene),
    h(
      "div",
      { role: "grid", "aria-label": t("Board", "棋盘"), "data-hand": hand, style, onkeydown, onmousedown, onclick },
      grid.map((row) => h("div", { role: "row" }, row.map(gridCell))),
    ),
  );
}

/**
 * All that is drawn on each cell, in words.
 * @param {Scene} scene
 */
function descriptions({ stones, last, five, fouls, markers, heat }) {
  /** @type {Map<Cell, string[]>} */
  const words = new Map();
  const say = (/** @type {Cell} */ cell, /** @type {string} */ text) =>
    words.set(cell, [...(words.get(cell) ?? []), text]);
  for (const { cell, colour, number } of stones) {
    say(cell, colour ? colourName(colour) : t("used up", "已用掉"));
    if (number) say(cell, t(`move ${number}`, `第 ${number} 手`));
  }
  if (last) say(last, t("last move", "最后一手"));
  five?.forEach((cell) => say(cell, t("winning row", "连五")));
  fouls?.forEach(([cell, foul]) => say(cell, t("foul: ", "禁手：") + foulName(foul)));
  heat?.forEach(({ cell, text }) => say(cell, text));
  markers?.forEach(({ cell, spoken }) => say(cell, spoken));
  return words;
}
