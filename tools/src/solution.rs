//! The solver's answer, as `solve` and `analyse` print it.

use clap::ValueEnum;
use guzhi::{
    engine::Limits,
    game::Position,
    solve::{self, Kind, Verdict},
};
use serde::Serialize;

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

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Answer {
    Win,
    None,
    Unknown,
}

#[derive(Serialize)]
pub struct Solution {
    attacker: String,
    kind: KindName,
    result: Answer,
    line: Vec<String>,
}

impl Solution {
    pub fn find(position: &Position, widest: KindName, limits: &Limits) -> Self {
        let (result, kind, line) = match solve::solve(position, widest.into(), limits) {
            Verdict::Win(kind, line) => (Answer::Win, kind.into(), line.iter().map(|cell| cell.pos()).collect()),
            Verdict::None => (Answer::None, widest, Vec::new()),
            Verdict::Unknown => (Answer::Unknown, widest, Vec::new()),
        };
        Self { attacker: position.to_move().to_string(), kind, result, line }
    }

    pub fn sentence(&self) -> String {
        self.told("wins", "has")
    }

    /// For a solution that was found as if the side to move had passed.
    pub fn as_threat(&self) -> String {
        self.told("threatens to win", "threatens")
    }

    fn told(&self, wins: &str, has: &str) -> String {
        let (attacker, kind) = (&self.attacker, if self.kind == KindName::Vcf { "VCF" } else { "VCT" });
        match self.result {
            Answer::Win => format!("{attacker} {wins} by {kind}: {}", self.line.join(" ")),
            Answer::None => format!("{attacker} {has} no {kind}"),
            Answer::Unknown => format!("time ran out before a {kind} for {attacker} was found or ruled out"),
        }
    }
}
