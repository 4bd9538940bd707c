// A .db book beside the record. The page never changes it: saving writes a copy with the page's work added.

import { analysedPositions } from "#app/analysis.js";
import { encodingField } from "#app/encodings.js";
import { fileHeading } from "#app/lists.js";
import { noteOpenFile } from "#app/open_files.js";
import { playInTree } from "#app/position.js";
import { amend } from "#app/shelf.js";
import { newBoard } from "#app/terms.js";
import { desk, view } from "#app/work.js";
import { button, card, note } from "#view/controls.js";
import { h } from "#view/dom.js";
import { counted, ruleNames, t } from "#view/words.js";
import { OpenBook } from "#wasm";

const MOST_LISTED = 30;

/** @type {{ entry: FileEntry, bytes: Uint8Array, book: OpenBook, contents: BookContents, key?: string, page?: BookPage } | null} */
let open = null;

/**
 * Nothing changes unless it can be read.
 * @param {StoredFile} file
 */
export function openBook({ entry, contents: bytes }) {
  const book = new OpenBook(bytes, entry.encoding);
  closeBook();
  open = { entry, bytes, book, contents: JSON.parse(book.contents()) };
  noteOpenFile("book", entry);
}

function closeBook() {
  open?.book.free();
  open = null;
  noteOpenFile("book", null);
}

/** The commonest rule and size of the book, unless it has positions of the board's. */
function otherGame() {
  const [{ rule, width, height }, games] = [view.position, open?.contents.games ?? []];
  return games.some((game) => game.rule === rule && game.size === `${width}x${height}`) ? undefined : games[0];
}

/** Sets an empty board up for the book, if it has another rule or size. */
export function fitBoardToBook() {
  const game = otherGame();
  if (game && view.is_empty) newBoard(game.size, game.rule);
}

export function bookName() {
  return open?.entry.title;
}

export function bookBytes() {
  const book = open?.book ?? new OpenBook(new Uint8Array(), "");
  return /** @type {Uint8Array<ArrayBuffer>} */ (book.bytes_with(desk, JSON.stringify(analysedPositions())));
}

function page() {
  const key = JSON.stringify(view.position);
  if (open && open.key !== key) Object.assign(open, { key, page: JSON.parse(open.book.look_up(key)) });
  return open?.page;
}

/** @returns {Marker[]} A person's mark hides the value under it. */
export function bookMarkers() {
  const { moves = [], marks = [] } = page() ?? {};
  const texts = new Map([...moves.map(({ cell, tag }) => /** @type {[Cell, string]} */ ([cell, tag])), ...marks]);
  return [...texts].map(([cell, text]) => ({
    cell,
    kind: "book",
    text: text || "·",
    spoken: t(`book ${text}`, `开局库 ${text}`),
  }));
}

export function bookCard() {
  const [mine, known, game] = [open, page(), otherGame()];
  if (!mine || !known) return null;
  const { entry, bytes, contents } = mine;
  const move = (/** @type {BookPage["moves"][0]} */ { cell, tag }) =>
    h("li", {}, h("button", { type: "button", class: "row", onclick: () => playInTree(cell) }, h("b", {}, cell), tag));
  const recode = (/** @type {string} */ encoding) => {
    amend(entry, { encoding });
    openBook({ entry, contents: bytes });
  };
  const count = counted(
    contents.games.reduce((sum, { count }) => sum + count, 0),
    "position",
    "个局面",
  );
  const terms = game && `${ruleNames()[game.rule]} ${game.size}`;
  return card(
    t("The book", "开局库"),
    fileHeading(entry, t("Close the book", "关闭开局库"), closeBook),
    known.comment && h("p", { class: "comment" }, known.comment),
    game && button(t(`New board for ${terms}`, `新建棋盘：${terms}`), () => newBoard(game.size, game.rule)),
    known.moves.length
      ? h("ul", { class: "next-moves scroll" }, known.moves.slice(0, MOST_LISTED).map(move))
      : h(
          "p",
          {},
          game
            ? t("The book is for another rule or size.", "这个开局库用于别的规则或棋盘大小。")
            : t("The book has no move here.", "开局库中没有此局面的着法。"),
        ),
    note(
      t(
        `${count}. A purple tag is the book's win rate for the side to move; w7 wins and l8 loses within so many moves.`,
        `共 ${count}。紫色标签是开局库给行棋方的胜率；w7、l8 表示在这么多手内胜或负。`,
      ),
    ),
    (!contents.is_utf8 || entry.encoding) && encodingField(entry.encoding, recode),
  );
}
