// The JSON of `web/wasm/`, and the page's own shapes.

interface Diagram {
  width: number;
  height: number;
  rule: string;
  stones: Stone[];
  to_move: Colour;
}

/** A node of the tree. One that only sets stones up has no move. */
interface Choice {
  played: Cell | "pass" | null;
  colour: Colour | null;
  comment: string;
}

/** Nodes that are each the first child of the last, or else `more` variations that are not shown. */
interface TreeRow {
  indent: number;
  route: number[];
  nodes: (Choice & { number: number; is_current: boolean; is_folded: boolean })[];
  is_cut?: boolean;
  more?: number;
}

/** Of a record's main line. */
interface Summary {
  players: [string, string];
  title: string;
  date: string;
  moves: number;
  first_moves: string[];
  result: Ending | null;
  rule: string;
  size: string;
}

type OpeningStep =
  | { kind: "place"; zone: { side: number; is_inside: boolean; cells: Cell[] } | null }
  | { kind: "choose"; black: string; white: string; third_way: string | null }
  | { kind: "declare"; most: number }
  | { kind: "offer"; declared: number }
  | { kind: "keep" };

interface OpeningView {
  rule: string;
  text: string;
  step: OpeningStep | null;
  offers: Cell[];
  /** The colour is the actor's before the act. */
  log: { act: string; is_humans: boolean; colour: Colour }[];
}

interface GameView {
  position: Diagram;
  human: Colour;
  opponent: string;
  is_humans_turn: boolean;
  is_at_tip: boolean;
  result: Ending | null;
  can_take_back: boolean;
  first_colour: Colour;
  opening: OpeningView | null;
}

interface DeskView {
  position: Diagram;
  outcome: Ending | null;
  /** Why the line cannot be replayed under the rule: up to the board, and up to its end. */
  problem: Worded | null;
  line_problem: Worded | null;
  fouls: [Cell, Foul][];
  five: Cell[];
  labels: [Cell, string][];
  comment: string;
  opening_name: string | null;
  /** From the root to a leaf. */
  line: Choice[];
  is_main_line: boolean;
  line_key: string;
  depth: number;
  /** A line that is shown, and is not in the record. */
  trial: { moves: { played: Cell | "pass"; colour: Colour }[]; count: number } | null;
  /** Which child each node is, on the way to the shown one. */
  route: number[];
  next: (Choice & { index: number })[];
  tree: TreeRow[];
  summary: Summary;
  names: [string, string];
  facts: string[];
  notes: Worded[];
  is_rule_assumed: boolean;
  is_empty: boolean;
  is_game: boolean;
  can_delete: boolean;
  revision: number;
  game: GameView | null;
}

type Command =
  | { do: "go"; depth: number }
  | { do: "follow"; route: number[] }
  | { do: "sidestep"; by: number }
  | { do: "show"; from: number | null; colour: Colour; cells: (Cell | null)[]; count: number }
  | { do: "step"; count: number }
  | { do: "try"; cell: Cell }
  | { do: "play"; cell: Cell | null }
  | { do: "resize"; size: string }
  | { do: "set_up"; cell: Cell; colour: Colour | null }
  | { do: "give_turn"; colour: Colour }
  | { do: "comment"; text: string }
  | { do: "name"; colour: Colour; text: string }
  | { do: "set_rule"; rule: string }
  | { do: "start"; colour: Colour; opponent: string; opening: string | null; date: string }
  | { do: "act"; act: string }
  | { do: "reply"; acts: string[] }
  | {
      do:
        "main_line" | "close_trial" | "keep" | "keep_aside" | "delete" | "promote" | "resume" | "take_back" | "resign";
    };

type Refusal =
  | { kind: "occupied" | "out_of_zone" | "not_offered"; cell: Cell }
  | { kind: "foul"; cell: Cell; foul: Foul }
  | { kind: "same_offer"; cell: Cell; earlier: Cell }
  | {
      kind:
        "game_over" | "not_your_turn" | "out_of_step" | "small_board" | "game_stands" | "not_empty" | "no_such_move";
    }
  | { kind: "other"; cause: Worded };

type GameRow = { index: number; summary: Summary } | { index: number; error: Worded };

/** `index` is that of its game, counted from 1. */
type PlacedVerdict = Verdict & { index: number };

interface PlayerSummary {
  accuracy: number | null;
  openings: { opening: string; colour: Colour; wins: number; draws: number; losses: number; unfinished: number }[];
  repeated_errors: PlacedVerdict[][];
  missed_wins: PlacedVerdict[];
}

/** What the search found of a move. The rest of its verdict follows from this and the record. */
type Finding = Pick<Verdict, "number" | "win_rate" | "best">;

interface ReportProgress {
  /** Empty for both sides. */
  player: string;
  /** The games that are read and all that are to be, until that is done. */
  reading: [number, number] | null;
  reviewed: number;
  games: number;
  /** The player's games that cannot be replayed. */
  unsound: number;
}

/** Replies that a proof answers alike. `answer` is that to the first, and `plies` counts the reply too. */
interface Defence {
  cells: Cell[];
  answer: Cell;
  plies: number;
}

