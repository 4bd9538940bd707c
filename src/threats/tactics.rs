//! Wins that need no search, and the only moves that can meet a threat.
//!
//! All of this is exact. A move left out of a list loses by force, so a list may hold too much
//! but never too little.

use super::{Board, CENTRE_SHIFT, Point, PointSet, Shape, Threats, stone_code};
use crate::game::Colour;

/// A move that makes five within `plies` plies, its own included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Win {
    pub first: Point,
    pub plies: i32,
}

/// The moves worth trying under a threat. Fouls are not yet taken out.
pub struct Defences {
    pub moves: PointSet,
    /// After any other move, the enemy makes five within this many plies, counting that move.
    pub plies: i32,
}

impl Board {
    /// A five, an open four or a sound four-three for the side to move.
    #[inline]
    pub fn win_by_fours(&mut self) -> Option<Win> {
        let us = self.to_move();
        if self.has(us, Threats::FIVE) {
            return self.forcing(us, Threats::FIVE).next().map(|first| Win { first, plies: 1 });
        }
        if self.faces_five() || !(self.has(us, Threats::OPEN_FOUR) || self.has(us, Threats::FOUR_THREE)) {
            return None;
        }
        self.win_by_a_four()
    }

    /// [`Board::win_by_fours`], or two threes against an enemy who has no four to answer with.
    #[inline]
    pub fn static_win(&mut self) -> Option<Win> {
        let us = self.to_move();
        self.win_by_fours().or_else(|| {
            if !self.has(us, Threats::DOUBLE_THREE) || self.has(!us, Threats::FOUR) || self.faces_five() {
                return None;
            }
            let first = self.empty().iter().find(|&point| self.threats(us, point).any(Threats::DOUBLE_THREE))?;
            Some(Win { first, plies: 5 })
        })
    }

    /// A forced block that is itself a four which cannot be stopped.
    pub fn win_by_a_block(&mut self) -> Option<Win> {
        let mut blocks = self.blocks();
        let wins = |&block: &Point| {
            if !self.faces_five() || !self.is_legal(block) {
                return false;
            }
            self.play(block);
            let is_unstoppable = self.faces_five() && !self.blocks().any(|answer| self.is_legal(answer));
            let wins = is_unstoppable && !self.has(self.to_move(), Threats::FIVE);
            self.undo();
            wins
        };
        blocks.find(wins).map(|first| Win { first, plies: 3 })
    }

    /// Whether the enemy threatens to make five with its next move.
    #[inline]
    pub fn faces_five(&self) -> bool {
        self.has(!self.to_move(), Threats::FIVE)
    }

    /// Whether the enemy has an open four or a four-three to make.
    #[inline]
    pub fn is_threatened(&self) -> bool {
        self.has(!self.to_move(), Threats::OPEN_FOUR) || self.has(!self.to_move(), Threats::FOUR_THREE)
    }

    /// The cells that may stop the enemy's five: one at most, except in caro, where closing an end does too.
    #[inline]
    pub fn blocks(&self) -> impl Iterator<Item = Point> + use<> {
        let them = !self.to_move();
        let mut blocks = [Point::NONE; 3];
        if self.rule().is_caro() {
            let mut common = *self.empty();
            for five in self.forcing(them, Threats::FIVE) {
                for direction in (0..4).filter(|&direction| self.shape(them, five, direction) == Shape::Five) {
                    common &= &self.spoilers(them, five, direction).chain([five]).collect();
                }
            }
            blocks.iter_mut().zip(common.iter()).for_each(|(slot, block)| *slot = block);
        } else if self.count(them, Threats::FIVE) == 1 {
            blocks[0] = self.forcing(them, Threats::FIVE).next().unwrap_or(Point::NONE);
        }
        blocks.into_iter().take_while(|&block| block != Point::NONE)
    }

    /// The replies to a five, open four or four-three that the enemy threatens, if it does.
    /// The side to move must have no five of its own to make.
    pub fn defences(&mut self) -> Option<Defences> {
        let us = self.to_move();
        if self.faces_five() {
            return Some(Defences { moves: self.blocks().collect(), plies: 2 });
        }
        let mut defences = self.against_open_fours(!us).or_else(|| self.against_four_threes(!us))?;
        defences.moves |= self.all_forcing(us);
        Some(defences)
    }

    /// Whether the mover's four on `point` also builds on a line through a cell where it can make another four.
    /// Neither of two such fours need look like more than a plain one.
    pub fn links_fours(&self, point: Point) -> bool {
        let us = self.to_move();
        self.all_forcing(us).iter().filter_map(|other| point.way_to(other)).any(|(direction, steps)| {
            let line = self.lines_around(point)[direction] | stone_code(us) << CENTRE_SHIFT;
            self.shape(us, point, direction) < Shape::Four
                && self.table(us).shape(line.rotate_right((2 * steps) as u32)) != Shape::Nothing
        })
    }

    /// The class of the mover's fours that may lead to more. One that builds nothing can still win if its block is a foul.
    #[inline]
    pub(crate) fn promising_fours(&self) -> Threats {
        if self.has(!self.to_move(), Threats::SUSPECT) { Threats::FOUR } else { Threats::BUILDING_FOUR }
    }

