// The open work: a record on its desk, and the tab that shows it. Every edit is a stored version and a step of history.

import { causeOf } from "#app/errors.js";
import { addStep, finishStep, nextStep } from "#app/history.js";
import { reason } from "#app/refusals.js";
import { settings } from "#app/settings.js";
import { amend, listed, newEntry, read, shelve, sweep } from "#app/shelf.js";
import { ofThisTab, openStores } from "#app/storage.js";
import { dismiss, tell } from "#app/toast.js";
import { warn } from "#app/warnings.js";
import { redraw } from "#view/dom.js";
import { t } from "#view/words.js";
import { Desk } from "#wasm";

/** Writing a longer record takes long enough to feel, so typing in one waits for a pause. */
const LONG_RECORD = 1_000_000;

/** @type {Desk} */
export let desk;
/** @type {DeskView} */
export let view;
/** @type {WorkEntry} The stored version of the desk. */
export let entry;
export const work = {
  /** Changes when another record or version is put on the desk. */
  key: 0,
  tab: /** @type {TabId} */ ("play"),
};

const [lastShown, keepShown] = ofThisTab("guzhi-shown", /** @type {Bookmark | null} */ (null));
/** The field that the last command typed in. Its keystrokes make one step. */
let typing = "";
let pause = 0;
let travel = Promise.resolve();

// Once the user turns away, another tab may open this version, so the next keystroke must not drop it.
for (const event of ["focusout", "blur", "visibilitychange"]) addEventListener(event, endTyping);

/** Opens what this tab last showed, or else the newest work. */
export async function resumeWork() {
  await openStores();
  try {
    const own = lastShown && (await read(lastShown.id).catch(() => null));
    const newest = own ? undefined : (await listed()).find(({ kind }) => kind === "work");
    const stored = own ?? (newest && (await read(newest.id)));
    // Shelving it again lists it, in case another tab has retired it.
    if (stored) shelve(restore(stored, own ? lastShown : null));
    setTimeout(sweep, 2000);
  } catch (error) {
    warn("open", () => t(`Saved work cannot be opened: ${causeOf(error)}`, `无法读取保存的内容：${causeOf(error)}`));
  }
  if (desk) return;
  put(new Desk(settings.size, settings.rule));
  save({ title: "", source: null });
}

/** @param {Desk} next */
function put(next) {
  desk?.free();
  [desk, typing] = [next, ""];
  work.key++;
  refresh();
}

function refresh() {
  view = JSON.parse(desk.view());
  redraw();
}

/** @returns {Bookmark} */
function bookmark() {
  return { id: entry.id, place: entry.place, tab: entry.tab };
}

/**
 * Puts a stored version on the desk. Nothing changes if it cannot be read.
 * @param {Stored} stored
 * @param {Bookmark | null} at
 */
function restore(stored, at) {
  const next = /** @type {WorkEntry} */ (stored.entry);
  const { place, tab } = at ?? next;
  put(Desk.restore(String(stored.contents), place));
  [entry, work.tab] = [Object.assign(next, { place, tab }), tab];
  keepShown(bookmark());
  return stored;
}

/**
 * Stores the desk as a new version. An empty board, and a game that was only picked from a collection, are not listed.
 * @param {Pick<WorkEntry, "title" | "source">} origin
 * @param {Parameters<typeof shelve>[1]} [replaced]
 */
function save({ title, source }, replaced) {
  const isSpare = (view.is_empty && !view.names.some(Boolean)) || Boolean(source?.isOneOfMany && !source.isEdited);
  const [place, { summary }] = [desk.stored_place(), view];
  entry = { ...newEntry(title, isSpare), kind: "work", summary, place, tab: work.tab, source };
  shelve({ entry, contents: desk.stored_record() }, replaced);
  keepShown(bookmark());
}

/** @param {Parameters<typeof shelve>[1]} replaced */
function saveEdit(replaced) {
  save({ title: entry.title, source: entry.source && { ...entry.source, isEdited: true } }, replaced);
}

/** Stores what was typed since the last pause. */
function flush() {
  if (!pause) return;
  clearTimeout(pause);
  pause = 0;
  saveEdit({ drop: entry });
}

function endTyping() {
  flush();
  typing = "";
}

/** Notes the place and the tab, which are no edit. */
function notePlace() {
  const [place, { tab }] = [desk.stored_place(), work];
  if (place === entry.place && tab === entry.tab) return;
  amend(entry, { place, tab });
  keepShown(bookmark());
}

