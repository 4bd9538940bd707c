// The fields that choose a rule, a board and an opponent.

import { change, settings } from "#app/settings.js";
import { tell } from "#app/toast.js";
import { apply, entry, replaceWork, undoOffer, view } from "#app/work.js";
import { select } from "#view/controls.js";
import { h } from "#view/dom.js";
import { ruleNames, t } from "#view/words.js";
import { Desk } from "#wasm";

/** @type {[number, string][]} */
export const SIDES = Array.from({ length: 22 }, (_, index) => [index + 5, String(index + 5)]);

export function newBoard(size = settings.size, rule = settings.rule) {
  const isKept = !entry.isSpare;
  replaceWork(new Desk(size, rule));
  if (isKept)
    tell(t("The last board is kept under Open > Recent.", "刚才的棋谱保存在“打开 > 最近的棋谱”中。"), undoOffer());
}

/** @param {string} rule */
export function setRule(rule) {
  if (view.is_empty) change({ rule });
  apply({ do: "set_rule", rule });
}

export function ruleField(label = t("Rule", "规则")) {
  const choose = (/** @type {string} */ rule) => {
    if (view.is_empty) change({ hasChosenRule: true });
    setRule(rule);
  };
  return select(label, view.position.rule, Object.entries(ruleNames()), choose);
}

/** @param {string} rule */
export function ruleExplanation(rule) {
  const caro = t(" A row that the opponent has closed at both ends does not count.", "两端都被对方堵住的不算。");
  const [any, exact] = [
    t("Five or more in a row win: across, down or diagonally.", "横、竖、斜任一方向连成五子或更多即胜。"),
    t("Exactly five in a row win. Six or more do not.", "恰好连成五子才算胜，六子以上不算。"),
  ];
  const renju = t(
    "Five in a row win. Black may not make two open threes or two fours with one stone, nor six in a row; red crosses mark such fouls.",
    "连成五子即胜。黑方不得下三三、四四和长连，这些禁手用红叉标出。",
  );
  return { freestyle: any, standard: exact, renju, caro9: exact + caro, caro8: any + caro }[rule];
}

/** A square board stays square until its height is changed. */
export function sizeFields() {
  const { width, height } = view.position;
  const resize = (/** @type {string} */ size) => {
    change({ size });
    apply({ do: "resize", size });
  };
  return h(
    "div",
    { class: "pair" },
    select(t("Width", "列数"), width, SIDES, (side) => resize(`${side}x${width === height ? side : height}`)),
    select(t("Height", "行数"), height, SIDES, (side) => resize(`${width}x${side}`)),
  );
}

/** @param {string} opponent */
export function opponentName(opponent) {
  const names = { article: t("The classic method", "经典算法"), proof: t("A proof", "必胜证明") };
  return opponent === "article" || opponent === "proof" ? names[opponent] : t(`Level ${opponent}`, `${opponent} 级`);
}

/** A game keeps the opponent that it started with, so this is always about the next one. */
export function opponentField(label = t("Opponent", "对手")) {
  /** @type {Record<string, string>} */
  const remarks = { 1: t(" · beginner", " · 入门"), 10: t(" · full strength", " · 全力") };
  const opponents = [...Array.from({ length: 10 }, (_, index) => String(index + 1)), "article"];
  const { opponent } = settings;
  const seconds = [1, 3, 10, 30].map(
    (count) => /** @type {[number, string]} */ ([count, t(`${count} s`, `${count} 秒`)]),
  );
  return h(
    "div",
    { class: "pair" },
    select(
      label,
      opponent,
      opponents.map((one) => [one, opponentName(one) + (remarks[one] ?? "")]),
      (opponent) => change({ opponent }),
    ),
    opponent === "10" &&
      select(t("Time a move", "每手用时"), settings.moveSeconds, seconds, (count) =>
        change({ moveSeconds: Number(count) }),
      ),
  );
}
