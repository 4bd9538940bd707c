// The shapes that both pages use. Those with snake_case fields come from `web/view/src/json.rs`.

type Colour = "black" | "white";
/** A name such as `h8`. */
type Cell = string;

/** An error or a note, in English and in Chinese. */
type Worded = [string, string];

type Foul = "double_three" | "double_four" | "overline";
type Grade = "inaccuracy" | "mistake" | "blunder";

interface Ending {
  winner: Colour | null;
  way: "five" | "foul" | "full" | "resignation" | "time" | "forfeit" | null;
}

type Attributes = Record<string, string | number | boolean | null | undefined | ((event: any) => void)>;
interface Tag {
  name: string;
  attributes: Attributes;
  children: (Tag | string)[];
}
type Content = Tag | string | number | false | null | undefined | Content[];

interface Stone {
  cell: Cell;
  /** None on a cell that is used up. */
  colour: Colour | null;
  number?: number | undefined;
}

interface Marker {
  cell: Cell;
  kind:
    | "best"
    | "good"
    | "poor"
    | "ring"
    | "mistake"
    | "label"
    | "next"
    | "ghost"
    | "plan"
    | "offer"
    | "wrong"
    | "book"
    | "defence";
  text?: string;
  colour?: Colour | null;
  /** Drawn small in a corner, as the cell holds something else. */
  isAside?: boolean;
  /** What a screen reader says of it. */
  spoken: string;
}

/** All that is drawn on a board. */
interface Scene {
  width: number;
  height: number;
  stones: Stone[];
  last?: Cell | undefined;
  five?: Cell[];
  fouls?: [Cell, Foul][];
  markers?: Marker[];
  /** The cells that may be played. The others are shaded. */
  zone?: Cell[] | undefined;
  /** From 0 to 1. */
  heat?: { cell: Cell; level: number; text: string }[];
  /** The cell whose four lines are drawn. */
  star?: Cell | undefined;
  isNumbered?: boolean;
}

/** Moves in turn, the first by `colour`. */
interface Line {
  colour: Colour;
  cells: Cell[];
}

/** Puts so many moves of a line on the board. */
type ShowLine = (line: Line, count: number) => void;

interface Stage {
  scene: Scene;
  /** The colour of the stone under the pointer, if a click would set one. */
  hand?: Colour | null;
  onCell?: (cell: Cell) => void;
  /** Where the board is in its line, and the way to another place. */
  place: { at: number; first: number; last: number; go: (place: number) => void };
  takesTwoTaps?: boolean;
  /** Set while the board shows a line that is not in the record. */
  trial?: { onKeep?: () => void; onClose: () => void } | null;
  /** A few words over the top of the board, or over its bottom. */
  banner?: { text: string; isLow: boolean } | null;
}

interface ScoredLine {
  line: Cell[];
  win_rate: number;
  score: string;
  mate: number | null;
}

interface Solution {
  attacker: Colour;
  kind: "vcf" | "vct" | "search";
  result: "win" | "none" | "unknown";
  /** The plies of the win, or less than 0 those of a loss whatever the attacker plays. */
  mate: number | null;
  line: Cell[];
}

interface Verdict {
  number: number;
  colour: Colour;
  played: Cell | "pass";
  dealt: boolean;
  win_rate: number;
  loss: number;
  best: ScoredLine;
  mark: "turning point" | "missed win" | null;
  grade: Grade | null;
  accuracy: number | null;
  comment: string;
  set_up?: Stone[];
}

interface ReviewView {
  /** In order. While a review runs, the first ones are missing. */
  moves: Verdict[];
  /** The numbers of the moves before the first reviewed one, of the last, and of the one on the board. */
  first: number;
  last: number;
  at: number;
  go: (number: number) => void;
  /** Shows a line from the position that a move was played in. */
  show: (number: number, line: Line, count: number) => void;
  players: string[];
  facts: (string | false | null | undefined)[];
  onRetry?: (moves: Verdict[]) => void;
  isUnfinished?: boolean;
}

/** What `guzhi analyse --json` prints for a game or a position. */
interface Printed {
  unfinished: boolean;
  rule: string;
  width: number;
  height: number;
  black: string;
  white: string;
  opening?: string;
  stones: Stone[];
  outcome?: Ending | null;
  recorded_result?: Ending | null;
  moves?: Verdict[];
  to_move?: Colour;
  depth?: number;
  candidates?: ScoredLine[];
  forced_win?: Solution;
  threat?: Solution;
}
