//! Fives and renju fouls, as the Gomocup judge decides them.

use super::{Cell, Colour, Content, DIRECTIONS, Error, Position};

/// How a game ended on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// This colour made a winning row.
    Five(Colour),
    /// Black played a forbidden cell in renju.
    Foul,
    /// No cell is left: a draw.
    Full,
}

impl Outcome {
    /// Who won, unless it was a draw.
    pub fn winner(self) -> Option<Colour> {
        match self {
            Self::Five(colour) => Some(colour),
            Self::Foul => Some(Colour::White),
            Self::Full => None,
        }
    }
}

/// Why renju forbids a cell to black.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Foul {
    /// It makes six or more in a row.
    Overline,
    /// It makes two fours.
    DoubleFour,
    /// It makes two open threes.
    DoubleThree,
}

/// An unbroken row of one colour, and what lies just past each end.
pub(crate) struct Row {
    pub length: usize,
    pub ends: [Content; 2],
}

impl Position {
    /// Plays the next move, even a foul, and says whether it ends the game.
    pub fn play(&mut self, cell: Cell) -> Result<Option<Outcome>, Error> {
        let mover = self.to_move();
        let foul = self.is_foul(cell, mover);
        self.put(cell, Content::Stone(mover))?;
        self.pass();
        Ok(if foul {
            Some(Outcome::Foul)
        } else if self.makes_five(cell, mover) {
            Some(Outcome::Five(mover))
        } else {
            self.is_full().then_some(Outcome::Full)
        })
    }

    /// [`Position::play`] for a move from outside. It also refuses a foul, and any move once the game is over.
    ///
    /// ```
    /// use guzhi::game::{Error, Position, Rule, Size};
    /// let mut position = Position::from_pos(Size::square(15)?, Rule::Renju, "f8 a1 g8 a3 h9 a5 h10 a7")?;
    /// let double_three = "h8".parse()?;
    /// assert_eq!(position.play_checked(double_three), Err(Error::Foul(double_three)));
    /// assert_eq!(position.play_checked("e8".parse()?), Ok(None));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn play_checked(&mut self, cell: Cell) -> Result<Option<Outcome>, Error> {
        if self.outcome().is_some() {
            return Err(Error::GameOver);
        }
        if self.is_foul(cell, self.to_move()) {
            return Err(Error::Foul(cell));
        }
        self.play(cell)
    }

    /// Whether a stone of `colour` on `cell` is, or would be, part of a winning row.
    pub fn makes_five(&self, cell: Cell, colour: Colour) -> bool {
        DIRECTIONS.into_iter().any(|direction| self.row_wins(&self.row(cell, colour, direction), colour))
    }

    /// The cells of the first winning row through the stone on `cell`, from one end to the other.
    pub fn winning_row(&self, cell: Cell) -> Option<Vec<Cell>> {
        let colour = self.at(cell).stone()?;
        let direction = DIRECTIONS.into_iter().find(|&way| self.row_wins(&self.row(cell, colour, way), colour))?;
        let step = |steps| self.size().step(cell, direction, steps);
        let (back, forth) = run(|steps| step(steps).is_some_and(|cell| self.at(cell) == Content::Stone(colour)));
        (back..=forth).map(step).collect()
    }

    /// How the game has ended, if it has. A foul is seen only if it is the newest stone and white is to move.
    ///
    /// ```
    /// use guzhi::game::{Colour, Outcome, Position, Rule, Size};
    /// let mut position = Position::from_pos(Size::square(15)?, Rule::Freestyle, "a1a2b1b2c1c2d1d2")?;
    /// assert_eq!((position.outcome(), position.legal_moves().len()), (None, 217));
    /// position.play("e1".parse()?)?;
    /// assert_eq!((position.outcome(), position.legal_moves().len()), (Some(Outcome::Five(Colour::Black)), 0));
    /// # Ok::<(), guzhi::game::Error>(())
    /// ```
    pub fn outcome(&self) -> Option<Outcome> {
        match self.five_on_board() {
            Some(colour) => Some(Outcome::Five(colour)),
            None if self.ends_in_foul() => Some(Outcome::Foul),
            None => self.is_full().then_some(Outcome::Full),
        }
    }

    fn ends_in_foul(&self) -> bool {
        let mover = !self.to_move();
        self.filled().last().is_some_and(|&last| {
            self.rule().has_fouls(mover) && self.at(last) == Content::Stone(mover) && {
                let mut before = self.clone();
                before.take_back(last).is_ok() && before.is_foul(last, mover)
            }
        })
    }

    /// The moves that [`Position::play_checked`] accepts, column by column. A finished game has none.
    pub fn legal_moves(&self) -> Vec<Cell> {
        let is_on = self.outcome().is_none();
        self.empty_cells().filter(|&cell| is_on && !self.is_foul(cell, self.to_move())).collect()
    }

    /// The colour of the first winning row on the board, if there is one.
    pub fn five_on_board(&self) -> Option<Colour> {
        self.filled().iter().find_map(|&cell| match self.at(cell) {
            Content::Stone(colour) if self.makes_five(cell, colour) => Some(colour),
            _ => None,
        })
    }

    /// Whether `cell` is empty and `colour` may play there.
    pub fn is_legal(&self, cell: Cell, colour: Colour) -> bool {
        self.at(cell) == Content::Empty && !self.is_foul(cell, colour)
    }

    /// Whether `cell` is empty but forbidden to `colour`. Only black in renju has fouls.
    pub fn is_foul(&self, cell: Cell, colour: Colour) -> bool {
        self.foul(cell, colour).is_some()
    }

    /// The kind of foul, if `cell` is one for `colour`. Of several kinds it is the first in the order of [`Foul`].
    pub fn foul(&self, cell: Cell, colour: Colour) -> Option<Foul> {
        let may_be_foul = self.rule().has_fouls(colour) && self.at(cell) == Content::Empty;
        may_be_foul.then(|| Trial { position: self, added: &[] }.foul(cell))?
    }

    /// `cell`, and every cell that [`Position::is_foul`] may try a black stone on to judge it. The verdict depends
    /// only on the lines through these.
    pub(crate) fn tried_for_foul(&self, cell: Cell) -> Vec<Cell> {
        Trial { position: self, added: &[] }.tried(cell)
    }

    pub(crate) fn row_wins(&self, row: &Row, colour: Colour) -> bool {
        self.rule().row_wins(colour, row.length, row.ends == [Content::Stone(!colour); 2])
    }

    /// The row through `cell`, which counts as a stone of `colour` whatever it holds.
    pub(crate) fn row(&self, cell: Cell, colour: Colour, direction: (i32, i32)) -> Row {
        let at = |steps| self.size().step(cell, direction, steps).map_or(Content::Dead, |cell| self.at(cell));
        let (back, forth) = run(|steps| at(steps) == Content::Stone(colour));
        Row { length: (forth - back + 1) as usize, ends: [at(back - 1), at(forth + 1)] }
    }
}

