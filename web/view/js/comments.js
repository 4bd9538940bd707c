// A comment is the user's text, but for the English lines in which a record keeps an opening's swaps and offers.

import { colourName, t } from "#view/words.js";

const CHOICE =
  /^The (opener|responder) (?:(swaps, and takes|stays) (black|white)|adds two stones|declares (\d+) for the offers|keeps (\w+) of the offers ([\w ]+))\.$/gm;

/** @type {(line: string, actor: string, verb?: string, colour?: Colour, count?: string, kept?: string, offers?: string) => string} */
function chineseChoice(_, actor, verb, colour, count, kept, offers) {
  const who = actor === "opener" ? "开局方" : "后手方";
  if (colour) return `${who}${verb === "stays" ? "不交换，仍执" : "交换，改执"}${colourName(colour)}。`;
  if (count) return `${who}声明 ${count} 个打点。`;
  return kept ? `${who}保留 ${kept}，打点为 ${offers}。` : `${who}再摆两手。`;
}

/** @param {string} comment */
export function commentText(comment) {
  return t(comment, comment.replace(CHOICE, chineseChoice).replace("The players swapped colours.", "双方交换了黑白。"));
}
