// The tab for placing stones, analysing, and editing the tree.

import { analysisMarkers, analysisTask, analysisView, switchAnalysis } from "#app/analysis.js";
import { plainWords, sourceControls } from "#app/open.js";
import { playFromHere } from "#app/play.js";
import { endingText, isOpen, keep, place, playInTree, scene, stateText } from "#app/position.js";
import { ask, defenceMarkers, isRefuted, questionTask, questionsView } from "#app/questions.js";
import { newBoard, ruleField, sizeFields } from "#app/terms.js";
import { tell } from "#app/toast.js";
import { changeVariation, moveList, nextMoves, treeMarkers } from "#app/tree.js";
import { apply, checkpoint, view } from "#app/work.js";
import { button, card, column, dot, segments } from "#view/controls.js";
import { h } from "#view/dom.js";
import { colourName, openingName, t } from "#view/words.js";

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
  if (!view.depth) return;
  const undo = checkpoint();
  apply({ do: "delete" });
  tell(t("The move and all after it are deleted.", "已删除这一手及其后续。"), [t("Undo", "撤销"), undo]);
}

/** @returns {Stage} */
function stage() {
  const found = defenceMarkers() ?? analysisMarkers();
  // A record's own mark moves aside for the engine's.
  const marks = treeMarkers().map((mark) => ({ ...mark, isAside: found.some(({ cell }) => cell === mark.cell) }));
  const hand = tool === "erase" ? null : tool !== "move" ? tool : isOpen() ? view.position.to_move : null;
  return { scene: scene([...found, ...marks]), hand, onCell: click, place: place(), onKeep: keep };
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

/** @param {Event} event */
function textOf(event) {
  return /** @type {HTMLInputElement} */ (event.target).value;
}

function treeCard() {
  const isMainLine = view.line.every(({ index }) => index === 0);
  const oninput = (/** @type {Event} */ event) => apply({ do: "comment", text: textOf(event) });
  const label = t("Comment", "注释");
  return card(
    t("The record", "棋谱"),
    h(
      "div",
      { class: "spread" },
      h("h2", { role: "status" }, stateText()),
      h("span", { class: "note" }, view.opening_name && openingName(view.opening_name)),
    ),
    moveList(),
    nextMoves(),
    h("textarea", { rows: 2, "aria-label": label, placeholder: label, value: view.comment, oninput }),
    h(
      "div",
      { class: "buttons" },
      button(t("Pass", "停一手"), () => apply({ do: "pass" }), { disabled: !isOpen() }),
      button(t("Make main line", "设为主线"), () => apply({ do: "promote" }), { disabled: isMainLine }),
      button(t("Delete", "删除"), deleteMove, { icon: "bin", disabled: !view.depth }),
    ),
  );
}

function aboutCard() {
  const name = (/** @type {Colour} */ colour, /** @type {string} */ value) => {
    const oninput = (/** @type {Event} */ event) => apply({ do: "name", colour, text: textOf(event) });
    return h(
      "label",
      { class: "field" },
      h("span", {}, colourName(colour)),
      h("input", { type: "text", value, oninput }),
    );
  };
  const facts = [...view.facts, view.result && endingText(view.result)].filter(Boolean).join(" · ");
  return card(
    t("About the game", "对局信息"),
    h("div", { class: "pair" }, name("black", view.names[0]), name("white", view.names[1])),
    facts && h("p", { class: "note comment" }, facts),
    !view.is_rule_assumed && ruleField(),
    view.is_empty && sizeFields(),
    h(
      "div",
      { class: "buttons" },
      button(t("Play from here", "从这里对弈"), playFromHere, { disabled: !isOpen() }),
      button(t("New board", "新棋盘"), newBoard, { icon: "plus", disabled: view.is_empty }),
    ),
  );
}

function sourceCard() {
  const notes = view.notes.map((note) => h("p", { class: "note remark" }, plainWords(note)));
  const rule =
    view.is_rule_assumed &&
    ruleField(t("The file does not settle the rule, so this one is assumed", "棋谱未能确定规则，暂按下面的规则"));
  const controls = sourceControls();
  return (notes.length > 0 || rule || controls) && card(t("Notes on the file", "文件说明"), notes, rule, controls);
}

/** @type {Tab} */
export const study = {
  name: () => t("Study", "研究"),
  enter: () => (tool = "move"),
  task: () => questionTask() ?? analysisTask(),
  stage,
  panel: () => [
    column(
      h("div", { class: "tools" }, tools()),
      card(t("The engine", "引擎"), analysisView(isRefuted), questionsView()),
      sourceCard(),
    ),
    column(treeCard(), aboutCard()),
  ],
  keys: {
    a: switchAnalysis,
    w: () => ask("win"),
    t: () => ask("threat"),
    d: () => ask("defences"),
    ArrowUp: () => changeVariation(-1),
    ArrowDown: () => changeVariation(1),
    Delete: deleteMove,
  },
};