/// The first and last step of the unbroken run through step 0.
fn run(is_stone: impl Fn(i32) -> bool) -> (i32, i32) {
    let reach = |sign: i32| (1..).take_while(|steps| is_stone(sign * steps)).count() as i32;
    (-reach(-1), reach(1))
}

/// A renju position with some black stones imagined on it.
#[derive(Clone, Copy)]
struct Trial<'a> {
    position: &'a Position,
    added: &'a [Cell],
}

impl Trial<'_> {
    fn foul(self, cell: Cell) -> Option<Foul> {
        if self.makes_five(cell) {
            return None;
        }
        let overline = DIRECTIONS.into_iter().any(|direction| self.length_with(cell, direction, &[]) > 5);
        let fours: usize = DIRECTIONS.into_iter().map(|direction| self.fours(cell, direction)).sum();
        match (overline, fours) {
            (true, _) => Some(Foul::Overline),
            (_, 2..) => Some(Foul::DoubleFour),
            _ => self.is_double_three(cell).then_some(Foul::DoubleThree),
        }
    }

    fn makes_five(self, cell: Cell) -> bool {
        DIRECTIONS.into_iter().any(|direction| self.length_with(cell, direction, &[]) == 5)
    }

    /// An open four counts once, but one line can hold two fours, as `X_XXX_X` does.
    fn fours(self, cell: Cell, direction: (i32, i32)) -> usize {
        let completions = self.completions(cell, direction, 0);
        if is_open_four(&completions) { 1 } else { completions.len() }
    }

    /// A three needs a cell that makes it an open four and that black could play without ending the game.
    fn is_double_three(self, cell: Cell) -> bool {
        let added = [self.added, &[cell]].concat();
        let next = Trial { added: &added, ..self };
        let extensions = DIRECTIONS.map(|direction| self.extensions(cell, direction));
        let playable = |&extension: &Cell| !next.makes_five(extension) && next.foul(extension).is_none();
        // The first test only spares the recursion.
        extensions.iter().filter(|cells| !cells.is_empty()).count() >= 2
            && extensions.iter().filter(|cells| cells.iter().any(playable)).count() >= 2
    }

    fn tried(self, cell: Cell) -> Vec<Cell> {
        let extensions = DIRECTIONS.map(|direction| self.extensions(cell, direction));
        let mut tried = vec![cell];
        if extensions.iter().filter(|cells| !cells.is_empty()).count() >= 2 {
            let next = Trial { added: &[self.added, &[cell]].concat(), ..self };
            tried.extend(extensions.into_iter().flatten().flat_map(|extension| next.tried(extension)));
        }
        tried
    }

    /// The cells that would turn the line through `cell` into an open four.
    fn extensions(self, cell: Cell, direction: (i32, i32)) -> Vec<Cell> {
        let is_four_already = self.length_with(cell, direction, &[]) >= 4;
        self.empty_steps(cell, direction)
            .filter(|&steps| !is_four_already && self.length_with(cell, direction, &[steps]) == 4)
            .filter(|&steps| is_open_four(&self.completions(cell, direction, steps)))
            .filter_map(|steps| self.position.size().step(cell, direction, steps))
            .collect()
    }

    /// The steps from `cell` that would make exactly five, given one more stone `extra` steps away.
    fn completions(self, cell: Cell, direction: (i32, i32), extra: i32) -> Vec<i32> {
        self.empty_steps(cell, direction)
            .filter(|&steps| steps != extra && self.length_with(cell, direction, &[extra, steps]) == 5)
            .collect()
    }

    fn empty_steps(self, cell: Cell, direction: (i32, i32)) -> impl Iterator<Item = i32> {
        (-4..=4).filter(move |&steps| steps != 0 && self.at(cell, direction, steps) == Content::Empty)
    }

    /// The length of black's row through `cell`, with stones there and at each of the `extra` steps.
    fn length_with(self, cell: Cell, direction: (i32, i32), extra: &[i32]) -> i32 {
        let black = Content::Stone(Colour::Black);
        let (back, forth) = run(|steps| extra.contains(&steps) || self.at(cell, direction, steps) == black);
        forth - back + 1
    }

    fn at(self, cell: Cell, direction: (i32, i32), steps: i32) -> Content {
        match self.position.size().step(cell, direction, steps) {
            Some(cell) if self.added.contains(&cell) => Content::Stone(Colour::Black),
            Some(cell) => self.position.at(cell),
            None => Content::Dead,
        }
    }
}

