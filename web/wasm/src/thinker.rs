//! The jobs that take time, and so run in the worker.

use std::{slice, time::Duration};

use guzhi::{
    bench,
    engine::{Engine, Limits, Options, Score, Stop},
    game::{Cell, Colour, Opening, OpeningRule, Position},
    proof::Certificate,
};
use guzhi_study::{
    Branch, Collection, Defences, Hints, OpeningEffort, OpeningTable, Question, Review, SwapAdvice, Verdict, attempt,
};
use guzhi_view::{ScoredLine, Solution, Worded};
use serde::Deserialize;
use serde_json::{Value, json};
use web_time::Instant;

use crate::{
    diagram::Diagram,
    json::{Result, Word, names, parse},
    lesson::lesson,
    opponent::Opponent,
    verdicts,
};

/// A worker's memory never shrinks, and a phone has little.
const TABLE_BYTES: u64 = 48 << 20;
const MOST_SOLVER_NODES: u64 = 4_000_000;
const BETWEEN_NEWS: Duration = Duration::from_millis(100);

#[derive(Deserialize)]
#[serde(tag = "job", rename_all = "snake_case")]
enum Job {
    /// The next acts of a game: a move, or the steps of `opening`.
    Turn {
        position: Diagram,
        opening: Option<String>,
        opponent: Word<Opponent>,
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
    /// It goes on from the `earlier` result of the same job.
    Defend {
        position: Diagram,
        earlier: Option<Sifted>,
        milliseconds: u64,
    },
    /// The main line of `sgf` after the first `skipped` moves. Each position gets the time.
    Review {
        sgf: String,
        skipped: usize,
        milliseconds: u64,
    },
    Attempt {
        position: Diagram,
        cell: Word<Cell>,
        milliseconds: u64,
    },
    /// What comes next under an opening rule. Each search for a row gets the time.
    Tabulate {
        position: Diagram,
        opening: Word<OpeningRule>,
        milliseconds: u64,
    },
    Explain {
        position: Diagram,
    },
    /// Checks the certificate in the job's file.
    Verify,
    Bench {
        nodes: u64,
    },
}

#[derive(Deserialize)]
struct Sifted {
    holding: Vec<Word<Cell>>,
    undecided: Vec<Word<Cell>>,
    /// What each move got in the round that was not finished.
    nodes: u64,
}

type Progress<'a> = &'a mut dyn FnMut(Value);

#[derive(Default)]
pub struct Thinker {
    engine: Engine,
}

impl Thinker {
    pub fn run(&mut self, job: &str, file: &[u8], progress: Progress) -> Result<Value> {
        let within = |milliseconds| Limits::time(Duration::from_millis(milliseconds));
        Ok(match parse(job)? {
            Job::Turn { position, opening, opponent, seed, milliseconds } => {
                let engine = self.engine_with(Options { seed, ..opponent.0.options() });
                turn(engine, &position.position()?, opening.as_deref(), &within(milliseconds))?
            }
            Job::Analyse { position, lines, milliseconds } => {
                let question = Question { lines, search: within(milliseconds), ..Question::default() };
                analyse(self.full_engine(), &position.position()?, &question, progress)?
            }
            Job::Solve { position, lines, attacker, milliseconds } => {
                let mut position = position.position()?;
                position.set_to_move(attacker.0);
                let mut question = Question { lines, ..Question::solving(Duration::from_millis(milliseconds)) };
                question.solver = question.solver.map(|limits| limits.with_nodes(MOST_SOLVER_NODES));
                analyse(self.full_engine(), &position, &question, &mut |_| ())?
            }
            Job::Defend { position, earlier, milliseconds } => {
                let engine = self.full_engine();
                defend(engine, &position.position()?, earlier, Duration::from_millis(milliseconds), progress)?
            }
            Job::Review { sgf, skipped, milliseconds } => {
                review(self.full_engine(), &sgf, skipped, &within(milliseconds), progress)?
            }
            Job::Attempt { position, cell, milliseconds } => {
                let engine = self.full_engine();
                json!(ScoredLine::new(&attempt(&position.position()?, cell.0, engine, &within(milliseconds))?))
            }
            Job::Tabulate { position, opening, milliseconds } => {
                let effort = OpeningEffort { position: within(3 * milliseconds), row: within(milliseconds), rows: 5 };
                tabulate(self.full_engine(), &position.position()?, opening.0, &effort, progress)
            }
            Job::Explain { position } => lesson(&position.position()?),
            Job::Verify => verify(&Certificate::from_bytes(file)?, progress),
            Job::Bench { nodes } => {
                let totals = bench::run(Engine::new(), nodes);
                let speed = totals.nodes as f64 / totals.elapsed.as_secs_f64();
                json!({ "signature": format!("{:016x}", totals.signature), "speed": speed })
            }
        })
    }

