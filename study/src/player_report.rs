//! What one player's games have in common.

use std::{cmp::Reverse, collections::BTreeMap};

use guzhi::game::{Cell, Colour, RenjuOpening, Rule, Size, Symmetry, write_pos};

use crate::{
    branch::Branch,
    error::Result,
    record::{GameResult, Record},
    review::{Mark, Review, ReviewedMove},
};

/// An opening is told by so many stones.
const OPENING_STONES: usize = 3;

/// A player's results by opening and colour, the errors that come back, and the wins that were missed.
///
/// Games are added one by one, so the report can be read at any time. Results need no engine.
///
/// ```
/// use guzhi::engine::{Engine, Limits};
/// use guzhi::game::{Colour, Rule};
/// use guzhi_study::{Branch, PlayerReport, Review, read_position};
///
/// // Black overlooks its five twice. The second game is the first one upside down.
/// let mut report = PlayerReport::default();
/// for (game, moves) in ["h8 a1 i8 b1 j8 c1 k8 d1 o15 e1", "h8 a15 i8 b15 j8 c15 k8 d15 o1 e15"].iter().enumerate() {
///     let record = read_position(moves, None)?;
///     let branch = Branch::main(&record);
///     let review = Review::after(8, &branch, Rule::Freestyle, &mut Engine::new(), &Limits::nodes(500), &mut |_| ())?;
///     report.add_result(&branch, Rule::Freestyle, Colour::Black);
///     report.add_review(game, &branch, &review, Colour::Black)?;
/// }
/// assert_eq!((report.openings().len(), report.openings()[0].losses), (1, 2));
/// assert_eq!((report.repeated_errors()[0].len(), report.missed_wins().len()), (2, 1));
/// # Ok::<(), guzhi_study::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct PlayerReport {
    openings: Vec<OpeningResults>,
    /// By the rule and the keys of the positions before and after the move, which no symmetry changes.
    errors: BTreeMap<(u8, u64, u64), Vec<GameError>>,
    accuracies: Vec<f64>,
}

/// The games that a player had one colour in, after one opening.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpeningResults {
    /// One of renju's 26 by its name, or else the first three stones, turned in one way for all their images.
    /// It is empty for games that are shorter or start from set-up stones.
    pub opening: String,
    /// The player's colour.
    pub colour: Colour,
    /// The games that the player won.
    pub wins: usize,
    /// Those that were drawn.
    pub draws: usize,
    /// Those that the player lost.
    pub losses: usize,
    /// Those with no result, on the board or in the record.
    pub unfinished: usize,
}

impl OpeningResults {
    /// The number of games.
    pub fn games(&self) -> usize {
        self.wins + self.draws + self.losses + self.unfinished
    }
}

/// A move that has a [grade](ReviewedMove::grade), and its game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameError {
    /// As given to [`PlayerReport::add_review`].
    pub game: usize,
    /// The move.
    pub reviewed: ReviewedMove,
}

impl PlayerReport {
    /// The colours that `player` has in `record`, whatever the case of the name. With no player they are both.
    pub fn colours(record: &Record, player: Option<&str>) -> Vec<Colour> {
        let is_named = |name: &str| player.is_none_or(|player| player.to_lowercase() == name.to_lowercase());
        Colour::BOTH.into_iter().filter(|&colour| is_named(&record.names[colour as usize])).collect()
    }

    /// Counts a game in which the player had `colour`. The record's result outranks the board's.
    pub fn add_result(&mut self, branch: &Branch, rule: Rule, colour: Colour) {
        let opening = opening_of(branch, rule);
        let known = self.openings.iter().position(|row| row.opening == opening && row.colour == colour);
        let index = known.unwrap_or_else(|| {
            self.openings.push(OpeningResults { opening, colour, wins: 0, draws: 0, losses: 0, unfinished: 0 });
            self.openings.len() - 1
        });
        let on_board = || Some(branch.end(rule).ok()?.1?.winner());
        let row = &mut self.openings[index];
        *match branch.record().result.map(GameResult::winner).or_else(on_board) {
            Some(Some(winner)) if winner == colour => &mut row.wins,
            Some(Some(_)) => &mut row.losses,
            Some(None) => &mut row.draws,
            None => &mut row.unfinished,
        } += 1;
    }

    /// Takes in the moves of `colour` from the review of `branch`, which the caller knows as `game`.
    pub fn add_review(&mut self, game: usize, branch: &Branch, review: &Review, colour: Colour) -> Result<()> {
        for reviewed in review.moves.iter().filter(|reviewed| reviewed.ply.played.colour == colour) {
            self.accuracies.extend(reviewed.accuracy());
            if reviewed.grade().is_some() {
                let key = |length| branch.position(review.rule, length).map(|(position, _)| position.canonical_key());
                let same = (review.rule.number(), key(reviewed.number - 1)?, key(reviewed.number)?);
                self.errors.entry(same).or_default().push(GameError { game, reviewed: reviewed.clone() });
            }
        }
        Ok(())
    }

    /// The commonest first.
    pub fn openings(&self) -> Vec<&OpeningResults> {
        let mut rows: Vec<_> = self.openings.iter().collect();
        rows.sort_by_key(|row| Reverse(row.games()));
        rows
    }

    /// The mean [accuracy](ReviewedMove::accuracy) of the player's moves.
    pub fn accuracy(&self) -> Option<f64> {
        (!self.accuracies.is_empty()).then(|| self.accuracies.iter().sum::<f64>() / self.accuracies.len() as f64)
    }

    /// Each error that was made more than once in one position, under any symmetry of the board and any order of the
    /// moves. The commonest come first.
    pub fn repeated_errors(&self) -> Vec<&[GameError]> {
        let mut groups: Vec<&[GameError]> =
            self.errors.values().map(Vec::as_slice).filter(|same| same.len() > 1).collect();
        groups.sort_by_key(|same| (Reverse(same.len()), same[0].game, same[0].reviewed.number));
        groups
    }

    /// One missed win for each position that had any, the shortest first.
    pub fn missed_wins(&self) -> Vec<&GameError> {
        let mut by_position = BTreeMap::new();
        for (&(rule, before, _), same) in &self.errors {
            for error in same.iter().filter(|error| error.reviewed.mark == Some(Mark::MissedWin)) {
                by_position.entry((rule, before)).or_insert(error);
            }
        }
        let mut wins: Vec<_> = by_position.into_values().collect();
        wins.sort_by_key(|win| (Reverse(win.reviewed.best.score().number()), win.game, win.reviewed.number));
        wins
    }
}

fn opening_of(branch: &Branch, rule: Rule) -> String {
    let (record, mut start) = (branch.record(), branch.clone());
    start.truncate(OPENING_STONES);
    let (cells, is_played) = (start.cells(), start.plies().iter().all(|ply| record.played(ply.node).is_some()));
    if cells.len() < OPENING_STONES || !start.is_plain() || !is_played {
        return String::new();
    }
    match RenjuOpening::of(&cells, record.size).filter(|_| rule == Rule::Renju) {
        Some(named) => named.to_string(),
        None => write_pos(&first_image(&cells, record.size)),
    }
}

fn first_image(cells: &[Cell], size: Size) -> Vec<Cell> {
    let image = |symmetry: Symmetry| cells.iter().map(|&cell| symmetry.image(cell, size)).collect::<Vec<_>>();
    Symmetry::of_board(size).map(image).max().unwrap_or_default()
}
