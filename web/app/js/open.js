// Records on their way in: from a file, a drop, the clipboard, a link or the shelf.

import { isShowing, showDialog } from "#app/dialog.js";
import { endingText } from "#app/position.js";
import { deleteWork, listWorks, readWork, writeWork } from "#app/storage.js";
import { SIDES } from "#app/terms.js";
import { causeOf, dismiss, warn } from "#app/toast.js";
import { reopen, replaceWork, view, work } from "#app/work.js";
import { button, select } from "#view/controls.js";
import { h, redraw } from "#view/dom.js";
import { ruleNames, t } from "#view/words.js";
import { Opened } from "#wasm";

const MOST_MEGABYTES = 128;
const GAMES_A_PAGE = 50;
const ENCODINGS = ["utf-8", "gbk", "big5", "shift_jis", "euc-kr", "windows-1251", "windows-1252", "utf-16le"];
const OPEN_DIALOG = { title: () => t("Open", "打开"), body: openSheet };

/** @typedef {{ name: string, bytes: Uint8Array, isFile: boolean, size: string, encoding: string }} Input */

/** @type {{ input: Input, games: Opened, index: number, work: string } | null} Where the open work came from. */
let source = null;
const form = { text: "", encoding: "", size: "", error: "" };
/** @type {Input | null} A file that was refused for its encoding, and is tried again when another is chosen. */
let undecoded = null;
/** @type {WorkEntry[]} */
let shelf = [];
/** @type {(() => Promise<void>) | null} */
let undelete = null;

/**
 * The library's messages name the command line's options.
 * @param {string} message
 */
export function plainWords(message) {
  return message.replace("--encoding", "“Encoding”").replace("--size", "“Board size” under Open");
}

/**
 * @param {string} name
 * @param {string} cause
 */
function refuse(name, cause) {
  form.error = t(`${name} cannot be opened: ${plainWords(cause)}`, `无法打开${name}：${plainWords(cause)}`);
  if (!isShowing(OPEN_DIALOG)) warn(form.error);
  redraw();
}

/**
 * Nothing changes unless a game can be read.
 * @param {Input} input
 */
function open(input, index = 0) {
  try {
    const games = new Opened(input.bytes, input.name, input.encoding, input.size);
    const isSame = input.bytes === source?.input.bytes;
    const first = games.count() > 1 && !isSame ? null : games.desk(index);
    source?.games.free();
    source = { input, games, index, work: isSame ? (source?.work ?? "") : "" };
    form.error = form.encoding = "";
    undecoded = null;
    dismiss();
    if (first) show(first, index);
    else showGames(0);
  } catch (error) {
    const needsEncoding = input.isFile && causeOf(error).includes("--encoding") && input.bytes !== source?.input.bytes;
    if (needsEncoding && !isShowing(OPEN_DIALOG)) showOpenDialog();
    undecoded = needsEncoding ? input : null;
    refuse(input.name, causeOf(error));
  }
}

/**
 * @param {import("#wasm").Desk} desk
 * @param {number} index
 */
function show(desk, index) {
  if (!source) return;
  const { input, games } = source;
  const title = input.isFile ? input.name + (games.count() > 1 ? ` #${index + 1}` : "") : "";
  // Leafing through a file should not fill the shelf with games that were only looked at.
  const isSpare = source.work === work.id && view.revision === 0 && !view.game && work.reviews.length === 0;
  replaceWork(desk, { title, tab: work.tab === "play" ? "study" : work.tab, ...(isSpare && { id: work.id }) });
  Object.assign(source, { index, work: work.id });
  form.text = form.size = "";
  showDialog(null);
}

/** @param {File} file */
export async function openFile(file) {
  try {
    if (file.size > MOST_MEGABYTES << 20)
      throw new Error(t(`it is over ${MOST_MEGABYTES} MB`, `文件超过 ${MOST_MEGABYTES} MB`));
    const bytes = new Uint8Array(await file.arrayBuffer());
    open({ name: file.name, bytes, isFile: true, size: form.size, encoding: form.encoding });
  } catch (error) {
    refuse(file.name, causeOf(error));
  }
}

/**
 * @param {string} text
 * @param {string} [name]
 */
export function openText(text, name = t("The text", "这段文字")) {
  // Pasted text is no longer in the encoding that its record names.
  open({ name, bytes: new TextEncoder().encode(text), isFile: false, size: form.size, encoding: "utf-8" });
}

/** @param {number} first */
function showGames(first) {
  if (!source) return;
  const { games, input } = source;
  const last = Math.min(games.count(), first + GAMES_A_PAGE);
  /** @type {GameSummary[]} */
  const summaries = Array.from({ length: last - first }, (_, offset) => JSON.parse(games.summary(first + offset)));
  const row = (/** @type {GameSummary} */ summary, /** @type {number} */ offset) => {
    const index = first + offset;
    if ("error" in summary) return h("li", { class: "wrong" }, plainWords(summary.error));
    const { names, moves, result } = summary;
    const facts = [t(`${moves.length} moves`, `${moves.length} 手`), result && endingText(result)];
    const title = names.some(Boolean) ? names.join(" – ") : moves.slice(0, 8).join(" ");
    return h(
      "li",
      {},
      entry(`${index + 1}. ${title}`, facts, () => show(games.desk(index), index)),
    );
  };
  const turn = (/** @type {string} */ label, /** @type {number} */ to) =>
    button(label, () => showGames(to), { disabled: to < 0 || to >= games.count() });
  const pages = () =>
    h(
      "div",
      { class: "buttons" },
      turn(t("Earlier", "上一页"), first - GAMES_A_PAGE),
      turn(t("Later", "下一页"), last),
    );
  showDialog({
    title: () => t(`${input.name}: ${games.count()} games`, `${input.name}：共 ${games.count()} 局`),
    body: () => [
      h("ul", { class: "rows scroll shelf", key: first }, summaries.map(row)),
      games.count() > GAMES_A_PAGE && pages(),
    ],
  });
}

