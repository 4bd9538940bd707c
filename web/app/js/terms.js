// The fields that choose a rule, a board and an opponent.

import { change, settings } from "#app/settings.js";
import { apply, replaceWork, view } from "#app/work.js";
import { select } from "#view/controls.js";
import { h } from "#view/dom.js";
import { ruleNames, t } from "#view/words.js";
import { Desk } from "#wasm";

/** @type {[number, string][]} */
export const SIDES = Array.from({ length: 22 }, (_, index) => [index + 5, String(index + 5)]);

export function newBoard() {
  replaceWork(new Desk(settings.size, settings.rule));
}

/** @param {string} rule */
export function setRule(rule) {
  if (view.is_empty) change({ rule });
  apply({ do: "set_rule", rule });
}

export function ruleField(label = t("Rule", "规则")) {
  return select(label, view.position.rule, Object.entries(ruleNames()), setRule);
}

/** A square board stays square until its height is changed. */
export function sizeFields() {
  const { width, height, rule } = view.position;
  const resize = (/** @type {string} */ size) => {
    change({ size, rule });
    newBoard();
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
  return opponent === "article" ? t("The article's engine", "文章的引擎") : t(`Level ${opponent}`, `${opponent} 级`);
}

export function opponentField() {
  /** @type {Record<string, string>} */
  const remarks = { 1: t(" · beginner", " · 入门"), 10: t(" · full strength", " · 全力") };
  const opponents = [...Array.from({ length: 10 }, (_, index) => String(index + 1)), "article"];
  const choose = (/** @type {string} */ opponent) => {
    change({ opponent });
    if (view.game) apply({ do: "set_opponent", opponent });
  };
  const opponent = view.game?.opponent ?? settings.opponent;
  const seconds = [1, 3, 10, 30].map(
    (count) => /** @type {[number, string]} */ ([count, t(`${count} s`, `${count} 秒`)]),
  );
  return h(
    "div",
    { class: "pair" },
    select(
      t("Opponent", "对手"),
      opponent,
      opponents.map((one) => [one, opponentName(one) + (remarks[one] ?? "")]),
      choose,
    ),
    opponent === "10" &&
      select(t("Time a move", "每手用时"), settings.moveSeconds, seconds, (count) =>
        change({ moveSeconds: Number(count) }),
      ),
  );
}
