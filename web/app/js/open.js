// The dialog that opens a file, a text, or something from Recent.

import { showDialog } from "#app/dialog.js";
import { cannotOpen, openFile, openStored, openText } from "#app/files.js";
import { nextStep } from "#app/history.js";
import { listRow, searchField } from "#app/lists.js";
import { listed } from "#app/shelf.js";
import { summaryFacts, summaryTitle } from "#app/summaries.js";
import { SIDES } from "#app/terms.js";
import { deleteFromShelf, entry as shown, takeStep } from "#app/work.js";
import { button, note, select } from "#view/controls.js";
import { h, redraw, valueOf } from "#view/dom.js";
import { counted, t } from "#view/words.js";

const MOST_ROWS = 200;

const form = { text: "", size: "", query: "", error: "" };
/** @type {Entry[]} */
let shelf = [];

/**
 * @param {string} name
 * @param {() => void | Promise<void>} open
 */
async function openOrExplain(name, open) {
  try {
    await open();
    form.text = form.size = form.error = "";
  } catch (error) {
    form.error = cannotOpen(name, error);
  }
  redraw();
}

async function readShelf() {
  shelf = await listed();
  redraw();
}

/** @param {Entry} entry */
function describe(entry) {
  const time = new Date(entry.time).toLocaleString(t("en-GB", "zh-CN"), { dateStyle: "medium", timeStyle: "short" });
  switch (entry.kind) {
    case "work":
      return {
        name: summaryTitle(entry.summary),
        facts: [entry.title, ...summaryFacts(entry.summary), !entry.summary.date && time],
      };
    case "games":
      return { name: entry.title, facts: [counted(entry.count, "game", "局"), time] };
    default:
      return {
        name: entry.title || time,
        facts: [entry.kind === "book" && t("A book", "开局库"), entry.kind === "proof" && t("A proof", "证明"), time],
      };
  }
}

function recent() {
  const [heading, words] = [t("Recent", "最近的棋谱"), form.query.toLowerCase().split(/\s+/)];
  const row = (/** @type {Entry} */ entry) => {
    const [{ name, facts }, isShown] = [describe(entry), entry.id === shown.id];
    const text = [name, ...facts.filter(Boolean)].join(" ").toLowerCase();
    if (!words.every((word) => text.includes(word))) return [];
    const remove = () => deleteFromShelf(entry).then(readShelf);
    return h(
      "li",
      { key: entry.id },
      listRow(
        name,
        facts,
        () => (isShown ? showDialog(null) : openOrExplain(name, () => openStored(entry.id))),
        isShown,
      ),
      button(t(`Delete ${name}`, `删除 ${name}`), remove, { icon: "bin", isBare: true, disabled: isShown }),
    );
  };
  const rows = shelf.flatMap(row);
  const more = rows.length - MOST_ROWS;
  const canUndo = nextStep("undo")?.kind === "shelf";
  const undo = button(t("Undo the deletion", "撤销删除"), () => takeStep("undo").then(readShelf), {
    icon: "undo",
    disabled: !canUndo,
  });
  return (
    (shelf.length > 0 || canUndo) && [
      h("div", { class: "spread" }, h("h2", {}, heading), undo),
      searchField(form.query, (query) => (form.query = query)),
      h("ul", { class: "rows scroll shelf", "aria-label": heading }, rows.slice(0, MOST_ROWS)),
      more > 0 && note(t(`Search to reach the other ${more}.`, `另有 ${more} 项，可通过搜索找到。`)),
    ]
  );
}

function sheet() {
  const onchange = (/** @type {Event} */ event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    const file = input.files?.[0];
    if (file) openOrExplain(file.name, () => openFile(file, form.size));
    input.value = "";
  };
  const oninput = (/** @type {Event} */ event) => (form.text = valueOf(event));
  const label = t("Moves, a link or a record's text", "着法、链接或棋谱文本");
  const readText = () => openOrExplain(t("The text", "这段文字"), () => openText(form.text, { size: form.size }));
  /** @type {[string | number, string][]} */
  const sizes = [["", t("Automatic", "自动")], ...SIDES];
  return [
    h(
      "label",
      { class: "dropzone" },
      h("b", {}, t("Choose a file, or drop one anywhere", "选择文件，或把文件拖到页面上")),
      h(
        "span",
        { class: "note" },
        "SGF, RenLib, Piskvork, PlayOK, RenjuNet, Yixin",
        t(", a .db book, a proof or a backup", "、.db 开局库、证明或备份"),
      ),
      h("input", { type: "file", onchange }),
    ),
    h("textarea", { rows: 2, "aria-label": label, placeholder: `${label}: h8 i9 g7`, value: form.text, oninput }),
    h(
      "div",
      { class: "pair" },
      select(t("Board size", "棋盘大小"), form.size, sizes, (size) => (form.size = size)),
      button(t("Read the text", "读取文本"), readText, { kind: "primary", disabled: !form.text.trim() }),
    ),
    h("p", { class: "wrong", role: "alert", hidden: !form.error }, form.error),
    recent(),
  ];
}

export function showOpenDialog() {
  form.error = form.query = "";
  readShelf();
  showDialog({ title: () => t("Open", "打开"), body: sheet });
}