interface Strategy {
  plies: number;
  /** On the winner's turn. */
  attack: Cell | null;
  /** On the loser's turn, the longest first. `rest` is for all replies that are not listed. */
  defences: Defence[];
  rest: Defence | null;
}

interface Flaw {
  /** None for a pass. */
  moves: (Cell | null)[];
  text: Worded;
}

interface OpeningTable {
  has_offers: boolean;
  declare: number | null;
  rows: { moves: Cell[]; name: string | null; black_win_rates: number[]; fifth_moves: Cell[] }[];
  swaps: { offers: number | null; take: Colour | "either" | "offer_ten" }[];
}

interface BookContents {
  games: { rule: string; size: string; count: number }[];
  is_utf8: boolean;
}

interface BookPage {
  moves: { cell: Cell; tag: string }[];
  marks: [Cell, string][];
  comment: string;
}

interface Analysis {
  candidates: ScoredLine[];
  forced_win: Solution;
  depth: number;
  is_proven: boolean;
}

interface Defences {
  holding: Cell[];
  undecided: Cell[];
  nodes: number;
}

interface ScoredStone {
  colour: Colour;
  cell: Cell;
  runs: { direction: [number, number]; stones: number; open_ends: number; score: number }[];
  score: number;
}

type ArticleTrial =
  | { end: "five" | "best so far" }
  | { end: "first cut"; bound: number }
  | { end: "second cut"; bound: number; reply: Cell; reply_score: number };

interface ExplainedMove {
  stone: ScoredStone;
  best_reply: ScoredStone | null;
  value: number;
  trial: ArticleTrial | null;
}

interface Lesson {
  choice: Cell | null;
  moves: ExplainedMove[];
  table: number[][];
}

interface Timed {
  milliseconds: number;
}

/** What each job is given, what it tells on the way, and what it returns. */
interface Jobs {
  turn: [
    Timed & { position: Diagram; opening: string | null; opponent: string; seed: number },
    never,
    { acts: string[] },
  ];
  analyse: [Timed & { position: Diagram; lines: number }, Analysis, Analysis];
  solve: [Timed & { position: Diagram; lines: number; attacker: Colour }, never, Analysis];
  defend: [Timed & { position: Diagram; earlier: Defences | null }, Defences, Defences];
  review: [Timed & { sgf: string; skipped: number }, Finding, Finding[]];
  attempt: [Timed & { position: Diagram; cell: Cell }, never, ScoredLine];
  tabulate: [Timed & { position: Diagram; opening: string }, [number, number], OpeningTable | { error: Worded }];
  explain: [{ position: Diagram }, never, Lesson];
  verify: [{ file: Uint8Array }, [number, number], { flaw: Flaw | null }];
  bench: [{ nodes: number }, never, { signature: string; speed: number }];
}

/** What the page wants of the engine. It runs once, and is cancelled when its key is no longer wanted. */
interface Task {
  key: string;
  start: (signal: AbortSignal) => Promise<void>;
}

type TabId = "play" | "study" | "review" | "games" | "article";

interface Tab {
  name: () => string;
  enter?: () => void;
  task: () => Task | null;
  stage: () => Stage;
  panel: () => Content;
  /** Changes when the tab asks something new. */
  question?: () => string;
  hidesTrial?: () => boolean;
  keys?: Record<string, () => void>;
}

/** Version 2 of what is stored. Every later release must open it. Times are in milliseconds since 1970. */
interface CommonEntry {
  version: number;
  id: string;
  time: number;
  /** The name of its file, if it has one. */
  title: string;
  /** When it left the list under Recent, or 0 while it is there. */
  retired: number;
  /** Whether it is never listed. */
  isSpare: boolean;
  bytes: number;
}

/** Its contents are SGF. */
interface WorkEntry extends CommonEntry {
  kind: "work";
  summary: Summary;
  /** JSON, with a version of its own. */
  place: string;
  tab: TabId;
  source: Source | null;
}

/** The stored file that a work came from. */
interface Source {
  file: string;
  index: number;
  isOneOfMany: boolean;
  isEdited: boolean;
  /** Whether its encoding was chosen by hand. */
  isInDoubt: boolean;
}

/** Its contents are the file's bytes. */
interface FileEntry extends CommonEntry {
  kind: "games" | "book" | "proof";
  encoding: string;
  size: string;
  /** For the games that name none. */
  rule: string;
  isInDoubt: boolean;
  count: number;
  report: { player: string; isRunning: boolean } | null;
  /** Whether it is a proof that this browser has found valid. */
  isChecked?: boolean;
}

type Entry = WorkEntry | FileEntry;

interface Stored {
  entry: Entry;
  contents: string | Uint8Array;
}

interface StoredFile {
  entry: FileEntry;
  contents: Uint8Array;
}

interface Bookmark {
  id: string;
  place: string;
  tab: TabId;
}

/** An edit's step replaces the open version, and a switch leaves it listed. */
type Step = ({ kind: "edit" | "switch" } & Bookmark) | { kind: "shelf"; id: string; isListed: boolean };
