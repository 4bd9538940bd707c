// The tree of moves, seen from one line: its moves, what else was played at each, and the ways on.

import { moveNumbers } from "#app/position.js";
import { apply, view } from "#app/work.js";
import { dot } from "#view/controls.js";
import { follow, h } from "#view/dom.js";
import { moveName, t } from "#view/words.js";

/** @param {Choice} choice */
function nameOf({ played }) {
  return played ? moveName(played) : t("set-up", "摆子");
}

/**
 * @param {number} depth
 * @param {number} index
 */
function branch(depth, index) {
  return apply({ do: "branch", depth, index });
}

export function moveList() {
  const numbers = moveNumbers();
  const items = view.line.map((node, depth) => {
    const isCurrent = depth === view.depth;
    const move = h(
      "button",
      {
        type: "button",
        class: `move ${node.comment ? "commented" : ""}`,
        title: node.comment || null,
        "aria-current": isCurrent,
        // The arrow keys reach the rest.
        tabindex: isCurrent ? 0 : -1,
        onclick: () => apply({ do: "go", depth }),
      },
      depth ? [node.played && [h("small", {}, numbers[depth]), dot(node.colour)], nameOf(node)] : t("Start", "开始"),
    );
    const variation = (/** @type {Choice} */ choice) => {
      const label = t(`Variation ${nameOf(choice)}`, `变化 ${nameOf(choice)}`);
      const onclick = () => branch(depth, choice.index);
      return h(
        "button",
        { type: "button", class: "variation", tabindex: -1, "aria-label": label, onclick },
        nameOf(choice),
      );
    };
    const more = node.siblings - node.others.length;
    const showAll = () => apply({ do: "go", depth: depth - 1 });
    const rest =
      more > 0 && h("button", { type: "button", class: "variation", tabindex: -1, onclick: showAll }, `+${more}`);
    return h("li", { class: node.siblings > 0 && "fork" }, move, node.others.map(variation), rest);
  });
  return h("ol", { class: "moves scroll", "aria-label": t("Moves", "着法"), ref: follow(view.depth) }, items);
}

/** The ways on, where there are several. */
export function nextMoves() {
  const row = (/** @type {Choice} */ choice) =>
    h(
      "li",
      {},
      h(
        "button",
        { type: "button", class: "row", onclick: () => branch(view.depth + 1, choice.index) },
        h("b", {}, choice.colour && dot(choice.colour), nameOf(choice)),
        choice.comment && h("span", { class: "note excerpt" }, choice.comment),
      ),
    );
  return (
    view.next.length > 1 &&
    h("ul", { class: "next-moves scroll", "aria-label": t("Next moves", "后续着法") }, view.next.map(row))
  );
}

/** @returns {Marker[]} */
export function treeMarkers() {
  /** @type {Marker[]} */
  const markers = view.labels.map(([cell, text]) => ({ cell, kind: "label", text, spoken: text }));
  for (const { played, colour } of view.next) {
    const isShown = played && played !== "pass" && markers.every(({ cell }) => cell !== played);
    if (isShown) markers.push({ cell: played, kind: "next", colour, spoken: t("in the record", "棋谱中的着法") });
  }
  return markers;
}

/**
 * Goes to the variation before or after this one.
 * @param {1 | -1} step
 */
export function changeVariation(step) {
  const node = view.line[view.depth];
  if (node?.siblings) branch(view.depth, (node.index + step + node.siblings + 1) % (node.siblings + 1));
}
