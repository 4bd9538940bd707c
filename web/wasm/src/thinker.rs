//! The jobs that take time, and so run in the worker.

use std::time::Duration;

use anyhow::Result;
use guzhi::{
    bench,
    engine::{Engine, Limits, Options, Score, Stop},
    game::{Colour, Opening, Position},
};
use guzhi_study::{Branch, Collection, Defences, Hints, Question, Review, ReviewedMove, Verdict, write_sgf};
use guzhi_view::{MoveVerdict, ScoredLine, Solution};
use serde::Deserialize;
use serde_json::{Value, json};
use web_time::Instant;

use crate::{
    lesson::lesson,
    words::{Diagram, Word, names, options_of},
};

/// A worker's memory never shrinks, and a phone has little.
const TABLE_BYTES: u64 = 48 << 20;
const MOST_SOLVER_NODES: u64 = 4_000_000;

#[derive(Deserialize)]
#[serde(tag = "job", rename_all = "snake_case")]
enum Job {
    /// The next acts of a game: a move, or the steps of `opening`.
    Turn {
        position: Diagram,
        opening: Option<String>,
        opponent: String,
        seed: u64,
        milliseconds: u64,
    },
    Analyse {
        position: Diagram,
        lines: usize,
        milliseconds: u64,
    },
    /// An analysis for `attacker` that asks the solver too.
    Solve {
        position: Diagram,
        lines: usize,
        attacker: Word<Colour>,
        milliseconds: u64,
    },
    Defend {
        position: Diagram,
        milliseconds: u64,
    },
    /// The main line of `sgf`, or only its last move. Each position gets the time.
    Review {
        sgf: String,
        only_last: bool,
        milliseconds: u64,
    },
    Explain {
        position: Diagram,
    },
    Bench {
        nodes: u64,
    },
}

type Progress<'a> = &'a mut dyn FnMut(Value);

#[derive(Default)]
pub struct Thinker {
    engine: Engine,
}

impl Thinker {
    pub fn run(&mut self, job: &str, progress: Progress) -> Result<Value> {
        let within = |milliseconds| Limits::time(Duration::from_millis(milliseconds));
        Ok(match serde_json::from_str(job)? {
            Job::Turn { position, opening, opponent, seed, milliseconds } => {
                let engine = self.engine_with(Options { seed, ..options_of(&opponent)? });
                turn(engine, &position.position()?, opening.as_deref(), &within(milliseconds))?
            }
            Job::Analyse { position, lines, milliseconds } => {
                let question = Question { lines, search: within(milliseconds), ..Question::default() };
                analyse(self.engine_with(Options::default()), &position.position()?, &question, progress)?
            }
            Job::Solve { position, lines, attacker, milliseconds } => {
                let mut position = position.position()?;
                position.set_to_move(attacker.0);
                let mut question = Question { lines, ..Question::solving(Duration::from_millis(milliseconds)) };
                question.solver = question.solver.map(|limits| limits.with_nodes(MOST_SOLVER_NODES));
                analyse(self.engine_with(Options::default()), &position, &question, &mut |_| ())?
            }
            Job::Defend { position, milliseconds } => {
                let engine = self.engine_with(Options::default());
                defend(engine, &position.position()?, Duration::from_millis(milliseconds), progress)?
            }
            Job::Review { sgf, only_last, milliseconds } => {
                review(self.engine_with(Options::default()), &sgf, only_last, &within(milliseconds), progress)?
            }
            Job::Explain { position } => lesson(&position.position()?),
            Job::Bench { nodes } => {
                let totals = bench::run(Engine::new(), nodes);
                let speed = totals.nodes as f64 / totals.elapsed.as_secs_f64();
                json!({ "signature": format!("{:016x}", totals.signature), "speed": speed })
            }
        })
    }

    fn engine_with(&mut self, options: Options) -> &mut Engine {
        // A weak level must not profit from what a hint or an analysis has found.
        if options.level != self.engine.options().level {
            self.engine.forget();
        }
        self.engine.set_options(Options { max_table: Some(TABLE_BYTES), ..options });
        &mut self.engine
    }
}

fn turn(engine: &mut Engine, position: &Position, opening: Option<&str>, limits: &Limits) -> Result<Value> {
    let acts = match opening {
        Some(opening) => {
            let opening = Opening::parse(opening, position.size(), position.rule())?;
            engine.decide(&opening, limits, &mut |_| ())?.acts.iter().map(ToString::to_string).collect()
        }
        None => vec![engine.think(position, limits)?.best().cell().pos()],
    };
    Ok(json!({ "acts": acts }))
}

fn analyse(engine: &mut Engine, position: &Position, question: &Question, progress: Progress) -> Result<Value> {
    let told = |verdict: &Verdict| {
        json!({
            "candidates": verdict.lines.iter().map(ScoredLine::new).collect::<Vec<_>>(),
            "forced_win": Solution::new(position.to_move(), &verdict.forced_win),
            "depth": verdict.depth,
            "nodes": verdict.nodes,
            "is_proven": verdict.lines.iter().all(|line| !matches!(line.score(), Score::Value(_))),
        })
    };
    Ok(told(&Verdict::new(position, engine, question, &mut |verdict| progress(told(verdict)))?))
}

/// Most moves lose at once, so each round gives the rest four times the nodes.
fn defend(engine: &mut Engine, position: &Position, time: Duration, progress: Progress) -> Result<Value> {
    const FIRST_NODES: u64 = 500;
    const BETWEEN_NEWS: Duration = Duration::from_millis(100);
    let told = |defences: &Defences| json!({ "holding": names(defences.holding.clone()), "undecided": names(defences.undecided.clone()) });
    let (start, stop, mut defences) = (Instant::now(), Stop::default(), Defences::new(position));
    let (mut nodes, mut next_news) = (FIRST_NODES, BETWEEN_NEWS);
    let mut watch = |defences: &Defences| match start.elapsed() {
        elapsed if elapsed >= time => stop.set(),
        elapsed if elapsed >= next_news => {
            next_news = elapsed + BETWEEN_NEWS;
            progress(told(defences));
        }
        _ => {}
    };
    while !stop.is_set() && nodes <= MOST_SOLVER_NODES {
        let limits = Limits::nodes(nodes).with_time(time / 4).with_stop(stop.clone());
        defences.narrow(&limits, &mut watch);
        defences.search(engine, &limits, &mut watch)?;
        nodes *= 4;
    }
    Ok(told(&defences))
}

/// The verdicts go out as progress, the last move first. The result has their final form, and the annotated record.
fn review(engine: &mut Engine, sgf: &str, only_last: bool, limits: &Limits, progress: Progress) -> Result<Value> {
    let record = Collection::open(sgf.as_bytes(), &Hints::default())?.record(0)?;
    let mut branch = Branch::main(&record);
    // The page numbers only the moves, and not the set-up stones that a branch counts among them.
    let set_up = branch.plies().iter().filter(|ply| record.played(ply.node).is_none()).count();
    let skipped = if only_last { branch.plies().len().saturating_sub(1) } else { set_up };
    if only_last {
        branch.set_dealt(0);
    }
    let told = |reviewed: &ReviewedMove| {
        let mut verdict = MoveVerdict::new(reviewed);
        verdict.number -= set_up;
        json!(verdict)
    };
    let rule = record.rule.unwrap_or_default();
    let review = Review::after(skipped, &branch, rule, engine, limits, &mut |reviewed| progress(told(reviewed)))?;
    let moves: Vec<Value> = review.moves.iter().map(told).collect();
    Ok(json!({ "moves": moves, "annotated": write_sgf(&review.annotate(&record)) }))
}
