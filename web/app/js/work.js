// The open work: a record on its desk, the tab that shows it, and its reviews. Every change is stored, and a work
// that makes way for another stays on the shelf.

import { settings } from "#app/settings.js";
import { VERSION, deleteWork, listWorks, openShelf, readWork, writeWork } from "#app/storage.js";
import { causeOf, outdate, tell, warn } from "#app/toast.js";
import { redraw } from "#view/dom.js";
import { closeLine } from "#view/stage.js";
import { t } from "#view/words.js";
import { Desk } from "#wasm";

/** Writing a longer record takes long enough to feel, so it waits for a pause. */
const LONG_RECORD = 1_000_000;

/** @type {Desk} */
export let desk;
/** @type {DeskView} */
export let view;
export const work = {
  id: "",
  title: "",
  tab: /** @type {TabId} */ ("play"),
  reviews: /** @type {FinishedReview[]} */ ([]),
};

let written = { revision: -1, record: "" };
let pause = 0;
let hasWarned = false;

// Two windows must not write over each other, so the one that is overtaken goes on with a copy.
const otherWindows = new BroadcastChannel("guzhi");
otherWindows.onmessage = ({ data }) => data === work.id && (work.id = newId());
document.addEventListener("visibilitychange", () => pause && write());

function newId() {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/** Opens what this window last showed, or else the newest work. */
export async function resumeWork() {
  put(new Desk("15x15", "freestyle"), {});
  try {
    put(new Desk(settings.size, settings.rule), {});
    await openShelf();
    const id = history.state?.work;
    const entry = (await listWorks()).find((entry) => entry.id === (id ?? entry.id));
    if (entry) await reopen(entry);
  } catch (error) {
    warn(t(`Saved work cannot be opened: ${causeOf(error)}`, `无法读取保存的内容：${causeOf(error)}`));
  }
}

/** @param {WorkEntry} entry */
export async function reopen({ version, id, title }) {
  const contents = version === VERSION ? await readWork(id) : undefined;
  if (!contents) throw new Error(t("it is gone, or a later release saved it", "它已被删除，或由更新的版本保存"));
  put(Desk.restore(contents.record, contents.place), { id, title, tab: contents.tab, reviews: contents.reviews });
  history.replaceState({ work: id }, "");
}

/**
 * @param {Desk} next
 * @param {Partial<typeof work>} [details]
 */
export function replaceWork(next, details = {}) {
  put(next, { ...(view.is_empty && { id: work.id }), ...details });
  store();
}

/**
 * @param {Desk} next
 * @param {Partial<typeof work>} details
 */
function put(next, details) {
  if (pause) write();
  desk?.free();
  desk = next;
  Object.assign(work, { id: newId(), title: "", reviews: [] }, details);
  written = { revision: -1, record: "" };
  refresh();
}

function refresh() {
  view = JSON.parse(desk.view());
  closeLine();
  redraw();
}

/**
 * Carries out a command, or tells why not.
 * @param {Command} command
 */
export function apply(command) {
  const [{ revision }, refusal] = [view, desk.apply(JSON.stringify(command))];
  refresh();
  if (view.revision !== revision && command.do !== "reply") outdate();
  if (refusal) tell(reason(JSON.parse(refusal)));
  else store();
  return !refusal;
}

/** Returns the way back to the work as it is now. */
export function checkpoint() {
  const [record, place, details] = [desk.stored_record(), desk.stored_place(), { ...work }];
  return () => replaceWork(Desk.restore(record, place), details);
}

export function store() {
  clearTimeout(pause);
  if (written.record.length > LONG_RECORD) pause = setTimeout(write, 1000);
  else write();
}

function write() {
  clearTimeout(pause);
  pause = 0;
  if (written.revision !== view.revision) written = { revision: view.revision, record: desk.stored_record() };
  const { id, tab, reviews } = work;
  const { width, height, rule } = view.position;
  const title = work.title || view.names.filter(Boolean).join(" – ");
  const moves = view.line.filter(({ played }) => played).length;
  const entry = { version: VERSION, id, time: Date.now(), title, rule, size: `${width}×${height}`, moves };
  const contents = { record: written.record, place: desk.stored_place(), tab, reviews };
  (view.is_empty && !view.game && !title ? deleteWork(id) : writeWork(entry, contents)).catch(warnOfLoss);
  if (history.state?.work !== id) history.replaceState({ work: id }, "");
  otherWindows.postMessage(id);
}

/** @param {unknown} error */
function warnOfLoss(error) {
  if (hasWarned) return;
  hasWarned = true;
  const cause = causeOf(error);
  warn(
    t(
      `The browser does not keep this work, so save it as SGF: ${cause}`,
      `浏览器无法保存当前内容，请另存为 SGF：${cause}`,
    ),
  );
}

/** @param {Refusal} refusal */
function reason(refusal) {
  const cell = "cell" in refusal ? refusal.cell : "";
  switch (refusal.kind) {
    case "occupied":
      return t(`${cell} is occupied.`, `${cell} 已有棋子。`);
    case "foul":
      return t(`${cell} is a foul for Black.`, `${cell} 是黑方的禁手。`);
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
    case "other":
      return refusal.cause;
  }
}
