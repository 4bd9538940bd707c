//! Relevance zones: what a won line needs of the position.

use super::spans::{EMPTY, FULL, LOSER, SpanBoard, WINNER};
use crate::game::{Cell, Colour, Content, DIRECTIONS};

/// A set of positions, given as the states that each cell and each span must not have.
///
/// The cells say what the winner's moves need. The spans bound the loser's stones, so that no distant stone gives it a
/// five, or a four that the line has not met. A span that forbids one count forbids all higher ones.
///
/// Each function takes the board that was really checked, and gives a zone that contains it.
#[derive(Clone)]
pub struct Zone(Box<[u8]>);

impl Zone {
    pub fn contains(&self, board: &SpanBoard) -> bool {
        // Without a branch for each byte, the compiler uses vectors.
        let is_clear = |(forbidden, states): (&[u8], &[u8])| {
            forbidden.iter().zip(states).fold(0, |clashes, (forbidden, state)| clashes | forbidden & state) == 0
        };
        self.0.chunks(128).zip(board.states().chunks(128)).all(is_clear)
    }

    pub fn bytes(&self) -> usize {
        self.0.len()
    }

    pub fn needs_winners_stone(&self, board: &SpanBoard, cell: Cell) -> bool {
        !self.0[board.slot(cell)] & (EMPTY | LOSER) == 0
    }

    /// Every position.
    pub fn all(board: &SpanBoard) -> Self {
        Self(vec![0; board.states().len()].into())
    }

    /// This position and no other.
    pub fn only(board: &SpanBoard) -> Self {
        let mut zone = Self::all(board);
        board.position().size().cells().for_each(|cell| zone.keep(board, cell));
        zone
    }

    /// Where the winner, to move, makes five on `cell`.
    pub fn of_five(board: &SpanBoard, cell: Cell) -> Self {
        let (position, winner) = (board.position(), board.winner());
        let mut zone = Self::all(board);
        let (direction, row) = (DIRECTIONS.into_iter().map(|way| (way, position.row(cell, winner, way))))
            .find(|(_, row)| position.row_wins(row, winner))
            .expect("the cell makes five");
        let is_spoilt_by_more = !position.rule().row_wins(winner, row.length + 1, true);
        let is_spoilt_by_closing = !position.rule().row_wins(winner, row.length, true);
        zone.keep(board, cell);
        for sign in [-1, 1] {
            for next in (1..).map_while(|steps| position.size().step(cell, direction, sign * steps)) {
                if position.at(next) != Content::Stone(winner) {
                    zone.forbid(board, next, if is_spoilt_by_more { WINNER } else { 0 });
                    zone.forbid(board, next, if is_spoilt_by_closing { LOSER } else { 0 });
                    break;
                }
                zone.keep(board, next);
            }
        }
        zone.forbid_losers_five(board);
        zone
    }

    /// Where the winner may play `cell`, and that leads into this zone.
    pub fn before_attack(mut self, board: &SpanBoard, cell: Cell) -> Self {
        self.0[board.slot(cell)] = !EMPTY;
        board.spans_through(cell).iter().for_each(|&span| self.0[span] = 0);
        if board.position().rule().has_fouls(board.winner()) {
            self.keep_legal(board, cell);
        }
        self.forbid_losers_five(board);
        self
    }

    /// Where a pass and every reply lead into this zone, but for the relevant replies, which are returned too.
    pub fn before_distant_replies(&self, board: &SpanBoard) -> (Self, Vec<Cell>) {
        let (area, mut zone) = (board.position().size().area(), self.clone());
        let mut is_relevant: Vec<u8> = self.0[..area].iter().map(|forbidden| forbidden & LOSER).collect();
        // A span must have room for one more stone. If it has none here, each of its cells is relevant instead.
        zone.0[area..].iter_mut().for_each(|forbidden| *forbidden |= *forbidden >> 1);
        let clashes: Vec<u8> = zone.0.iter().zip(board.states()).map(|(forbidden, state)| forbidden & state).collect();
        for span in nonzero(&clashes[area..]).map(|index| area + index) {
            zone.0[span] = self.0[span];
            board.span(span).0.into_iter().for_each(|cell| is_relevant[board.slot(cell)] = 1);
        }
        let mut relevant = Vec::new();
        for cell in nonzero(&is_relevant).map(|slot| board.span(slot).0[0]) {
            match board.position().at(cell) {
                Content::Empty => relevant.push(cell),
                _ => zone.keep_filled(board, cell),
            }
        }
        (zone, relevant)
    }

