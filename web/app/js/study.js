// The tab for placing stones, analysing, and editing the tree.

import { analysisMarkers, analysisTask, analysisView, switchAnalysis } from "#app/analysis.js";
import { bookCard, bookMarkers } from "#app/book.js";
import { encodingButton } from "#app/files.js";
import { playFromHere } from "#app/new_game.js";
import { openingTableCard, openingTableTask } from "#app/opening_table.js";
import { isOpen, playInTree, stageWith, stateText } from "#app/position.js";
import { proof, proofTask } from "#app/proof.js";
import { proofCard, proofMarkers } from "#app/proof_card.js";
import { answerMarkers, ask, isRefuted, questionTask, questionsView } from "#app/questions.js";
import { playerName } from "#app/summaries.js";
import { newBoard, ruleField, sizeFields } from "#app/terms.js";
import { tell } from "#app/toast.js";
import { nextMoves, treeMarkers, treeView } from "#app/tree.js";
import { apply, undoOffer, view } from "#app/work.js";
import { button, card, column, dot, help, note, segments } from "#view/controls.js";
import { h, valueOf } from "#view/dom.js";
import { colourName, endingText, openingName, ruleNames, t } from "#view/words.js";

/** @type {"move" | Colour | "erase"} */
let tool = "move";

/**
 * Setting a stone on one of its own colour takes it away.
 * @param {Cell} cell
 */
function click(cell) {
  if (tool === "move") return void playInTree(cell);
  const there = view.position.stones.find((stone) => stone.cell === cell)?.colour;
  apply({ do: "set_up", cell, colour: tool === "erase" || tool === there ? null : tool });
}

function deleteMove() {
  const isInRecord = !view.trial;
  if (apply({ do: "delete" }) && isInRecord)
    tell(t("The move and all after it are deleted.", "已删除这一手及其后续。"), undoOffer());
}

/**
 * A question ends the setting up, so that a click then plays the answer.
 * @param {Parameters<typeof ask>[0]} kind
 */
function askSolver(kind) {
  tool = "move";
  ask(kind);
}

/** @returns {Stage} */
function stage() {
  const known = bookMarkers();
  const cellsOf = (/** @type {Marker[]} */ markers) => new Set(markers.map(({ cell }) => cell));
  const inBook = cellsOf(known);
  const found = answerMarkers() ??
    proofMarkers() ?? [...known, ...analysisMarkers().filter(({ cell }) => !inBook.has(cell))];
  const taken = cellsOf(found);
  // A record's own mark moves aside for the engine's.
  const shown = stageWith([...found, ...treeMarkers().map((mark) => ({ ...mark, isAside: taken.has(mark.cell) }))]);
  return { ...shown, ...(tool !== "move" && { hand: tool === "erase" ? null : tool }), onCell: click };
}

function tools() {
  /** @type {[typeof tool, Content][]} */
  const options = [
    ["move", t("Move", "落子")],
    ["black", [dot("black"), t("Black", "摆黑")]],
    ["white", [dot("white"), t("White", "摆白")]],
    ["erase", t("Erase", "擦除")],
  ];
  const turn = (/** @type {Colour} */ colour) =>
    /** @type {[Colour, Content]} */ ([colour, t(`${colourName(colour)} to move`, `${colourName(colour)}先`)]);
  const giveTurn = (/** @type {Colour} */ colour) =>
    colour !== view.position.to_move && apply({ do: "give_turn", colour });
  return [
    segments(t("What a click does", "点击棋盘时"), tool, options, (chosen) => (tool = chosen)),
    tool !== "move" &&
      segments(t("Side to move", "行棋方"), view.position.to_move, [turn("black"), turn("white")], giveTurn),
  ];
}

function treeCard() {
  const oninput = (/** @type {Event} */ event) => apply({ do: "comment", text: valueOf(event) });
  const label = t("Comment", "注释");
  return card(
    t("The record", "棋谱"),
    h(
      "div",
      { class: "spread" },
      h("h2", { role: "status" }, stateText()),
      h("span", { class: "note" }, view.opening_name && openingName(view.opening_name)),
    ),
    h("textarea", { rows: 1, "aria-label": label, placeholder: label, value: view.comment, oninput }),
    treeView(),
    nextMoves(),
    h(
      "div",
      { class: "buttons" },
      button(t("Pass", "停一手"), () => apply({ do: "play", cell: null }), { disabled: !isOpen() }),
      button(t("Make main line", "设为主线"), () => apply({ do: "promote" }), {
        disabled: view.is_game || (view.is_main_line && !view.trial),
      }),
      button(t("Delete", "删除"), deleteMove, { icon: "bin", disabled: !view.can_delete }),
    ),
    h("div", { class: "tools" }, tools()),
  );
}