    /// The empty cells near `point`, on the lines where the mover would make a three or better there.
    pub(crate) fn footing(&self, point: Point) -> impl Iterator<Item = Point> + '_ {
        let us = self.to_move();
        let directions = (0..4).filter(move |&direction| self.shape(us, point, direction) >= Shape::Three);
        directions.flat_map(move |direction| self.open_cells(us, point, direction))
    }

    fn win_by_a_four(&mut self) -> Option<Win> {
        let us = self.to_move();
        let mut win = None;
        for first in { *self.all_forcing(us) }.iter() {
            let threats = self.threats(us, first);
            if threats.any(Threats::OPEN_FOUR) {
                if self.is_legal(first) {
                    return Some(Win { first, plies: 3 });
                }
            } else if win.is_none() && threats.any(Threats::FOUR_THREE) && self.four_three_wins(us, first) {
                win = Some(Win { first, plies: 5 });
            }
        }
        win
    }

    /// A four-three wins unless the block is a four itself, or a foul could get in black's way.
    fn four_three_wins(&mut self, attacker: Colour, point: Point) -> bool {
        let Some(four) = self.directions(attacker, point, Shape::Four).next() else { return false };
        let answers = |block| self.threats(!attacker, block).any(Threats::FOUR | Threats::FIVE);
        if self.spoilers(attacker, point, four).any(answers) {
            return false;
        }
        !self.rule().has_fouls(attacker) || self.three_is_clear_of_fouls(point)
    }

    /// White's stones never make a suspect, so a win that avoids suspects survives any of them.
    fn three_is_clear_of_fouls(&mut self, point: Point) -> bool {
        let black = Colour::Black;
        if self.threats(black, point).any(Threats::SUSPECT) {
            return false;
        }
        let Some(three) = self.directions(black, point, Shape::Three).next() else { return false };
        let mut extensions = self.promoters(black, point, three);
        self.place(point, black);
        let clear = extensions.any(|next| {
            self.shape(black, next, three) == Shape::OpenFour && !self.threats(black, next).any(Threats::SUSPECT)
        });
        self.lift();
        clear
    }

    /// A defence must spoil every cell that makes an open four.
    fn against_open_fours(&self, attacker: Colour) -> Option<Defences> {
        if !self.has(attacker, Threats::OPEN_FOUR) {
            return None;
        }
        let mut common: Option<PointSet> = None;
        for point in self.forcing(attacker, Threats::OPEN_FOUR) {
            // A suspect may turn into a foul from afar, so it restricts nothing.
            if self.threats(attacker, point).any(Threats::SUSPECT) {
                continue;
            }
            let mut moves = PointSet::from_iter([point]);
            for direction in (0..4).filter(|&direction| self.shape(attacker, point, direction) >= Shape::Four) {
                moves.extend(self.spoilers(attacker, point, direction));
            }
            *common.get_or_insert(moves) &= &moves;
        }
        common.map(|moves| Defences { moves, plies: 4 })
    }

    fn against_four_threes(&mut self, attacker: Colour) -> Option<Defences> {
        if !self.has(attacker, Threats::FOUR_THREE) {
            return None;
        }
        let mut common: Option<PointSet> = None;
        for point in { *self.all_forcing(attacker) }.iter() {
            if self.threats(attacker, point).any(Threats::FOUR_THREE) && self.four_three_wins(attacker, point) {
                let moves = self.against_four_three(attacker, point);
                *common.get_or_insert(moves) &= &moves;
            }
        }
        common.map(|moves| Defences { moves, plies: 6 })
    }

    /// Take the cell, spoil its four or its three, or prepare a four at the block.
    fn against_four_three(&self, attacker: Colour, point: Point) -> PointSet {
        let mut moves = PointSet::from_iter([point]);
        for three in self.directions(attacker, point, Shape::Three) {
            if self.rule().has_fouls(attacker) {
                // Taking away one way to the open four may leave only a foul.
                moves.extend(self.open_cells(attacker, point, three));
            } else {
                moves.extend(self.spoilers(attacker, point, three));
            }
        }
        for four in self.directions(attacker, point, Shape::Four) {
            if self.rule().is_caro() {
                // Closing one end makes the other end a second block.
                moves.extend(self.open_cells(attacker, point, four));
            }
            for block in self.spoilers(attacker, point, four) {
                moves.insert(block);
                for direction in 0..4 {
                    moves.extend(self.promoters(!attacker, block, direction));
                }
            }
        }
        moves
    }

    fn directions(&self, colour: Colour, point: Point, shape: Shape) -> impl Iterator<Item = usize> + '_ {
        (0..4).filter(move |&direction| self.shape(colour, point, direction) == shape)
    }

    fn spoilers(&self, colour: Colour, point: Point, direction: usize) -> impl Iterator<Item = Point> + use<> {
        let steps = self.table(colour).facts(self.lines_around(point)[direction]).spoilers;
        steps.iter().map(move |steps| point.step(direction, steps))
    }

    fn promoters(&self, colour: Colour, point: Point, direction: usize) -> impl Iterator<Item = Point> + use<> {
        let steps = self.table(colour).facts(self.lines_around(point)[direction]).promoters;
        steps.iter().map(move |steps| point.step(direction, steps))
    }

    fn open_cells(&self, colour: Colour, point: Point, direction: usize) -> impl Iterator<Item = Point> + use<> {
        let steps = self.table(colour).open_steps(self.lines_around(point)[direction]);
        steps.iter().map(move |steps| point.step(direction, steps))
    }
}
