// Starts the page, and joins its tabs, dialogs and keys.

import { article } from "#app/article.js";
import { openBook } from "#app/book.js";
import { resumeCollection } from "#app/collection.js";
import { dialog } from "#app/dialog.js";
import { loadEngine, want } from "#app/engine.js";
import { causeOf } from "#app/errors.js";
import { openFile, openOrWarn, openText } from "#app/files.js";
import { games } from "#app/games.js";
import { nextStep } from "#app/history.js";
import { showOpenDialog } from "#app/open.js";
import { resumeFile } from "#app/open_files.js";
import { benchTask, showOptions } from "#app/options.js";
import { play } from "#app/play.js";
import { trialCard } from "#app/position.js";
import { openProof } from "#app/proof.js";
import { reviewing } from "#app/reviewing.js";
import { showSaveDialog } from "#app/save.js";
import { study } from "#app/study.js";
import { toast } from "#app/toast.js";
import { warningCards, warningCount } from "#app/warnings.js";
import { resumeWork, setTab, takeStep, view, work } from "#app/work.js";
import { button, card, column, header, note } from "#view/controls.js";
import { h, mount, redraw } from "#view/dom.js";
import { isForPage, isShortcut, stage } from "#view/stage.js";
import { t } from "#view/words.js";

/** @type {Record<TabId, Tab>} */
const TABS = { play, study, review: reviewing, games, article };
const TAB_IDS = /** @type {TabId[]} */ (Object.keys(TABS));

let lastQuestion = "";

/** @param {TabId} id */
function openTab(id) {
  setTab(id);
  TABS[id].enter?.();
}

/**
 * What the page asks or warns of is at the top of the panel, so anything new there scrolls it into view.
 * @param {string} question
 */
function reveal(question) {
  if (question === lastQuestion) return;
  lastQuestion = question;
  document.querySelectorAll(".panel, .column").forEach((list) => list.scrollTo(0, 0));
  scrollTo(0, 0);
}

function page() {
  const tab = TABS[work.tab];
  want(benchTask() ?? tab.task());
  const link = (/** @type {TabId} */ id) =>
    h(
      "button",
      { type: "button", "aria-current": id === work.tab && "page", onclick: () => openTab(id) },
      TABS[id].name(),
    );
  const travel = (/** @type {"undo" | "redo"} */ direction, /** @type {string} */ label) =>
    button(label, () => takeStep(direction), {
      icon: direction,
      isBare: true,
      repeats: true,
      disabled: !nextStep(direction),
    });
  const actions = [
    travel("undo", t("Undo", "撤销")),
    travel("redo", t("Redo", "重做")),
    button(t("Open", "打开"), showOpenDialog, { icon: "open", kind: "quiet shrinks" }),
    button(t("Save", "保存"), showSaveDialog, { icon: "save", kind: "quiet shrinks" }),
    button(t("Settings", "设置"), showOptions, { icon: "settings", isBare: true }),
  ];
  const notices = h("div", { class: "notices" }, warningCards(), !tab.hidesTrial?.() && trialCard());
  const ref = () => reveal([work.tab, tab.question?.(), warningCount(), Boolean(view.trial)].join());
  return [
    header(h("nav", {}, TAB_IDS.map(link)), actions),
    h(
      "main",
      { ref },
      stage(tab.stage()),
      h("div", { class: "panel", key: work.tab }, withNotices(notices, tab.panel())),
    ),
    dialog(),
    toast(),
  ];
}

/**
 * Puts the notices at the top of the first column.
 * @param {Tag} notices
 * @param {Content} panel
 */
function withNotices(notices, panel) {
  const [first, ...rest] = Array.isArray(panel) ? panel : [panel];
  return [column(notices, first), rest];
}

/** @param {KeyboardEvent} event */
function actionOf(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if ((event.ctrlKey || event.metaKey) && isForPage(event) && (key === "z" || key === "y"))
    return () => takeStep(key === "y" || event.shiftKey ? "redo" : "undo");
  /** @type {Record<string, () => void>} */
  const keys = { o: showOpenDialog, s: showSaveDialog, "?": showOptions, ...TABS[work.tab].keys };
  TAB_IDS.forEach((id, index) => (keys[index + 1] = () => openTab(id)));
  // A key that is held down must not delete move after move.
  return isShortcut(event) && !(event.repeat && key === "Delete") && keys[key];
}

/** @param {KeyboardEvent} event */
function press(event) {
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
  redraw();
}

/**
 * Opens what was dropped or pasted, unless it is text for a field.
 * @param {Event} event
 * @param {DataTransfer | null} data
 */
function openTransfer(event, data) {
  const [file, text] = [data?.files[0], data?.getData("text/plain")];
  const isForField = event.target instanceof Element && event.target.closest("input[type=text], textarea");
  if (!file && (isForField || !text)) return;
  event.preventDefault();
  if (file) openOrWarn(file.name, () => openFile(file));
  else if (text) openOrWarn(t("The text", "这段文字"), () => openText(text));
}

/** The link is then taken off the address, so that a reload keeps what was done after it. */
function openLink() {
  const link = location.href;
  if (!location.hash.startsWith("#guzhi=")) return;
  history.replaceState(null, "", link.split("#")[0]);
  openOrWarn(t("The link", "这个链接"), () => openText(link));
}

try {
  await loadEngine();
  await resumeWork();
  openLink();
  // A large file must not hold the first click up.
  openOrWarn(t("The collection", "棋谱集"), resumeCollection).then(redraw);
  openOrWarn(t("The book", "开局库"), () => resumeFile("book", openBook)).then(redraw);
  openOrWarn(t("The proof", "证明"), () => resumeFile("proof", openProof)).then(redraw);
  mount(page);
  addEventListener("hashchange", openLink);
  addEventListener("keydown", press);
  addEventListener("paste", (event) => openTransfer(event, event.clipboardData));
  addEventListener("drop", (event) => openTransfer(event, event.dataTransfer));
  addEventListener("dragover", (event) => event.preventDefault());
} catch (error) {
  const title = t("Guzhi cannot start in this browser", "Guzhi 无法在这个浏览器中启动");
  const advice = t(
    "It needs WebAssembly with SIMD, as in browsers since 2023.",
    "它需要支持 SIMD 的 WebAssembly，2023 年以后的浏览器都可以。",
  );
  mount(() => [header(null), h("main", {}, card(title, h("h2", {}, title), h("p", {}, advice), note(causeOf(error))))]);
}
