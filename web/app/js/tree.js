// The record's moves: those of one line, the tree with its variations, and the ways on from the board.

import { moveNumbers } from "#app/position.js";
import { apply, view } from "#app/work.js";
import { dot } from "#view/controls.js";
import { follow, h } from "#view/dom.js";
import { moveName, t } from "#view/words.js";

/** Drawing more would slow each step in a library, and the board has a dot for them all. */
const MOST_NEXT_MOVES = 30;

/** @param {Choice} choice */
function nameOf({ played }) {
  return played ? moveName(played) : t("set-up", "摆子");
}

/**
 * @param {Choice} node
 * @param {{ number: number | undefined, isRoot: boolean, isCurrent: boolean, isFolded?: boolean }} place
 * @param {() => void} onclick
 */
function moveButton(node, { number, isRoot, isCurrent, isFolded }, onclick) {
  const name = isRoot ? t("Start", "开始") : [node.played && [h("small", {}, number), dot(node.colour)], nameOf(node)];
  const look = { class: `move ${node.comment ? "commented" : ""}`, title: node.comment || null };
  // The arrow keys reach the rest.
  const attributes = { type: "button", ...look, "aria-current": isCurrent, tabindex: isCurrent ? 0 : -1, onclick };
  return h("button", attributes, name, isFolded && h("sup", {}, "+"));
}

export function moveList() {
  const numbers = moveNumbers();
  const item = (/** @type {Choice} */ node, /** @type {number} */ depth) => {
    const place = { number: numbers[depth], isRoot: !depth, isCurrent: depth === view.depth };
    return h(
      "li",
      {},
      moveButton(node, place, () => apply({ do: "go", depth })),
    );
  };
  return h(
    "ol",
    { class: "moves scroll", "aria-label": t("Moves", "着法"), ref: follow(view.depth) },
    view.line.map(item),
  );
}

export function treeView() {
  const row = (/** @type {TreeRow} */ { indent, route, nodes, is_cut, more }) => {
    const go = (/** @type {number} */ steps) => () =>
      apply({ do: "follow", route: [...route, ...Array(steps).fill(0)] });
    const moves = nodes.map((node, steps) => {
      const place = { number: node.number, isRoot: route.length + steps === 0, isCurrent: node.is_current };
      return moveButton(node, { ...place, isFolded: node.is_folded }, go(steps));
    });
    const rest = more ? t(`${more} more variations`, `另有 ${more} 个变化`) : is_cut && "…";
    const unfold =
      rest && h("button", { type: "button", class: "move", tabindex: -1, onclick: go(nodes.length) }, rest);
    return h("li", { class: `branch ${indent ? "side" : ""}`, style: `--indent: ${indent}` }, moves, unfold);
  };
  const ref = follow(`${view.depth} ${view.line_key}`);
  return h(
    "ol",
    { class: "tree scroll", "aria-label": t("Moves and variations", "着法与变化"), ref },
    view.tree.map(row),
  );
}

/** The ways on, where there are several. */
export function nextMoves() {
  const row = (/** @type {DeskView["next"][0]} */ choice) => {
    const onclick = () => apply({ do: "follow", route: [...view.route, choice.index] });
    const comment = choice.comment && h("span", { class: "note excerpt" }, choice.comment);
    return h(
      "li",
      {},
      h(
        "button",
        { type: "button", class: "row", onclick },
        h("b", {}, choice.colour && dot(choice.colour), nameOf(choice)),
        comment,
      ),
    );
  };
  const [label, more] = [t("Next moves", "后续着法"), view.next.length - MOST_NEXT_MOVES];
  const rest = more > 0 && h("li", { class: "note" }, t(`${more} more on the board`, `另有 ${more} 个见棋盘`));
  return (
    view.next.length > 1 &&
    h("ul", { class: "next-moves scroll", "aria-label": label }, view.next.slice(0, MOST_NEXT_MOVES).map(row), rest)
  );
}

/** @returns {Marker[]} */
export function labelMarkers() {
  return view.labels.map(([cell, text]) => ({ cell, kind: "label", text, spoken: text }));
}

export function treeMarkers() {
  const [markers, spoken] = [labelMarkers(), t("in the record", "棋谱中的着法")];
  const taken = new Set(markers.map(({ cell }) => cell));
  for (const { played, colour } of view.next) {
    if (!played || played === "pass" || taken.has(played)) continue;
    taken.add(played);
    markers.push({ cell: played, kind: "next", colour, spoken });
  }
  return markers;
}