    fn full_engine(&mut self) -> &mut Engine {
        self.engine_with(Options::default())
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
            "is_proven": verdict.lines.iter().all(|line| !matches!(line.score(), Score::Value(_))),
        })
    };
    Ok(told(&Verdict::new(position, engine, question, &mut |verdict| progress(told(verdict)))?))
}

/// Most moves lose at once, so each round gives the rest four times the nodes.
fn defend(
    engine: &mut Engine,
    position: &Position,
    earlier: Option<Sifted>,
    time: Duration,
    progress: Progress,
) -> Result<Value> {
    const FIRST_NODES: u64 = 500;
    let told = |defences: &Defences, nodes: u64| {
        let [holding, undecided] = [&defences.holding, &defences.undecided].map(|cells| names(cells.iter().copied()));
        json!({ "holding": holding, "undecided": undecided, "nodes": nodes })
    };
    let (start, stop, mut defences) = (Instant::now(), Stop::default(), Defences::new(position));
    let (mut nodes, mut next_news) = (FIRST_NODES, BETWEEN_NEWS);
    if let Some(earlier) = earlier {
        let cells = |words: Vec<Word<Cell>>| words.into_iter().map(|cell| cell.0).collect();
        (defences.holding, defences.undecided, nodes) =
            (cells(earlier.holding), cells(earlier.undecided), earlier.nodes);
    }
    loop {
        let mut watch = |defences: &Defences| match start.elapsed() {
            elapsed if elapsed >= time => stop.set(),
            elapsed if elapsed >= next_news => {
                next_news = elapsed + BETWEEN_NEWS;
                progress(told(defences, nodes));
            }
            _ => {}
        };
        let limits = Limits::nodes(nodes).with_time(time / 4).with_stop(stop.clone());
        defences.narrow(&limits, &mut watch);
        defences.search(engine, &limits, &mut watch)?;
        if stop.is_set() || 4 * nodes > MOST_SOLVER_NODES {
            return Ok(told(&defences, nodes));
        }
        nodes *= 4;
    }
}

/// The verdicts go out as progress, the last move first. The result has their final form.
fn review(engine: &mut Engine, sgf: &str, skipped: usize, limits: &Limits, progress: Progress) -> Result<Value> {
    let record = Collection::open(sgf.as_bytes(), &Hints::default())?.record(0)?;
    let (branch, rule) = (Branch::main(&record), record.rule.unwrap_or_default());
    let skipped = skipped + verdicts::set_up_plies(&branch);
    let review = Review::after(skipped, &branch, rule, engine, limits, &mut |reviewed| {
        progress(verdicts::told(&branch, slice::from_ref(reviewed))[0].take());
    })?;
    Ok(verdicts::told(&branch, &review.moves))
}

/// A flaw is an answer, and no failure of the engine.
fn verify(certificate: &Certificate, progress: Progress) -> Value {
    /// The clock is a call into the browser, so it is read only after so many checks.
    const CHECKS_A_LOOK: u32 = 256;
    let (mut last_news, mut checks) = (None::<Instant>, 0u32);
    let verdict = certificate.verify_with_progress(&mut |checked| {
        if checks.is_multiple_of(CHECKS_A_LOOK) && last_news.is_none_or(|last| last.elapsed() >= BETWEEN_NEWS) {
            last_news = Some(Instant::now());
            progress(json!([checked, certificate.node_count()]));
        }
        checks = checks.wrapping_add(1);
    });
    let flaw = verdict.err().map(|flaw| {
        let moves: Vec<_> = flaw.moves.iter().map(|played| played.map(Cell::pos)).collect();
        json!({ "moves": moves, "text": Worded::new(&flaw.into()) })
    });
    json!({ "flaw": flaw })
}

/// Stones that the rule does not allow are an answer, and no failure of the engine.
fn tabulate(
    engine: &mut Engine,
    position: &Position,
    rule: OpeningRule,
    effort: &OpeningEffort,
    progress: Progress,
) -> Value {
    let table = match OpeningTable::new(rule, position, engine, effort, &mut |done, all| progress(json!([done, all]))) {
        Ok(table) => table,
        Err(error) => return json!({ "error": Worded::new(&error.message()) }),
    };
    let rows = table.rows.iter().map(|row| {
        json!({
            "moves": names(row.moves.clone()),
            "name": row.name.map(|name| name.to_string()),
            "black_win_rates": row.black_win_rates,
            "fifth_moves": names(row.fifth_moves.clone()),
        })
    });
    let swaps = table.swaps.iter().map(|&(offers, advice)| {
        let take = match advice {
            SwapAdvice::Take(colour) => colour.to_string(),
            SwapAdvice::Either => "either".into(),
            SwapAdvice::OfferTen => "offer_ten".into(),
        };
        json!({ "offers": offers, "take": take })
    });
    let (rows, swaps) = (rows.collect::<Vec<_>>(), swaps.collect::<Vec<_>>());
    json!({ "has_offers": table.has_offers, "declare": table.declare, "rows": rows, "swaps": swaps })
}
