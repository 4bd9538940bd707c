//! `guzhi solve`.

use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use guzhi::{
    game::{Colour, Content, Position, parse_pos},
    solve::{self, Kind, Verdict},
};
use guzhi_tools::terminal;
use serde::Serialize;

use crate::subject::Choice;

#[derive(Parser)]
#[command(mut_arg("source", |source| source.required_unless_present_any(["black", "white"])))]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// The widest kind of win to look for
    #[arg(long, default_value = "vct", ignore_case = true)]
    kind: KindName,
    /// Give up after this long
    #[arg(long, default_value_t = 10_000, value_name = "MS")]
    time: u64,
    /// More black stones, to compose a position
    #[arg(long, value_name = "CELLS")]
    black: Option<String>,
    /// More white stones
    #[arg(long, value_name = "CELLS")]
    white: Option<String>,
    /// The attacker [default: the side whose turn it is]
    #[arg(long, value_parser = colour, value_name = "COLOUR")]
    to_move: Option<Colour>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum KindName {
    /// Victory by continuous fours
    Vcf,
    /// Victory by continuous threats
    Vct,
}

impl From<KindName> for Kind {
    fn from(name: KindName) -> Self {
        if name == KindName::Vcf { Self::Vcf } else { Self::Vct }
    }
}

impl From<Kind> for KindName {
    fn from(kind: Kind) -> Self {
        if kind == Kind::Vcf { Self::Vcf } else { Self::Vct }
    }
}

pub fn colour(text: &str) -> Result<Colour, &'static str> {
    Colour::BOTH.into_iter().find(|colour| colour.to_string().eq_ignore_ascii_case(text)).ok_or("it is black or white")
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    Win,
    None,
    Unknown,
}

#[derive(Serialize)]
pub struct Solution {
    attacker: String,
    kind: KindName,
    pub result: Answer,
    line: Vec<String>,
}

#[derive(Serialize)]
struct Document {
    version: u32,
    #[serde(flatten)]
    solution: Solution,
}

impl Solution {
    pub fn find(position: &Position, widest: KindName, time: Duration) -> Self {
        let (result, kind, line) = match solve::solve(position, widest.into(), &guzhi::engine::Limits::time(time)) {
            Verdict::Win(kind, line) => (Answer::Win, kind.into(), line.iter().map(|cell| cell.pos()).collect()),
            Verdict::None => (Answer::None, widest, Vec::new()),
            Verdict::Unknown => (Answer::Unknown, widest, Vec::new()),
        };
        Self { attacker: position.to_move().to_string(), kind, result, line }
    }

    pub fn sentence(&self) -> String {
        let (attacker, kind) = (&self.attacker, if self.kind == KindName::Vcf { "VCF" } else { "VCT" });
        match self.result {
            Answer::Win => format!("{attacker} wins by {kind}: {}", self.line.join(" ")),
            Answer::None => format!("{attacker} has no {kind}"),
            Answer::Unknown => format!("time ran out before a {kind} for {attacker} was found or ruled out"),
        }
    }
}

pub fn run(args: &Args) -> Result<()> {
    let subject = args.choice.load()?;
    let mut position = subject.position;
    for (cells, colour) in [&args.black, &args.white].into_iter().zip(Colour::BOTH) {
        for cell in parse_pos(cells.as_deref().unwrap_or_default())? {
            position.put(cell, Content::Stone(colour))?;
        }
    }
    position.set_to_move(args.to_move.unwrap_or(Colour::to_move_after(position.filled().len())));
    ensure!(
        subject.outcome.is_none() && position.five_on_board().is_none(),
        "the game is over; --at takes an earlier position"
    );
    subject.record.notes.iter().for_each(|note| eprintln!("note: {note}"));
    let solution = Solution::find(&position, args.kind, Duration::from_millis(args.time));
    let sentence = solution.sentence();
    terminal::print(&if args.json { serde_json::to_string(&Document { version: 1, solution })? } else { sentence })
}
