use super::{Cell, Colour, Error, Rule, Size, parse_pos};

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Nothing.
    Empty,
    /// A stone.
    Stone(Colour),
    /// A cell that a continuous game has used up. It breaks lines as the edge does.
    Dead,
}

impl Content {
    /// The colour of the stone, if it is one.
    pub const fn stone(self) -> Option<Colour> {
        match self {
            Self::Stone(colour) => Some(colour),
            Self::Empty | Self::Dead => None,
        }
    }
}

/// A board, its rule and the side to move.
///
/// ```
/// use guzhi::game::{Cell, Colour, Outcome, Position, Rule, Size};
/// let mut position = Position::from_pos(Size::square(15)?, Rule::Standard, "a1a2b1b2c1c2d1d2")?;
/// assert_eq!(position.play(Cell::new(4, 0))?, Some(Outcome::Five(Colour::Black)));
/// # Ok::<(), guzhi::game::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    size: Size,
    rule: Rule,
    to_move: Colour,
    contents: Vec<Content>,
    filled: Vec<Cell>,
}

impl Position {
    /// An empty board with black to move.
    pub fn new(size: Size, rule: Rule) -> Self {
        let contents = vec![Content::Empty; size.area()];
        Self { size, rule, to_move: Colour::Black, contents, filled: Vec::new() }
    }

    /// The position after `moves`, black first.
    pub fn from_moves(size: Size, rule: Rule, moves: &[Cell]) -> Result<Self, Error> {
        let mut position = Self::new(size, rule);
        for &cell in moves {
            position.put(cell, Content::Stone(position.to_move))?;
            position.to_move = !position.to_move;
        }
        Ok(position)
    }

    /// Whether its stones, played in turn from the empty board, give this position and its side to move.
    pub fn is_played_in_turn(&self) -> bool {
        Self::from_moves(self.size(), self.rule(), self.filled()).as_ref() == Ok(self)
    }

    /// The position after moves in pos notation, black first.
    pub fn from_pos(size: Size, rule: Rule, moves: &str) -> Result<Self, Error> {
        Self::from_moves(size, rule, &parse_pos(moves)?)
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The rule in play.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Changes the rule and keeps the stones.
    pub fn set_rule(&mut self, rule: Rule) {
        self.rule = rule;
    }

    /// The side to move.
    pub fn to_move(&self) -> Colour {
        self.to_move
    }

    /// Gives the move to `colour`.
    pub fn set_to_move(&mut self, colour: Colour) {
        self.to_move = colour;
    }

    /// Gives the move to the other side.
    pub fn pass(&mut self) {
        self.to_move = !self.to_move;
    }

    /// What `cell` holds. A cell off the board counts as dead.
    pub fn at(&self, cell: Cell) -> Content {
        self.index(cell).map_or(Content::Dead, |index| self.contents[index])
    }

    /// The cells that are not empty, oldest first.
    pub fn filled(&self) -> &[Cell] {
        &self.filled
    }

    /// The empty cells, column by column.
    pub fn empty_cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.size.cells().filter(|&cell| self.at(cell) == Content::Empty)
    }

    /// Whether no cell is empty.
    pub fn is_full(&self) -> bool {
        self.filled.len() == self.size.area()
    }

    /// Fills an empty cell without changing the side to move, to compose a position.
    pub fn put(&mut self, cell: Cell, content: Content) -> Result<(), Error> {
        let index = self.index(cell)?;
        if self.contents[index] != Content::Empty {
            return Err(Error::Occupied(cell));
        }
        if content != Content::Empty {
            self.contents[index] = content;
            self.filled.push(cell);
        }
        Ok(())
    }

    /// Empties any filled cell. The owner of a stone there is then to move.
    pub fn take_back(&mut self, cell: Cell) -> Result<(), Error> {
        let index = self.index(cell)?;
        match std::mem::replace(&mut self.contents[index], Content::Empty) {
            Content::Empty => return Err(Error::Vacant(cell)),
            Content::Stone(colour) => self.to_move = colour,
            Content::Dead => {}
        }
        self.filled.retain(|&other| other != cell);
        Ok(())
    }

    fn index(&self, cell: Cell) -> Result<usize, Error> {
        self.size.cell(cell.x.into(), cell.y.into())?;
        Ok(usize::from(cell.y) * usize::from(self.size.width()) + usize::from(cell.x))
    }
}
