//! How many fifth moves hold for black, which is what renju's opening rules turn on.

use guzhi::{
    engine::Line,
    game::{Colour, Content, Position, Rule, Symmetry, twin_offers},
};
use guzhi_view::ScoredLine;
use serde::Serialize;

/// Taraguchi-10 asks for the most.
const LISTED: usize = 10;
const LEAST_WIN_RATE: f64 = 0.45;

#[derive(Serialize)]
pub struct FifthMoves {
    holding: usize,
    /// The best that may be offered together.
    candidates: Vec<ScoredLine>,
}

impl FifthMoves {
    /// How many lines are sure to hold enough that may be offered together. None, unless black is to play the fifth
    /// stone of a game of renju.
    pub fn lines_needed(position: &Position, distinct: bool) -> Option<usize> {
        let black = position.filled().iter().filter(|&&cell| position.at(cell) == Content::Stone(Colour::Black));
        let stones = (position.filled().len(), black.count(), position.to_move());
        if position.rule() != Rule::Renju || stones != (4, 2, Colour::Black) {
            return None;
        }
        let most_alike = position.empty_cells().map(|cell| 1 + twin_offers(position, cell).len()).max()?;
        let mirrored = if distinct { Symmetry::all_of(position).len() } else { 1 };
        Some(LISTED * most_alike.div_ceil(mirrored))
    }

    /// Takes them from the position's best `lines`, so that no move has two win rates.
    pub fn among(lines: &[Line], position: &Position) -> Self {
        let (mut candidates, mut twins) = (Vec::new(), Vec::new());
        for line in lines {
            if candidates.len() < LISTED && !twins.contains(&line.cell()) {
                candidates.push(ScoredLine::new(line));
                twins.extend(twin_offers(position, line.cell()));
            }
        }
        let holding = candidates.iter().take_while(|line| line.win_rate >= LEAST_WIN_RATE).count();
        Self { holding, candidates }
    }

    pub fn text(&self) -> String {
        let list = |lines: &[ScoredLine]| {
            let moves = lines.iter().map(|line| format!("{} {:.1}%", line.line[0], 100.0 * line.win_rate));
            moves.collect::<Vec<_>>().join(", ")
        };
        let (holding, failing) = self.candidates.split_at(self.holding);
        let more = if self.holding == LISTED { " or more" } else { "" };
        let mut text = format!("fifth moves that hold for black: {}{more}", self.holding);
        for (title, lines) in [("hold", holding), ("next", failing)].into_iter().filter(|(_, lines)| !lines.is_empty())
        {
            text += &format!("\n  {title}: {}", list(lines));
        }
        text
    }
}
