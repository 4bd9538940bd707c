// Why the desk refused a command, in words.

import { foulName, t } from "#view/words.js";

/** @param {Refusal} refusal */
export function reason(refusal) {
  const cell = "cell" in refusal ? refusal.cell : "";
  switch (refusal.kind) {
    case "occupied":
      return t(`${cell} is occupied.`, `${cell} 已有棋子。`);
    case "foul":
      return t(
        `${cell} is a foul for Black: ${foulName(refusal.foul)}.`,
        `${cell} 是黑方的${foulName(refusal.foul)}禁手。`,
      );
    case "out_of_zone":
      return t(`The opening rule does not allow ${cell}.`, `开局规则不允许下在 ${cell}。`);
    case "not_offered":
      return t(`${cell} is not on offer.`, `${cell} 不是打点。`);
    case "same_offer":
      return cell === refusal.earlier
        ? t(`${cell} is on offer already.`, `${cell} 已经是打点。`)
        : t(
            `${cell} makes the same shape as the offer ${refusal.earlier}.`,
            `${cell} 与打点 ${refusal.earlier} 对称。`,
          );
    case "game_over":
      return t("The game is over.", "对局已经结束。");
    case "not_your_turn":
      return t("It is Guzhi's turn.", "现在轮到 Guzhi。");
    case "out_of_step":
      return t("First make the choice that the opening asks for.", "请先按开局规则作出选择。");
    case "small_board":
      return t("This opening rule needs a board of at least 9×9.", "这种开局规则至少需要 9×9 的棋盘。");
    case "game_stands":
      return t("A game's own moves and rule stay as they were played.", "对局的着法和规则按实战保留，不能改动。");
    case "not_empty":
      return t("Only an empty board can change its size.", "只有空棋盘才能改变大小。");
    case "no_such_move":
      return t("There is no move to take away.", "没有可以去掉的着法。");
    case "other":
      return t(...refusal.cause);
  }
}
