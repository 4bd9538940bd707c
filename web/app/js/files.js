// What becomes of a file or a text that is opened. Nothing changes unless it can be read.

import { isBackup, restoreBackup } from "#app/backup.js";
import { fitBoardToBook, openBook } from "#app/book.js";
import { readGames, setCollection, showGame } from "#app/collection.js";
import { showDialog } from "#app/dialog.js";
import { askForEncoding, isGarbled } from "#app/encodings.js";
import { causeOf, failure } from "#app/errors.js";
import { fitBoardToProof, openProof } from "#app/proof.js";
import { settings } from "#app/settings.js";
import { newEntry, read, shelve } from "#app/shelf.js";
import { tell } from "#app/toast.js";
import { warn, withdraw } from "#app/warnings.js";
import { entry as shown, reopen, replaceWork, setTab, work } from "#app/work.js";
import { button } from "#view/controls.js";
import { counted, t } from "#view/words.js";
import { OpenProof } from "#wasm";

const MOST_MEGABYTES = 128;
/** Enough for the first line of a proof. */
const START_BYTES = 64;

/**
 * @param {string} name
 * @param {unknown} error
 */
export function cannotOpen(name, error) {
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
    warn("open", () => cannotOpen(name, error));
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
    throw failure(`it is over ${MOST_MEGABYTES} MB`, `文件超过 ${MOST_MEGABYTES} MB`);
  const stored = { entry: fileEntry(file.name, size), contents: new Uint8Array(await file.arrayBuffer()) };
  if (isBackup(stored.contents)) {
    const count = counted(await restoreBackup(stored.contents), "item", "项");
    finish();
    return tell(t(`${count} from the backup, under Open > Recent.`, `已从备份恢复 ${count}，见“打开 > 最近的棋谱”。`));
  }
  const as = (/** @type {FileEntry["kind"]} */ kind) => ({
    ...stored,
    entry: { ...stored.entry, kind, isSpare: false },
  });
  if (OpenProof.is_start_of_file(stored.contents.subarray(0, START_BYTES))) showProof(as("proof"));
  else if (/\.db$/i.test(file.name)) showBook(as("book"));
  else if (isGarbled(stored)) showInChosenEncoding(stored);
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
  const { kind } = stored.entry;
  if (kind !== "work")
    return { book: showBook, games: showGames, proof: showProof }[kind](/** @type {StoredFile} */ (stored));
  reopen(stored);
  finish();
}

function finish() {
  withdraw("open");
  showDialog(null);
}

/** @param {StoredFile} file */
function showBook(file) {
  openBook(file);
  shelve(file);
  setTab("study");
  fitBoardToBook();
  finish();
}

/** @param {StoredFile} file */
function showProof(file) {
  openProof(file);
  shelve(file);
  fitBoardToProof();
  setTab("study");
  finish();
}

/**
 * The bytes are kept if they hold several games, or may have to be read in another encoding.
 * @param {StoredFile} file
 * @param {Source | null} [again] The open work's source, if the file is that one.
 */
function showGames(file, again = null) {
  const [{ entry }, games] = [file, readGames(file)];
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
 * @param {Source | null} [again]
 */
function showInChosenEncoding(file, again = null) {
  const choose = (/** @type {string} */ encoding) =>
    openOrWarn(file.entry.title, () =>
      showGames({ ...file, entry: { ...file.entry, encoding, isInDoubt: true } }, again),
    );
  // If no encoding helps, reading it as it is gives the cause.
  if (!askForEncoding(file, choose)) showGames(file, again);
}

export function encodingButton() {
  const { source, title } = shown;
  if (!source?.isInDoubt) return null;
  const askAgain = async () => showInChosenEncoding(/** @type {StoredFile} */ (await read(source.file)), source);
  return button(t("Change the encoding", "更改文字编码"), () => openOrWarn(title, askAgain));
}
