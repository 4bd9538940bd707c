//! A forced win in words, as `solve` and `analyse` print it.

use guzhi::{
    engine::Score,
    game::{Colour, Position},
    solve::Kind,
};
use guzhi_study::ForcedWin;
use serde::Serialize;

#[derive(Serialize)]
pub struct Solution {
    #[serde(flatten)]
    json: guzhi_view::Solution,
    #[serde(skip)]
    attacker: Colour,
    #[serde(skip)]
    forced_win: ForcedWin,
}

impl Solution {
    pub fn new(position: &Position, forced_win: ForcedWin) -> Self {
        let attacker = position.to_move();
        Self { json: guzhi_view::Solution::new(attacker, &forced_win), attacker, forced_win }
    }

    pub fn sentence(&self) -> String {
        match self.forced_win {
            ForcedWin::Lost(plies) => format!("{} loses within {plies} plies, whatever it plays", self.attacker),
            _ => self.told("wins", "has"),
        }
    }

    /// For a solution that was found as if the side to move had passed.
    pub fn as_threat(&self) -> String {
        self.told("threatens to win", "threatens")
    }

    fn told(&self, wins: &str, has: &str) -> String {
        let (attacker, line) = (self.attacker, self.json.line.join(" "));
        match &self.forced_win {
            ForcedWin::Proven(kind, win) => match (kind, win.score()) {
                (Some(kind), _) => format!("{attacker} {wins} by {}: {line}", name(*kind)),
                (None, Score::Win(plies @ 2..)) => format!("{attacker} {wins} within {plies} plies: {line}"),
                (None, _) => format!("{attacker} {wins} at once: {line}"),
            },
            ForcedWin::Lost(_) => format!("{attacker} {has} no forced win"),
            ForcedWin::RuledOut(Kind::Vcf) => format!("{attacker} {has} no VCF"),
            ForcedWin::RuledOut(Kind::Vct) => {
                format!("{attacker} {has} no VCT; a win by quieter moves was neither found nor ruled out")
            }
            ForcedWin::Unknown(kind) => format!("a {} for {attacker} was neither found nor ruled out", name(*kind)),
        }
    }
}

fn name(kind: Kind) -> &'static str {
    if kind == Kind::Vcf { "VCF" } else { "VCT" }
}
