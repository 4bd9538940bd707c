// The library's errors and notes, in the page's language.
//
// The library writes English sentences, which it joins and nests. Each phrase here is one of its templates, with `{}`
// for a fact, and the Chinese has the facts in the same order or by number. A test holds them to the library's source.

import { t } from "#view/words.js";

/** @type {[string, string][]} A longer phrase comes before any that is part of it. */
export const PHRASES = [
  ["The responder swaps, and takes {}.", "后手方交换，改执{}。"],
  ["The opener swaps, and takes {}.", "开局方交换，改执{}。"],
  ["The responder stays {}.", "后手方不交换，仍执{}。"],
  ["The opener stays {}.", "开局方不交换，仍执{}。"],
  ["The responder adds two stones.", "后手方再摆两手。"],
  ["The responder declares {} for the offers.", "后手方声明 {} 个打点。"],
  ["The opener declares {} for the offers.", "开局方声明 {} 个打点。"],
  ["The responder keeps {} of the offers", "后手方保留 {}，打点为"],
  ["The opener keeps {} of the offers", "开局方保留 {}，打点为"],
  ["The players swapped colours.", "双方交换了黑白。"],

  ["the rule is assumed to be {}", "规则暂按{}"],
  ["as the file suggests", "这是文件提示的规则"],
  ["--rule sets another", "可用 --rule 另选"],
  [
    "the opening is taken as dealt up to move {}; --from sets another start",
    "前 {} 手按摆定的开局处理；可用 --from 另选起点",
  ],

  ["it is no game record in a format that Guzhi reads", "它不是 Guzhi 能读取的棋谱格式"],
  ["it is empty", "内容为空"],
  ["as a list of positions,", "按局面列表读取时，"],
  ["expected an SGF game, which starts with `(;`", "应为以 `(;` 开头的 SGF 棋谱"],
  ["SGF starts with `(;`", "SGF 应以 `(;` 开头"],
  ["a .psq file starts with a header such as", ".psq 文件的开头应形如"],
  ["a RenLib library starts with RenLib's header", "RenLib 棋库应以 RenLib 的文件头开始"],
  ["a binary .pos has the number of its moves, and then a byte for each", "二进制 .pos 应先写手数，再每手一个字节"],
  ["a .rec file has two names, and then moves such as", ".rec 文件应先写两个名字，着法形如"],
  [
    "a .sav file has the height, the width and the number of moves, and then moves such as",
    ".sav 文件应先写行数、列数和手数，着法形如",
  ],
  ["a .rif file is XML whose root is <database>", ".rif 文件应是以 <database> 为根的 XML"],
  ["PlayOK's gomoku has a tag such as", "PlayOK 的五子棋棋谱应有这样的标签："],
  ["its gzip cannot be unpacked", "gzip 无法解压"],
  ["unpacked, it is over the limit of {} MB", "解压后超过 {} MB 的上限"],
  ["there are only {} games", "只有 {} 局"],
  ["its board is {}, not {}", "它的棋盘是 {}，不是 {}"],
  [
    "some bytes are not {} text; --encoding names another, such as utf-8, gbk, big5, shift_jis, windows-1251 or utf-16le",
    "有些字节不是 {} 文字，请另选文字编码",
  ],
  ["names and comments may be garbled", "名字和注释可能是乱码"],
  ["its encoding, {}, is not known; --encoding names one", "无法识别它的编码 {}，请选择文字编码"],
  [
    "CA names {}, but the text may be UTF-8; --encoding utf-8 reads it as that",
    "文件声明的编码是 {}，但文字可能是 UTF-8，可改选文字编码",
  ],
  ["--size sets another", "可在“打开”中另选棋盘大小"],

  ["move {} is off the {} board", "第 {} 手在 {} 棋盘之外"],
  ["move {} is on {}, which is occupied", "第 {} 手下在已有棋子的 {}"],
  ["move {} is not a letter and a row number, such as h8, but {}", "第 {} 手应是 h8 这样的字母加行号，却是 {}"],
  ["move {} is not a letter and a row number, such as h8", "第 {} 手应是 h8 这样的字母加行号"],
  ["move {} is {}, and not two letters", "第 {} 手是 {}，不是两个字母"],
  ["move {} is {}, and not such as B(H,8)", "第 {} 手是 {}，应形如 B(H,8)"],
  ["the number {} stands after {} moves", "序号 {} 出现在 {} 手之后"],
  ["the rest of that variation is left out", "该变化的其余部分已略去"],
  [", and so are {} more", "，另有 {} 处同样如此"],
  ["under {} the game ends at move {}, yet more moves follow", "按{}规则，对局在第 {} 手已结束，但后面还有着法"],
  ["move {} on {}", "第 {} 手 {}"],
  ["what stands beside the moves is taken as their name", "着法旁的文字被当作名称"],
  ["there are several quoted positions; put each on its own line", "有多个带引号的局面，请每行写一个"],
  ["line {} holds no moves, and is taken as a title", "第 {} 行没有着法，被当作标题"],
  ["each line is taken as a position of its own", "每一行被当作一个独立的局面"],
  ["if they are one game, put it on one line or number its moves", "如果是同一局，请写在一行或标上序号"],
  ["expected moves such as h8i9, or offsets such as 0,0, 1,-1", "应为 h8i9 这样的着法，或 0,0, 1,-1 这样的偏移"],
  ["offsets come in pairs, but there are {} numbers", "偏移应成对出现，却有 {} 个数"],

  ["the file does not say who is to move, so black is assumed", "文件未说明轮到谁，暂按黑方"],
  ["this stands outside any game, after a `)` too many", "多了一个 `)`，此处不在任何对局之内"],
  ["the text ends inside a game, as a `)` is missing", "缺少 `)`，文本在对局中途结束"],
  ["{} has {}, which is no cell of the board", "{} 的值 {} 不是棋盘上的点"],
  ["it sets up over {} stones", "摆放的棋子超过 {} 个"],
  ["PL is neither B nor W, and is left out", "PL 既不是 B 也不是 W，已略去"],
  ["{} has moves {} and {}", "{}连下了第 {} 手和第 {} 手"],
  ["{} is out of place", "{} 不应出现在这里"],
  ["{} has no value", "{} 没有值"],
  ["a `[` is never closed", "有一个 `[` 没有闭合"],
  ["the file does not state its size, so 15x15 is assumed", "文件未说明棋盘大小，暂按 15x15"],
  ["it has komi or a rule of Go, so it may not be five in a row at all", "它含有贴目或围棋规则，可能不是五子棋"],
  ["its rule, {}, is not understood", "无法识别它的规则 {}"],
  ["this is SGF as Guzhi 0.1.0 wrote it, so `aa` is read as a1", "这是 Guzhi 0.1.0 写的 SGF，`aa` 读作 a1"],
  ["is wrong:", "有误："],
  ["has other stones than its moves", "的棋子与着法不符"],

  ["it does not start with RenLib's header of 20 bytes", "它没有以 20 字节的 RenLib 文件头开始"],
  ["the library ends in the middle of a variation, so it may be cut short", "棋库在变化中途结束，可能不完整"],
  ["the tree ends here, and the rest of the file is left out", "棋谱树到此结束，文件的其余部分已略去"],
  ["the file ends inside a node", "文件在一个节点中途结束"],
  ["the game does not end in `}`", "对局没有以 `}` 结束"],
  ["there is no <game> with a <move> in it", "没有含 <move> 的 <game>"],
  ["there is no such game", "没有这一局"],
  ["the file ends before its elements do", "文件在元素闭合之前结束"],
  ["the line does not end in `]`", "这一行没有以 `]` 结束"],
  ["expected 7 fields between the brackets, but there are {}", "括号内应有 7 项，却有 {} 项"],
  ["the rejected fifth move is not two hex digits", "被舍弃的第五手不是两位十六进制数"],
  ["moves are not pairs of hex digits", "着法不是成对的十六进制数"],
  ["expected a header like", "文件头应形如"],
  ["this release reads only version {} of the line", "此版本只能读取第 {} 版的"],
  ["{} is not understood", "无法识别 {}"],
  ["a .rec file does not store its size, so 20x20 is assumed", ".rec 文件不记录棋盘大小，暂按 20x20"],
  ["play goes on after a five, so this is taken as a continuous game", "成五后仍有着法，因此按连续对局处理"],
  ["expected a move such as", "着法应形如"],
  ["the last move is on an occupied cell, and is left out", "最后一手下在已有棋子的点上，已略去"],
  ["expected the height, the width and the number of moves, each on its own line", "应分行写出行数、列数和手数"],
  ["expected a row and a column, such as", "应为行号和列号，例如"],
  ["it announces {} moves, but {} follow", "声明有 {} 手，实际有 {} 手"],
  ["expected a tag such as", "标签应形如"],
  ["it has no tag such as", "它缺少标签"],
  ["so it is not PlayOK's gomoku", "因此不是 PlayOK 的五子棋棋谱"],

  ["this release reads only version {} of Guzhi's links", "此版本只能读取第 {} 版的 Guzhi 链接"],
  ["the link's stone on {} is set twice, or is outside {}", "链接中 {} 的棋子重复，或在 {} 之外"],
  [
    "this link holds no moves; save the game from its page, and open that file",
    "这个链接不含着法；请在原页面保存棋谱，再打开该文件",
  ],
  ["this PlayOK link is not to a game of gomoku", "这个 PlayOK 链接不是五子棋对局"],
  [
    "this link holds only the number of a game; save its text, and open that file",
    "这个链接只有对局编号；请保存棋谱文本，再打开该文件",
  ],
  [
    "a renju.net link holds no moves; type them, or open RenjuNet's .rif file",
    "renju.net 的链接不含着法；请输入着法，或打开 RenjuNet 的 .rif 文件",
  ],
  [
    "only the links of Guzhi, gomocalc, renjuportal and PlayOK hold moves that can be read",
    "只能读取 Guzhi、gomocalc、renjuportal 和 PlayOK 的链接",
  ],
  ["the link's game is not Base64", "链接中的对局不是 Base64"],
  ["in the link's game,", "在链接的对局中，"],
  ["the link's", "链接的"],

  ["side {} is not from 5 to {}", "边长 {} 不在 5 到 {} 之间"],
  ["a size looks like 15 or 20x15", "大小应形如 15 或 20x15"],
  [
    "the rules are freestyle (0), standard (1), renju (4), caro8 (8) and caro9 (9)",
    "规则应为 freestyle、standard、renju、caro8 或 caro9",
  ],
  ["a colour is black or white", "颜色应为 black 或 white"],
  ["{} is off the {} board", "{} 在 {} 棋盘之外"],
  ["{} is occupied", "{} 已有棋子"],
  ["the game is over", "对局已经结束"],
  ["memory ran out", "内存不足"],
  [
    ".psq holds only moves in turn, and this game has passes or set-up stones; SGF holds all",
    ".psq 只能记录轮流的着法，而这局有停着或摆放的棋子；SGF 可以全部保存",
  ],
  ["the saved work is damaged", "保存的内容已损坏"],
  ["the work was saved in version {}, by a later release", "这份内容由更新的版本按第 {} 版格式保存"],

  ["this opening rule needs a board of at least 9x9", "这种开局规则至少需要 9x9 的棋盘"],
  ["under an opening rule the colours alternate from black", "按开局规则，应从黑方起轮流落子"],
  ["after {} stones, {} has nothing left to decide", "{} 手之后，{} 已没有需要决定的事"],
  ["this stone goes", "这一手应下在"],
  ["on the centre", "天元"],
  ["within the central {}", "中央 {} 之内"],
  ["outside the central {}", "中央 {} 之外"],
  ["and {} is not there", "而 {} 不在那里"],
  ["it is damaged, or no .db file", "它已损坏，或不是 .db 文件"],
  ["it is too short", "文件太短"],
  ["it ends in entry {} of {}", "文件在第 {} 条（共 {} 条）中途结束"],
  ["the key of entry {} is no position", "第 {} 条的键不是局面"],
  ["{} bytes follow its {} entries", "{1} 条记录之后还有 {0} 个字节"],
  ["{} bytes follow its LZ4 frame", "LZ4 数据之后还有 {} 个字节"],
  ["its LZ4 frame fails with", "LZ4 解压失败："],
  ["a book cannot hold a continuous game", "开局库不能保存连续对局"],

  ["list of positions", "局面列表"],
  ["RenLib library", "RenLib 棋库"],
  ["game {},", "第 {} 局，"],
  ["game {}:", "第 {} 局："],
  ["line {}:", "第 {} 行："],
  ["byte {}:", "第 {} 字节："],
];