fn is_open_four(completions: &[i32]) -> bool {
    matches!(completions, [first, second] if second - first == 5)
}

#[cfg(test)]
mod tests {
    use crate::game::{
        Colour::Black,
        Colour::White,
        Error, Outcome, Rule,
        samples::{self, drawn},
    };

    #[test]
    fn each_rule_has_its_own_five() {
        // Freestyle, standard, renju, caro 8, caro 9.
        for (row, wins) in [
            (". X X * X X .", [true, true, true, true, true]),
            (". X X * X . X", [false, false, false, false, false]),
            ("X X X * X X .", [true, false, false, true, false]),
            ("O X X * X X O", [true, true, true, false, false]),
            ("O X X * X X X O", [true, false, false, true, false]),
            ("O X X * X X . O", [true, true, true, true, true]),
            ("X X * X X O", [true, true, true, true, true]),
            ("# X X * X X O", [true, true, true, true, true]),
        ] {
            let found = Rule::ALL.map(|rule| {
                let (position, marks) = drawn(rule, row);
                position.makes_five(marks[0], Black)
            });
            assert_eq!(found, wins, "{row}");
        }
    }

    #[test]
    fn the_outcome_and_the_legal_moves_agree_with_playing() {
        let mut endings = 0;
        for position in samples::many(5, 120, 9).filter(|position| position.outcome().is_none()) {
            let legal = position.legal_moves();
            for cell in position.size().cells() {
                assert_eq!(
                    position.clone().play_checked(cell).is_ok(),
                    legal.contains(&cell),
                    "{cell} in {position:?}"
                );
            }
            for cell in position.empty_cells() {
                let (mut after, outcome) = samples::after(&position, cell);
                assert_eq!(after.outcome(), outcome, "{cell} in {position:?}");
                let row = after.winning_row(cell).unwrap_or_default();
                assert_eq!(row.len() >= 5 && row.contains(&cell), matches!(outcome, Some(Outcome::Five(_))));
                assert_eq!(after.play_checked(cell) == Err(Error::GameOver), outcome.is_some());
                endings += usize::from(outcome.is_some());
            }
        }
        assert!(endings > 20);
    }

    #[test]
    fn white_wins_renju_with_an_overline() {
        let (position, marks) = drawn(Rule::Renju, "O O O * O O");
        assert!(position.makes_five(marks[0], White) && position.is_legal(marks[0], White));
    }

    #[test]
    fn fouls() {
        for (why, foul, picture) in [
            ("overline", true, "X X X * X X"),
            ("two fours in a line", true, "X . X * X . X"),
            ("two fours in a line", true, "X X . * X . X X"),
            ("two fours in a line", true, "X X X . * . X X X"),
            ("one open four", false, ". X X * X ."),
            ("two threes", true, ". / . / . . * X X / . . X / . . X"),
            ("one three is closed", false, ". / . / . . * X X O / . . X / . . X"),
            ("four and three", false, ". / . / . . * X X X / . . X / . . X"),
            ("five beats overline", false, "* X X X X / X / X / X / X / X"),
            ("a three that ends in overlines", false, ". / . / X . . * X X . . X / . . . X / . . . X"),
            (
                "a three whose only extension is an overline",
                false,
                ". . . X / . . . X / . . . X / . . * . X X / . . X X / . . X X",
            ),
        ] {
            let (position, marks) = drawn(Rule::Renju, picture);
            assert_eq!(position.is_foul(marks[0], Black), foul, "{why}: {picture}");
            assert!(!position.is_foul(marks[0], White));
        }
    }
}