/**
 * @param {string} title
 * @param {(string | null | undefined)[]} facts
 * @param {() => void} onclick
 */
function entry(title, facts, onclick, isCurrent = false) {
  const lines = [
    h("span", { class: "excerpt" }, title),
    h("span", { class: "note excerpt" }, facts.filter(Boolean).join(" · ")),
  ];
  return h("button", { type: "button", class: "row entry", "aria-current": isCurrent, onclick }, lines);
}

/**
 * @param {string} chosen Empty to go by the file.
 * @param {(encoding: string) => void} choose
 */
function encodingField(chosen, choose) {
  /** @type {[string, string][]} */
  const named = ENCODINGS.map((name) => [name, name.toUpperCase()]);
  return select(t("Encoding", "文字编码"), chosen, [["", t("As the file says", "按文件声明")], ...named], choose);
}

/** For the open work's file: its other games, and another encoding if its text did not decode. */
export function sourceControls() {
  if (source?.work !== work.id) return null;
  const { input, games, index } = source;
  const label = t(`Game ${index + 1} of ${games.count()}`, `第 ${index + 1} 局，共 ${games.count()} 局`);
  const isInDoubt = input.isFile && (input.encoding !== "" || view.notes.some((note) => note.includes("--encoding")));
  const controls = [
    games.count() > 1 && button(label, () => showGames(index - (index % GAMES_A_PAGE)), { icon: "open" }),
    isInDoubt && encodingField(input.encoding, (encoding) => open({ ...input, encoding }, index)),
  ];
  return controls.some(Boolean) ? controls : null;
}

async function readShelf() {
  shelf = await listWorks();
  redraw();
}

/** @param {WorkEntry} stored */
function shelfRow(stored) {
  const { id, title, rule, size, moves, time } = stored;
  const name = title || t(`${moves} moves`, `${moves} 手`);
  const date = new Date(time).toLocaleString(t("en-GB", "zh-CN"), { dateStyle: "medium", timeStyle: "short" });
  const take = () =>
    reopen(stored).then(
      () => showDialog(null),
      (error) => refuse(name, causeOf(error)),
    );
  const forget = async () => {
    const contents = await readWork(id);
    await deleteWork(id);
    undelete = async () => {
      undelete = null;
      if (contents) await writeWork(stored, contents);
      await readShelf();
    };
    await readShelf();
  };
  const remove = button(t(`Delete ${name}`, `删除 ${name}`), forget, {
    icon: "bin",
    isBare: true,
    disabled: id === work.id,
  });
  return h("li", { key: id }, entry(name, [ruleNames()[rule], size, date], take, id === work.id), remove);
}

function openSheet() {
  const onchange = (/** @type {Event} */ event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    if (input.files?.[0]) openFile(input.files[0]);
    input.value = "";
  };
  const oninput = (/** @type {Event} */ event) => (form.text = /** @type {HTMLTextAreaElement} */ (event.target).value);
  const [label, recent] = [t("Moves, a link or a record's text", "着法、链接或棋谱文本"), t("Recent", "最近的棋谱")];
  const chooseEncoding = (/** @type {string} */ encoding) => {
    form.encoding = encoding;
    if (undecoded) open({ ...undecoded, encoding });
  };
  /** @type {[string | number, string][]} */
  const sizes = [["", t("Automatic", "自动")], ...SIDES];
  return [
    h(
      "label",
      { class: "dropzone" },
      h("b", {}, t("Choose a file, or drop one anywhere", "选择文件，或把文件拖到页面上")),
      h("span", { class: "note" }, "SGF, RenLib, Piskvork, PlayOK, RenjuNet, Yixin"),
      h("input", { type: "file", onchange }),
    ),
    h("textarea", { rows: 3, "aria-label": label, placeholder: `${label}: h8 i9 g7`, value: form.text, oninput }),
    h(
      "div",
      { class: "pair" },
      encodingField(form.encoding, chooseEncoding),
      select(t("Board size", "棋盘大小"), form.size, sizes, (size) => (form.size = size)),
      button(t("Read the text", "读取文本"), () => openText(form.text), {
        kind: "primary",
        disabled: !form.text.trim(),
      }),
    ),
    h("p", { class: "wrong", role: "alert", hidden: !form.error }, form.error),
    (shelf.length > 0 || undelete) &&
      h(
        "div",
        { class: "spread" },
        h("h2", {}, recent),
        undelete && button(t("Undo", "撤销"), undelete, { icon: "undo" }),
      ),
    h("ul", { class: "rows scroll shelf", "aria-label": recent, hidden: !shelf.length }, shelf.map(shelfRow)),
  ];
}

export function showOpenDialog() {
  [form.error, form.encoding, undelete, undecoded] = ["", "", null, null];
  readShelf();
  showDialog(OPEN_DIALOG);
}