/** @type {Record<string, string>} */
const FACTS = { black: "黑方", white: "白方", freestyle: "无禁手", standard: "标准", renju: "连珠" };
const FACT = "(`[^`]*`|'.'|[^\\s,;:()]+?(?=[\\s,;:()]|\\.?$))";

/** @param {string} message */
function chinese(message) {
  return PHRASES.reduce((text, [english, chinese]) => {
    const pieces = english.split("{}").map((piece) => piece.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
    return text.replace(new RegExp(pieces.join(FACT), "gm"), (_, ...facts) => {
      let next = 0;
      return chinese.replace(/\{(\d?)\}/g, (_, number) => {
        const fact = facts[number || next++];
        return Object.hasOwn(FACTS, fact) ? FACTS[fact] : fact;
      });
    });
  }, message);
}

/**
 * An error or a note. The library names the command line's options, where the page has fields.
 * @param {string} message
 */
export function said(message) {
  const english = message
    .replace(/; --encoding names another, such as .* or utf-16le/, "")
    .replace("--encoding", "“Encoding”")
    .replace("--size", "“Board size” under Open");
  /** @type {Record<string, string>} */
  const wide = { ",": "，", ";": "；", ":": "：" };
  return t(
    english,
    chinese(message).replace(/([,;:，：]) /g, (_, sign) => wide[sign] ?? sign),
  );
}

/**
 * A comment is the user's text, but for the lines that tell of an opening's swaps and offers.
 * @param {string} comment
 */
export function commentText(comment) {
  return t(
    comment,
    comment.replace(/^The (opener|responder|players) (swap|stays|adds|declares|keeps).*\.$/gm, chinese),
  );
}
