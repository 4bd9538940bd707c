//! The command line of `guzhi analyse`.

use std::{path::PathBuf, time::Duration};

use clap::Parser;
use guzhi::{engine::Limits, game::OpeningRule};
use guzhi_study::{OpeningEffort, Question};

use crate::{composition::Composition, interrupt, subject::Choice};

/// About what the solver does in its default time.
const LEAST_SOLVER_NODES: u64 = 1_000_000;

#[derive(Parser)]
#[command(mut_arg("source", |source| source.index(1).required_unless_present_any(["black", "white", "opening_rule"])))]
pub struct Args {
    #[command(flatten)]
    pub choice: Choice,
    /// More files. Several files, or a folder such as that of match --save, are taken as with --all
    #[arg(value_name = "FILE", index = 2)]
    more: Vec<String>,
    #[command(flatten)]
    pub composition: Composition,
    /// Review every move, as is done unasked for a file or a finished game
    #[arg(long, conflicts_with = "composition")]
    pub game: bool,
    /// Start the review at move N, and take no later move as dealt
    #[arg(long, value_name = "N", conflicts_with = "composition", value_parser = clap::value_parser!(u16).range(1..))]
    pub from: Option<u16>,
    /// Take every position of a list, or review every game of a collection, in order
    #[arg(long, conflicts_with_all = ["pick", "html", "sgf"])]
    pub all: bool,
    /// Report on this player's games: results by opening, errors that come back, and missed wins. "" takes both sides
    #[arg(long, value_name = "NAME")]
    #[arg(conflicts_with_all = ["pick", "at", "from", "html", "sgf", "policy", "explain", "opening_rule", "composition"])]
    pub player: Option<String>,
    /// Time for each position [default: 3000, or 500 in a review and for each row under --opening-rule]
    #[arg(long, value_name = "MS")]
    time: Option<u64>,
    /// Nodes for each position instead, which gives the same scores on every run
    #[arg(long, conflicts_with = "time")]
    nodes: Option<u64>,
    /// How many of a position's best moves to show
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    pub lines: u16,
    /// List only one of the moves that are mirror images or turns of each other
    #[arg(long)]
    pub distinct: bool,
    /// Add the probability that the network gives each move before any search
    #[arg(long)]
    pub policy: bool,
    /// Threads that search
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    pub threads: u8,
    /// Score a move as the article does, and list its rivals [default: the game's next move, else the article's]
    #[arg(long, value_name = "MOVE", num_args = 0..=1, require_equals = true)]
    #[arg(conflicts_with_all = ["game", "from", "html", "sgf", "policy"])]
    pub explain: Option<Option<String>>,
    /// Weigh the next stones and the swap under soosorv8, taraguchi10, yamaguchi, rif, swap2, swap, pro or longpro
    #[arg(long, value_name = "RULE", conflicts_with_all = ["game", "from", "html", "sgf", "policy", "explain", "composition"])]
    pub opening_rule: Option<OpeningRule>,
    /// Print JSON, one object a line
    #[arg(long)]
    pub json: bool,
    /// Write the answer as one page, with a board
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Review the game, and write it as SGF with the verdicts as comments and better lines as variations
    #[arg(long, value_name = "FILE", conflicts_with = "composition")]
    pub sgf: Option<PathBuf>,
    /// Let --html or --sgf replace an existing file
    #[arg(long)]
    pub force: bool,
}

impl Args {
    /// Never empty. A composed position has the argument "".
    pub fn arguments(&self) -> Vec<&str> {
        [self.choice.argument()].into_iter().chain(self.more.iter().map(String::as_str)).collect()
    }

    pub fn review_limits(&self) -> Limits {
        self.short_limits(1)
    }

    pub fn opening_effort(&self) -> OpeningEffort {
        /// The searches that decide the advice get this many times a row's limit.
        const SHARES: u32 = 6;
        OpeningEffort { position: self.short_limits(SHARES), row: self.short_limits(1), rows: self.lines.into() }
    }

    /// For one of many searches, which gets `shares` times the usual.
    fn short_limits(&self, shares: u32) -> Limits {
        let time = Limits::time(Duration::from_millis(self.time.unwrap_or(500)).saturating_mul(shares));
        self.nodes.map_or(time, |nodes| Limits::nodes(nodes.saturating_mul(shares.into()))).with_stop(interrupt::stop())
    }

    /// For the best moves and the forced win. The search gets `shares` times its usual limit.
    pub fn position_question(&self, shares: u32) -> Question {
        let time = Limits::time(self.position_time().saturating_mul(shares));
        let search = self.nodes.map_or(time, |nodes| Limits::nodes(nodes.saturating_mul(shares.into())));
        let question = Question { lines: self.lines.into(), distinct: self.distinct, search, ..self.threat_question() };
        question.with_stop(interrupt::stop())
    }

    /// The solver's proofs become scores, so under `--nodes` it must not go by time. Nor may a list take seconds a line.
    pub fn threat_question(&self) -> Question {
        let by_nodes = |nodes: u64| {
            let solver = Limits::nodes(if self.all { nodes } else { nodes.max(LEAST_SOLVER_NODES) });
            Question { search: Limits::nodes(nodes / 10), solver: Some(solver), ..Question::default() }
        };
        self.nodes.map_or(Question::solving(self.position_time() / 3), by_nodes).with_stop(interrupt::stop())
    }

    fn position_time(&self) -> Duration {
        Duration::from_millis(self.time.unwrap_or(3000))
    }
}
