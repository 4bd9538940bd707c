//! How many fifth moves hold for black, which is what renju's opening rules turn on.

use anyhow::Result;
use guzhi::{
    engine::{Engine, Limits, Request},
    game::{Colour, Content, Position, Rule, redundant_offers},
};
use guzhi_view::ScoredLine;
use serde::Serialize;

/// Taraguchi-10 asks for the most.
const SEARCHED: usize = 10;
const LEAST_WIN_RATE: f64 = 0.45;

#[derive(Serialize)]
pub struct FifthMoves {
    holding: usize,
    /// The best that may be offered together.
    candidates: Vec<ScoredLine>,
}

impl FifthMoves {
    /// Nothing, unless black is to play the fifth stone of a game of renju.
    pub fn find(position: &Position, engine: &mut Engine, limits: &Limits) -> Result<Option<Self>> {
        let black = position.filled().iter().filter(|&&cell| position.at(cell) == Content::Stone(Colour::Black));
        let stones = (position.filled().len(), black.count(), position.to_move());
        if position.rule() != Rule::Renju || stones != (4, 2, Colour::Black) {
            return Ok(None);
        }
        let request = Request { lines: SEARCHED, banned: redundant_offers(position) };
        let report = engine.analyse(position, limits, &request, &mut |_| ())?;
        let candidates: Vec<ScoredLine> = report.lines.iter().map(ScoredLine::new).collect();
        let holding = candidates.iter().take_while(|line| line.win_rate >= LEAST_WIN_RATE).count();
        Ok(Some(Self { holding, candidates }))
    }

    pub fn text(&self) -> String {
        let list = |lines: &[ScoredLine]| {
            let moves = lines.iter().map(|line| format!("{} {:.1}%", line.line[0], 100.0 * line.win_rate));
            moves.collect::<Vec<_>>().join(", ")
        };
        let (holding, failing) = self.candidates.split_at(self.holding);
        let more = if self.holding == SEARCHED { " or more" } else { "" };
        let mut text = format!("fifth moves that hold for black: {}{more}", self.holding);
        for (title, lines) in [("hold", holding), ("next", failing)].into_iter().filter(|(_, lines)| !lines.is_empty())
        {
            text += &format!("\n  {title}: {}", list(lines));
        }
        text
    }
}
