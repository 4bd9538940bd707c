// The open proof in Study: its check, and then its strategy in the shown position.

import { download, fileName } from "#app/download.js";
import { fileHeading } from "#app/lists.js";
import { cellButton, isOpen, playInTree } from "#app/position.js";
import { closeProof, playAgainstProof, proof, returnToProof, showFlaw, strategy } from "#app/proof.js";
import { desk } from "#app/work.js";
import { button, card, help, note, progressBar } from "#view/controls.js";
import { h } from "#view/dom.js";
import { colourName, other, t } from "#view/words.js";

/** Of a larger group the rest are counted. The board has a dot for each. */
const MOST_IN_A_ROW = 5;
/** Only the longest defences get a tag, as more would bury the board. */
const MOST_TAGS = 12;

/** @returns {Marker[] | null} */
export function proofMarkers() {
  const known = strategy();
  if (!known || !proof) return null;
  const { attack, plies, defences } = known;
  if (attack)
    return [
      { cell: attack, kind: "best", text: t(`W${plies}`, `胜${plies}`), spoken: t("the proof's move", "证明的着法") },
    ];
  return defences.flatMap(({ cells, plies }, group) =>
    cells.map((cell, index) => ({
      cell,
      kind: index || group >= MOST_TAGS ? "defence" : "book",
      text: t(`L${plies}`, `负${plies}`),
      spoken: t(`defence ${group + 1} of the proof`, `证明中的第 ${group + 1} 种防守`),
    })),
  );
}

/**
 * @param {Strategy} known
 * @param {Colour} loser
 */
function defencesView({ defences, rest }, loser) {
  const row = (/** @type {Content} */ replies, /** @type {Defence} */ { answer, plies }) =>
    h("li", {}, replies, h("span", { class: "note" }, t(`L${plies} → `, `负${plies} → `), h("b", {}, answer)));
  const group = (/** @type {Defence} */ defence) => {
    const [first, more] = [defence.cells.slice(0, MOST_IN_A_ROW), defence.cells.length - MOST_IN_A_ROW];
    const buttons = first.map((cell) => cellButton(cell, loser));
    return row(h("div", { class: "steps" }, buttons, more > 0 && h("span", { class: "more" }, `+${more}`)), defence);
  };
  const others = defences.length ? t("Any other move", "其余着法") : t("Any move", "任何着法");
  const label = t("Defences in the proof", "证明中的防守");
  const titles = [t("Defences, the longest first", "防守（最顽强的在前）"), t("Answer", "应对")];
  return [
    h(
      "div",
      { class: "spread note" },
      titles.map((title) => h("span", {}, title)),
    ),
    h(
      "ul",
      { class: "defences scroll", "aria-label": label },
      defences.map(group),
      rest && row(h("span", {}, others), rest),
    ),
  ];
}

/** @param {NonNullable<typeof proof>} open */
function strategyView({ winner, certificate }) {
  const [known, who] = [strategy(), colourName(winner)];
  if (!known)
    return [
      status(t("The proof does not reach this position.", "证明不包含这个局面。")),
      button(t("Back to the proof", "回到证明"), returnToProof, { kind: "primary" }),
    ];
  const { attack, plies } = known;
  if (!isOpen()) return status(t(`${who} has five, as the proof says.`, `正如证明所示，${who}已连成五子。`), "right");
  const save = () => download(fileName("proof.sgf"), new Blob([certificate.sgf(desk)]));
  return [
    status(t(`Checked: ${who} wins within ${plies}.`, `已验证：${who}在 ${plies} 手内必胜。`), "right"),
    h(
      "div",
      { class: "buttons" },
      attack && button(t(`Play ${attack}`, `下在 ${attack}`), () => playInTree(attack), { kind: "primary" }),
      button(t("Play against it", "与证明对弈"), playAgainstProof),
      button(t("As SGF", "存为 SGF"), save, { icon: "save" }),
    ),
    !attack && defencesView(known, other(winner)),
    help(
      t("How do I read a proof?", "证明怎么看？"),
      t(
        "A proof is a way to win against every reply, and this page has checked it by the rules alone. Follow its moves, and try any defence. It counts the moves of both sides, and a shorter win may exist.",
        "证明是一套能应对任何防守的胜法，本页面已仅凭规则验证过。可以跟着它的着法走，并尝试任何防守。手数按双方合计，也许存在更快的胜法。",
      ),
      t(
        "The defences in one row get the same answer, or its mirror image. L20 loses within 20 moves, and the longest come first. On the board those have a purple tag, and the other listed defences a dot.",
        "同一行的防守得到相同或对称的应对。“负20”表示 20 手内告负，最顽强的排在最前。它们在棋盘上有紫色标签，其余列出的防守是小圆点。",
      ),
    ),
  ];
}

/** @param {string} text */
function status(text, look = "") {
  return h("p", { role: "status", class: `prompt ${look}` }, text);
}

/** @param {NonNullable<typeof proof>} open */
function checkView({ winner, flaw, progress }) {
  const who = colourName(winner);
  if (flaw)
    return [
      status(
        t(`This is no proof that ${who} wins: ${flaw.text[0]}.`, `它不能证明${who}必胜：${flaw.text[1]}。`),
        "wrong",
      ),
      button(t("Show where it breaks", "显示出错之处"), () => showFlaw(flaw), { kind: "primary" }),
    ];
  const text = t(`Checking that ${who} wins…`, `正在验证${who}是否必胜…`);
  return [
    status(text),
    progressBar(text, ...progress),
    note(t("Every defence is tried, by the rules alone.", "正在仅凭规则检验每一种防守。")),
  ];
}

export function proofCard() {
  return (
    proof &&
    card(
      t("The proof", "证明"),
      fileHeading(proof.entry, t("Close the proof", "关闭证明"), closeProof),
      proof.entry.isChecked ? strategyView(proof) : checkView(proof),
    )
  );
}
