// What becomes of a file or a text that is opened. Nothing changes unless it can be read.

import { isBackup, restoreBackup } from "#app/backup.js";
import { fitBoardToBook, openBook } from "#app/book.js";
import { readGames, setCollection, showGame } from "#app/collection.js";
import { showDialog } from "#app/dialog.js";
import { encodingNames } from "#app/encodings.js";
import { settings } from "#app/settings.js";
import { newEntry, read, shelve } from "#app/shelf.js";
import { listRow } from "#app/summaries.js";
import { causeOf, tell, warn, withdraw } from "#app/toast.js";
import { entry as shown, reopen, replaceWork, setTab, work } from "#app/work.js";
import { button, note } from "#view/controls.js";
import { h } from "#view/dom.js";
import { counted, t } from "#view/words.js";

const MOST_MEGABYTES = 128;

/** @typedef {{ entry: FileEntry, contents: Uint8Array }} StoredFile */

/**
 * @param {string} name
 * @param {unknown} error
 */
export function refusal(name, error) {
  return t(`${name} cannot be opened: ${causeOf(error)}`, `无法打开 ${name}：${causeOf(error)}`);
}

/**
 * For what is opened with no dialog to show a refusal in.
 * @param {string} name
 * @param {() => void | Promise<void>} open
 */
export async function openOrWarn(name, open) {
  try {
    await open();
  } catch (error) {
    showDialog(null);
    warn("open", () => refusal(name, error));
  }
}

/**
 * @param {string} name
 * @param {string} size Empty to go by the file.
 * @returns {FileEntry}
 */
function fileEntry(name, size) {
  const hints = { encoding: "", size, rule: settings.rule, isInDoubt: false };
  return { ...newEntry(name, true), kind: "games", count: 0, report: null, ...hints };
}

/** @param {File} file */
export async function openFile(file, size = "") {
  if (file.size > MOST_MEGABYTES << 20)
    throw new Error(t(`it is over ${MOST_MEGABYTES} MB`, `文件超过 ${MOST_MEGABYTES} MB`));
  const stored = { entry: fileEntry(file.name, size), contents: new Uint8Array(await file.arrayBuffer()) };
  if (isBackup(stored.contents)) {
    const count = counted(await restoreBackup(stored.contents), "item", "项");
    finish();
    return tell(t(`${count} from the backup, under Open > Recent.`, `已从备份恢复 ${count}，见“打开 > 最近的棋谱”。`));
  }
  if (/\.db$/i.test(file.name))
    return showBook({ ...stored, entry: { ...stored.entry, kind: "book", isSpare: false } });
  if (isGarbled(stored)) askForEncoding(stored);
  else showGames(stored);
}

/**
 * @param {string} text
 * @param {{ size?: string, title?: string }} [details] The title is for a collection.
 */
export function openText(text, { size = "", title = "" } = {}) {
  // Pasted text is no longer in the encoding that its record names.
  showGames({ entry: { ...fileEntry(title, size), encoding: "utf-8" }, contents: new TextEncoder().encode(text) });
}

/** @param {string} id */
export async function openStored(id) {
  const stored = await read(id);
  if (stored.entry.kind === "book") return showBook(/** @type {StoredFile} */ (stored));
  if (stored.entry.kind === "games") return showGames(/** @type {StoredFile} */ (stored));
  reopen(stored);
  finish();
}

function finish() {
  withdraw("open");
  showDialog(null);
}

/** @param {StoredFile} file */
function showBook(file) {
  openBook(file.entry, file.contents);
  shelve(file);
  setTab("study");
  fitBoardToBook();
  finish();
}

/**
 * The bytes are kept if they hold several games, or may have to be read in another encoding.
 * @param {StoredFile} file
 * @param {Source | null} [again] The open work's source, if the file is that one.
 */
function showGames(file, again = null) {
  const [{ entry }, games] = [file, readGames(file.entry, file.contents)];
  const count = games.count();
  if (count > 1) {
    Object.assign(entry, { count, isSpare: false, title: entry.title || t("Pasted games", "粘贴的棋谱") });
    setCollection(entry, games);
    if (again) showGame(again.index, work.tab);
    else setTab("games");
  } else {
    const { id, title, isInDoubt } = entry;
    const source = isInDoubt ? { file: id, index: 0, isOneOfMany: false, isEdited: false, isInDoubt } : null;
    const tab = work.tab === "play" || work.tab === "games" ? "study" : work.tab;
    replaceWork(games.desk(0), { title, source, tab, replaces: again?.isEdited === false });
    games.free();
  }
  if (count > 1 || entry.isInDoubt) shelve(file);
  finish();
}

/**
 * @param {StoredFile} file
 * @param {string} encoding
 * @returns {{ is_garbled: boolean, text: string }}
 */
function sample({ entry, contents }, encoding) {
  const games = readGames({ ...entry, encoding }, contents);
  const found = JSON.parse(games.sample());
  games.free();
  return found;
}

/** @param {StoredFile} file */
function isGarbled(file) {
  try {
    return sample(file, "").is_garbled;
  } catch (error) {
    if (String(error).includes("--encoding")) return true;
    throw error;
  }
}

/**
 * @param {StoredFile} file
 * @param {Source | null} [again]
 */
function askForEncoding(file, again = null) {
  const readings = encodingNames().flatMap(([encoding]) => {
    try {
      return [{ encoding, ...sample(file, encoding) }];
    } catch {
      return [];
    }
  });
  // If no encoding helps, reading it as it is gives the cause.
  if (readings.every(({ text, is_garbled }) => !text && is_garbled)) return showGames(file, again);
  const row = (/** @type {typeof readings[0]} */ { encoding, text }) => {
    const entry = { ...file.entry, encoding, isInDoubt: true };
    const choose = () => openOrWarn(entry.title, () => showGames({ ...file, entry }, again));
    return h("li", {}, listRow(text || "…", [new Map(encodingNames()).get(encoding)], choose));
  };
  readings.sort((one, other) => Number(one.is_garbled) - Number(other.is_garbled));
  showDialog({
    title: () => t("Which of these reads right?", "哪一行文字是正常的？"),
    body: () => [
      note(
        t(
          `${file.entry.title} does not say how its names and comments are encoded.`,
          `${file.entry.title} 没有说明名字和注释的文字编码。`,
        ),
      ),
      h("ul", { class: "rows" }, readings.map(row)),
    ],
  });
}

export function sourceControls() {
  const { source, title } = shown;
  if (!source?.isInDoubt) return null;
  const askAgain = async () => askForEncoding(/** @type {StoredFile} */ (await read(source.file)), source);
  return button(t("Change the encoding", "更改文字编码"), () => openOrWarn(title, askAgain));
}