function engineCard() {
  return card(
    t("The engine", "引擎"),
    analysisView(isRefuted),
    questionsView(askSolver),
    help(
      t("What do the marks and buttons mean?", "这些标记和按钮是什么意思？"),
      t(
        "A disc is a good move, with the win rate of the side to move: green for the best, blue if nearly as good. W5 is a proven win within five moves of both sides, and L4 a loss. A small dot is a move of the record. Click any move of a line to see it played.",
        "圆片是候选点，数字是行棋方的胜率：绿色最佳，蓝色接近最佳。“胜5”表示已证明在双方合计五手内获胜，“负4”表示告负。小圆点是棋谱中的着法。点击变化中的任一手，就能在棋盘上看到它。",
      ),
      t(
        "Forced win looks for one for the side to move: by fours alone (VCF), or by fours and threes (VCT). Threat asks the same for the opponent, as if you passed. Defences tries every move against that threat.",
        "“算杀”为行棋方寻找连续冲四（VCF）或连续活三冲四（VCT）的胜法。“对方威胁”假设你停一手，再为对方算杀。“全部防点”逐一检验每个点能否挡住这个威胁。",
      ),
    ),
  );
}

function aboutCard() {
  const name = (/** @type {Colour} */ colour, /** @type {0 | 1} */ index) => {
    const oninput = (/** @type {Event} */ event) => apply({ do: "name", colour, text: valueOf(event) });
    const field = {
      type: "text",
      value: view.names[index],
      placeholder: playerName(view.summary.players[index]),
      oninput,
    };
    return h("label", { class: "field" }, h("span", {}, colourName(colour)), h("input", field));
  };
  const [{ result, rule }, isPlayed] = [view.summary, view.game && !view.is_empty];
  const facts = [isPlayed && ruleNames()[rule], ...view.facts, result && endingText(result)]
    .filter(Boolean)
    .join(" · ");
  return card(
    t("About the game", "对局信息"),
    h("div", { class: "pair" }, name("black", 0), name("white", 1)),
    facts && h("p", { class: "note comment" }, facts),
    view.is_game &&
      note(
        t(
          "The game's own moves stay as they were played. Yours become variations.",
          "对局的着法按实战保留，你试下的着法会成为变化。",
        ),
      ),
    !view.is_rule_assumed && !isPlayed && ruleField(),
    view.is_empty && sizeFields(),
    h(
      "div",
      { class: "buttons" },
      button(t("Play from here", "从这里对弈"), playFromHere, { disabled: !isOpen() }),
      button(t("New board", "新棋盘"), () => newBoard(), { icon: "plus", disabled: view.is_empty }),
    ),
  );
}

function sourceCard() {
  const notes = view.notes.map((text) => h("p", { class: "note remark" }, t(...text)));
  const rule =
    view.is_rule_assumed &&
    ruleField(t("The file does not settle the rule, so this one is assumed", "棋谱未能确定规则，暂按下面的规则"));
  const controls = encodingButton();
  return (notes.length > 0 || rule || controls) && card(t("Notes on the file", "文件说明"), notes, rule, controls);
}

/** @type {Tab} */
export const study = {
  name: () => t("Study", "研究"),
  enter: () => (tool = "move"),
  task: () => proofTask() ?? questionTask() ?? openingTableTask() ?? analysisTask(),
  stage,
  panel: () => [
    column(proofCard(), treeCard(), bookCard()),
    column(engineCard(), sourceCard(), openingTableCard(), aboutCard()),
  ],
  question: () => String(proof?.entry.id),
  keys: {
    a: switchAnalysis,
    w: () => askSolver("win"),
    t: () => askSolver("threat"),
    d: () => askSolver("defences"),
    ArrowUp: () => apply({ do: "sidestep", by: -1 }),
    ArrowDown: () => apply({ do: "sidestep", by: 1 }),
    Delete: deleteMove,
  },
};