/** The open work stays on the list when it makes way, even if another tab has retired it. */
function leave() {
  flush();
  if (!entry.isSpare) amend(entry, { retired: 0 });
}

/** @param {TabId} tab */
export function setTab(tab) {
  endTyping();
  work.tab = tab;
  notePlace();
  redraw();
}

/**
 * Carries out a command, or tells why not.
 * @param {Command} command
 * @param {{ joinsLastStep?: boolean }} [options] Whether undoing takes it back together with the command before it.
 */
export function apply(command, { joinsLastStep = false } = {}) {
  const field = command.do === "comment" ? "comment" : command.do === "name" ? command.colour : "";
  const isTypingOn = field !== "" && field === typing;
  if (!isTypingOn) flush();
  const [before, refusal] = [view, desk.apply(JSON.stringify(command))];
  typing = field;
  refresh();
  if (refusal) tell(reason(JSON.parse(refusal)));
  else if (view.revision === before.revision) notePlace();
  else if (isTypingOn) {
    clearTimeout(pause);
    pause = setTimeout(flush, 1000);
    if (entry.bytes < LONG_RECORD) flush();
  } else if (command.do === "start" && !before.is_empty) {
    // The game has a record of its own, and the one that it started from stays.
    addStep({ kind: "switch", ...bookmark() });
    leave();
    work.key++;
    save({ title: "", source: null });
  } else {
    if (!joinsLastStep) {
      addStep({ kind: "edit", ...bookmark() });
      // What was told is outdated, and above all an offer to undo.
      dismiss();
    }
    saveEdit({ retire: entry });
  }
  return !refusal;
}

/**
 * Opens another record. The last one stays under Recent, unless this one `replaces` it.
 * @param {Desk} next
 * @param {{ title?: string, source?: Source | null, tab?: TabId, replaces?: boolean }} [details]
 */
export function replaceWork(next, { title = "", source = null, tab = work.tab, replaces = false } = {}) {
  leave();
  dismiss();
  addStep({ kind: replaces ? "edit" : "switch", ...bookmark() });
  put(next);
  work.tab = tab;
  save({ title, source }, { retire: replaces ? entry : undefined });
}

/** @param {Stored} stored */
export function reopen(stored) {
  leave();
  const wayBack = bookmark();
  restore(stored, null);
  dismiss();
  addStep({ kind: "switch", ...wayBack });
}

/** @param {Entry} doomed */
export function deleteFromShelf(doomed) {
  addStep({ kind: "shelf", id: doomed.id, isListed: true });
  return amend(doomed, { retired: Date.now() });
}

/**
 * Takes a step of history, once those before it are taken.
 * @param {"undo" | "redo"} direction
 */
export function takeStep(direction) {
  const take = async () => {
    flush();
    const step = nextStep(direction);
    if (!step) return;
    try {
      const stored = await read(step.id);
      // An edit during the read has made another step the next one.
      if (step === nextStep(direction)) finishStep(direction, perform(step, stored));
    } catch (error) {
      finishStep(direction, null);
      tell(t(`That step is lost: ${causeOf(error)}`, `无法恢复这一步：${causeOf(error)}`));
    }
    redraw();
  };
  return (travel = travel.then(take));
}

/**
 * @param {Step} step
 * @param {Stored} stored
 * @returns {Step} The way back.
 */
function perform(step, stored) {
  if (step.kind === "shelf") {
    amend(stored.entry, { retired: step.isListed ? 0 : Date.now() });
    tell(
      step.isListed
        ? t("It is back under Recent.", "已恢复到“最近的棋谱”。")
        : t("It is deleted again.", "已再次删除。"),
    );
    return { ...step, isListed: !step.isListed };
  }
  leave();
  const [left, wayBack, ending] = [entry, bookmark(), view.game?.result];
  restore(stored, step);
  // A game that was played to its end stays under Recent, whatever is played in its place.
  const isFact = ending && ending.way !== "resignation" && !view.game?.result;
  shelve(stored, { retire: step.kind === "edit" && left.id !== step.id && !isFact ? left : undefined });
  dismiss();
  return { kind: step.kind, ...wayBack };
}

/** @returns {[string, () => void]} */
export function undoOffer() {
  return [t("Undo", "撤销"), () => takeStep("undo")];
}
