// The tab for a collection: its games, and the report on a player.

import { collection, showGame, shownIndex } from "#app/collection.js";
import { openOrWarn, openText } from "#app/files.js";
import { listRow, searchField } from "#app/lists.js";
import { showOpenDialog } from "#app/open.js";
import { reportCard, reportTask } from "#app/player_report.js";
import { stageWith } from "#app/position.js";
import { amend, listed, read } from "#app/shelf.js";
import { summaryFacts, summaryTitle } from "#app/summaries.js";
import { tell } from "#app/toast.js";
import { setTab } from "#app/work.js";
import { button, card, column, note } from "#view/controls.js";
import { h, memo } from "#view/dom.js";
import { counted, t } from "#view/words.js";
import { Desk } from "#wasm";

/** @type {{ of: typeof collection, query: string, rows: GameRow[], next: number, searches: number }} */
let found = { of: null, query: "", rows: [], next: 0, searches: 0 };
const list = memo();

/**
 * A large file is searched in parts.
 * @param {string} query
 */
function search(query, { goesOn = false } = {}) {
  const { rows, next } = JSON.parse(collection?.games.find(query, goesOn ? found.next : 0) ?? "");
  found = { of: collection, query, rows: goesOn ? [...found.rows, ...rows] : rows, next, searches: found.searches + 1 };
}

/** The finished games against Guzhi, as a collection. */
async function gatherOwnGames() {
  const isOwn = (/** @type {Entry} */ entry) =>
    entry.kind === "work" && entry.summary.result && JSON.parse(entry.place).game;
  const stored = await Promise.all((await listed()).filter(isOwn).map(({ id }) => read(id)));
  const games = stored.reverse().map(({ entry, contents }) => {
    const desk = Desk.restore(String(contents), /** @type {WorkEntry} */ (entry).place);
    const sgf = desk.sgf();
    desk.free();
    return sgf;
  });
  if (games.length < 2) return tell(t("First finish two games against Guzhi.", "请先和 Guzhi 下完两局。"));
  openText(games.join(""), { title: t("My games against Guzhi", "我和 Guzhi 的对局") });
  // Its games are under Recent already.
  if (collection) await amend(collection.entry, { isSpare: true, retired: Date.now() });
}

function sources() {
  const own = t("My games against Guzhi", "我和 Guzhi 的对局");
  return h(
    "div",
    { class: "buttons" },
    button(t("Open a file", "打开文件"), showOpenDialog, { kind: collection ? "" : "primary" }),
    button(own, () => openOrWarn(own, gatherOwnGames)),
  );
}

/** @param {GameRow} row */
function gameRow(row) {
  if ("error" in row) return h("li", { class: "wrong" }, t(...row.error));
  const { index, summary } = row;
  const title = `${index + 1}. ${summaryTitle(summary)}`;
  return h(
    "li",
    {},
    listRow(title, summaryFacts(summary), () => showGame(index, "games"), index === shownIndex()),
  );
}

function panel() {
  const heading = t("Games", "棋谱集");
  if (!collection) {
    const purpose = t(
      "Open a file of many games to search them, see a player's results by opening, and turn their missed wins into puzzles.",
      "打开含多局棋的文件，即可搜索对局、按开局查看棋手的战绩，并把漏掉的杀棋变成习题。",
    );
    return card(heading, h("p", { class: "status" }, heading), note(purpose), sources());
  }
  if (found.of !== collection) search("");
  const [{ title, count }, { rows, next, query, searches }] = [collection.entry, found];
  const drawRows = () => h("ul", { class: "rows scroll shelf", "aria-label": heading }, rows.map(gameRow));
  const games = card(
    heading,
    h(
      "div",
      { class: "spread" },
      h("h2", {}, `${title} · ${counted(count, "game", "局")}`),
      button(t("Review this game", "复盘此局"), () => setTab("review"), { disabled: shownIndex() === undefined }),
    ),
    searchField(query, search),
    list(`${searches} ${shownIndex()} ${heading}`, drawRows),
    !rows.length && note(t("No game has these words.", "没有符合的对局。")),
    next < count &&
      button(t(`Look beyond game ${next}`, `继续查找第 ${next} 局之后`), () => search(query, { goesOn: true })),
  );
  return [column(games), column(reportCard(query), card(t("Another collection", "其他棋谱集"), sources()))];
}

/** @type {Tab} */
export const games = {
  name: () => t("Games", "棋谱集"),
  task: reportTask,
  stage: () => ({ ...stageWith([]), hand: null }),
  panel,
};