    /// Narrows this to where `reply`, if its cell is empty, leads into `after`.
    pub fn cover_reply(&mut self, board: &SpanBoard, reply: Cell, after: &Self) {
        let own = self.0[board.slot(reply)];
        self.0.iter_mut().zip(&after.0).for_each(|(forbidden, more)| *forbidden |= more);
        self.0[board.slot(reply)] = own;
        board.spans_through(reply).iter().for_each(|&span| self.0[span] |= after.0[span] >> 1);
    }

    /// Narrows this to where the loser cannot play `cell`, as it is filled.
    pub fn keep_filled(&mut self, board: &SpanBoard, cell: Cell) {
        self.forbid(board, cell, EMPTY);
    }

    /// Narrows this to where the referee reads the same of `cell`, and so gives the same verdict on a foul.
    pub fn keep_foul(&mut self, board: &SpanBoard, cell: Cell) {
        for tried in board.position().tried_for_foul(cell) {
            self.keep(board, tried);
            let cells = DIRECTIONS.into_iter().flat_map(|direction| blacks_line(board, tried, direction));
            cells.for_each(|cell| self.keep(board, cell));
        }
    }

    /// Narrows this to where black, the winner, may still play `cell`.
    fn keep_legal(&mut self, board: &SpanBoard, cell: Cell) {
        let position = board.position();
        if position.tried_for_foul(cell).len() > 1 {
            return self.keep_foul(board, cell);
        }
        // The verdict needed no recursion, and more white stones can only take threes and fours away.
        for direction in DIRECTIONS {
            let near = (-4..=4).filter_map(|steps| position.size().step(cell, direction, steps));
            if near.clone().filter(|&near| position.at(near) == Content::Stone(Colour::Black)).count() < 2 {
                // That is too few for a three, whatever white has here.
                near.for_each(|near| self.forbid(board, near, WINNER));
            } else {
                for near in blacks_line(board, cell, direction) {
                    self.forbid(board, near, if position.at(near) == Content::Empty { WINNER } else { !0 });
                }
            }
        }
    }

    /// The loser must fill no span. One that it has filled without winning must stay as it is, with both its ends.
    fn forbid_losers_five(&mut self, board: &SpanBoard) {
        let size = board.position().size();
        self.0[size.area()..].iter_mut().for_each(|forbidden| *forbidden |= FULL);
        if board.states().contains(&FULL) {
            for span in (size.area()..self.0.len()).filter(|&span| board.states()[span] == FULL) {
                let ([first, ..], direction) = board.span(span);
                self.0[span] = 0;
                (-1..=5).filter_map(|steps| size.step(first, direction, steps)).for_each(|cell| self.keep(board, cell));
            }
        }
    }

    fn keep(&mut self, board: &SpanBoard, cell: Cell) {
        self.forbid(board, cell, !0);
    }

    /// Forbids those of `states` that the cell does not have now.
    fn forbid(&mut self, board: &SpanBoard, cell: Cell, states: u8) {
        let slot = board.slot(cell);
        self.0[slot] |= states & !board.states()[slot];
    }
}

/// The indexes of the bytes that are not 0. They are few, so it skips 16 bytes at a time.
fn nonzero(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let is_blank = |&start: &usize| bytes[start..].first_chunk() == Some(&[0; 16]);
    let starts = (0..bytes.len()).step_by(16).filter(move |start| !is_blank(start));
    starts.flat_map(|start| start..bytes.len().min(start + 16)).filter(|&index| bytes[index] != 0)
}

/// The cells that decide what black makes on one line through `cell`: five each way, or up to the first obstacle.
fn blacks_line(board: &SpanBoard, cell: Cell, direction: (i32, i32)) -> impl Iterator<Item = Cell> {
    let position = board.position();
    [-1, 1].into_iter().flat_map(move |sign| {
        let cells = (1..=5).map_while(move |steps| position.size().step(cell, direction, sign * steps));
        let is_free = |&cell: &Cell| matches!(position.at(cell), Content::Empty | Content::Stone(Colour::Black));
        cells.clone().take(cells.take_while(is_free).count() + 1)
    })
}
