// The JSON of `web/wasm/`, and the page's own shapes.

interface Diagram {
  width: number;
  height: number;
  rule: string;
  stones: Stone[];
  to_move: Colour;
}

interface Ending {
  winner: Colour | null;
  way: "five" | "foul" | "full" | "resignation" | "time" | "forfeit" | null;
}

/** A node of the tree. One that only sets stones up has no move. */
interface Choice {
  index: number;
  played: Cell | "pass" | null;
  colour: Colour | null;
  comment: string;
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
  can_undo: boolean;
  opening: OpeningView | null;
}

interface DeskView {
  position: Diagram;
  outcome: Ending | null;
  /** Why the line cannot be replayed under the rule: up to the board, and up to its end. */
  problem: string | null;
  line_problem: string | null;
  fouls: Cell[];
  five: Cell[];
  labels: [Cell, string][];
  comment: string;
  opening_name: string | null;
  /** From the root to a leaf. */
  line: (Choice & { others: Choice[]; siblings: number })[];
  line_key: string;
  depth: number;
  next: Choice[];
  names: [string, string];
  facts: string[];
  result: Ending | null;
  notes: string[];
  is_rule_assumed: boolean;
  is_empty: boolean;
  revision: number;
  game: GameView | null;
}

type Command =
  | { do: "go"; depth: number }
  | { do: "branch"; depth: number; index: number }
  | ({ do: "add" } & Line)
  | { do: "set_up"; cell: Cell; colour: Colour | null }
  | { do: "give_turn"; colour: Colour }
  | { do: "comment"; text: string }
  | { do: "name"; colour: Colour; text: string }
  | { do: "set_rule"; rule: string }
  | { do: "start"; colour: Colour; opponent: string; opening: string | null }
  | { do: "set_opponent"; opponent: string }
  | { do: "act"; act: string }
  | { do: "reply"; acts: string[] }
  | { do: "pass" | "delete" | "promote" | "resume" | "undo" | "resign" | "leave" };

type Refusal =
  | { kind: "occupied" | "foul" | "out_of_zone" | "not_offered"; cell: Cell }
  | { kind: "same_offer"; cell: Cell; earlier: Cell }
  | { kind: "game_over" | "not_your_turn" | "out_of_step" | "small_board" }
  | { kind: "other"; cause: string };

type GameSummary = { names: [string, string]; moves: string[]; result: Ending | null } | { error: string };

interface Analysis {
  candidates: ScoredLine[];
  forced_win: Solution;
  depth: number;
  nodes: number;
  is_proven: boolean;
}

interface Defences {
  holding: Cell[];
  undecided: Cell[];
}

interface ScoredStone {
  colour: Colour;
  cell: Cell;
  runs: { direction: [number, number]; stones: number; open_ends: number; score: number }[];
  score: number;
}

type Trial =
  | { end: "five" | "best so far" }
  | { end: "first cut"; bound: number }
  | { end: "second cut"; bound: number; reply: Cell; reply_score: number };

interface ExplainedMove {
  stone: ScoredStone;
  best_reply: ScoredStone | null;
  value: number;
  trial: Trial | null;
}

interface Lesson {
  choice: Cell | null;
  moves: ExplainedMove[];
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
  defend: [Timed & { position: Diagram }, Defences, Defences];
  review: [Timed & { sgf: string; only_last: boolean }, Verdict, { moves: Verdict[]; annotated: string }];
  explain: [{ position: Diagram }, never, Lesson];
  bench: [{ nodes: number }, never, { signature: string; speed: number }];
}

/** What the page wants of the engine. It runs once, and is cancelled when its key is no longer wanted. */
interface Task {
  key: string;
  start: (signal: AbortSignal) => Promise<void>;
}

type TabId = "play" | "study" | "review" | "article";

interface Tab {
  name: () => string;
  enter?: () => void;
  task: () => Task | null;
  stage: () => Stage;
  panel: () => Content;
  keys?: Record<string, () => void>;
}

interface FinishedReview {
  key: string;
  moves: Verdict[];
  annotated: string;
}

/** Version 1 of stored work. Every later release must open it. */
interface WorkEntry {
  version: number;
  id: string;
  /** In milliseconds since 1970. */
  time: number;
  title: string;
  rule: string;
  size: string;
  moves: number;
}

interface WorkContents {
  /** SGF. */
  record: string;
  /** JSON, with a version of its own. */
  place: string;
  tab: TabId;
  reviews: FinishedReview[];
}
