//! `guzhi.Board`, and its symmetries.

use guzhi::{
    game::{self, Cell, Colour, Content, Foul, Outcome, Position, Size},
    moves,
};
use pyo3::{
    exceptions::{PyIndexError, PyValueError},
    prelude::*,
    types::{PyDict, PyList, PyType},
};

use crate::{
    arguments::{self, named},
    errors::{IllegalMoveError, game_over, raise},
    legal_moves::LegalMoves,
    objects::{self, Move, Object},
    pictures,
};

const USUAL_SIDE: i64 = 15;
const CONTENTS: [Content; 3] = [Content::Stone(Colour::Black), Content::Stone(Colour::White), Content::Dead];

/// What a pickle holds: the rule, the size, the side to move, whether a foul ended the game, and for each filled cell
/// its column, its row and its place in [`CONTENTS`].
type State = (String, String, String, bool, Vec<u8>);

#[doc = doc!(Board)]
#[pyclass(module = "guzhi")]
#[derive(Clone)]
pub struct Board {
    pub position: Position,
    pub outcome: Option<Outcome>,
}

impl Board {
    /// `known` is how the game has ended, if that is known: the stones alone do not tell whether the last was a foul.
    pub fn of(position: Position, known: Option<Outcome>) -> Self {
        let outcome = known.or_else(|| position.five_on_board().map(Outcome::Five)).or_else(|| stalemate(&position));
        Self { position, outcome }
    }

    /// The position, if there is a move to find in it.
    pub fn unfinished(&self) -> PyResult<&Position> {
        if self.outcome.is_none() { Ok(&self.position) } else { Err(game_over()) }
    }

    /// The cell of a move that `push` would take.
    pub fn legal_cell(&self, played: &Object) -> PyResult<Cell> {
        let cell = arguments::cell(played, self.position.size())?;
        match self.unfinished()?.foul(cell, self.position.to_move()) {
            Some(foul) => Err(raise::<IllegalMoveError>(format_args!("{} is a foul: {}", cell.pos(), name(foul)))),
            None if self.position.at(cell) != Content::Empty => Err(occupied(cell)),
            None => Ok(cell),
        }
    }

    fn empty(rule: &str, size: Option<&Object>) -> PyResult<Position> {
        let size = size.map_or(Size::square(USUAL_SIDE).map_err(raise::<PyValueError>), arguments::size)?;
        Ok(Position::new(size, named(rule)?))
    }

    fn play(&mut self, cell: Cell) -> PyResult<()> {
        self.outcome = self.position.play(cell).map_err(|_| occupied(cell))?.or_else(|| stalemate(&self.position));
        Ok(())
    }

    fn legal(&self) -> moves::LegalMoves {
        if self.outcome.is_none() { moves::LegalMoves::of(&self.position) } else { Default::default() }
    }

    fn stones(&self) -> impl DoubleEndedIterator<Item = Cell> {
        self.position.filled().iter().copied().filter(|&cell| self.position.at(cell).stone().is_some())
    }

    fn black_fouls(&self) -> impl Iterator<Item = (Cell, Foul)> {
        let cells = self.position.empty_cells().filter(|_| self.outcome.is_none());
        cells.filter_map(|cell| Some((cell, self.position.foul(cell, Colour::Black)?)))
    }

    fn drawn_by(&self, draw: fn(&Position, &[Cell]) -> String) -> String {
        draw(&self.position, &Vec::from_iter(self.black_fouls().map(|(cell, _)| cell)))
    }
}

/// How the game ends if the side to move has no move. Black loses if it has only fouls left, as it does in the search.
fn stalemate(position: &Position) -> Option<Outcome> {
    let can_move = position.empty_cells().any(|cell| position.is_legal(cell, position.to_move()));
    (!can_move).then(|| if position.is_full() { Outcome::Full } else { Outcome::Foul })
}

fn occupied(cell: Cell) -> PyErr {
    raise::<IllegalMoveError>(format_args!("{} is occupied", cell.pos()))
}

fn name(foul: Foul) -> &'static str {
    match foul {
        Foul::Overline => "overline",
        Foul::DoubleFour => "double four",
        Foul::DoubleThree => "double three",
    }
}

#[pymethods]
impl Board {
    #[new]
    #[pyo3(signature = (moves = None, *, rule = "freestyle", size = None))]
    #[pyo3(text_signature = "(moves=None, *, rule='freestyle', size=15)")]
    fn new(moves: Option<&Object>, rule: &str, size: Option<&Object>) -> PyResult<Self> {
        let mut board = Self { position: Self::empty(rule, size)?, outcome: None };
        for (cell, number) in arguments::cells(moves, board.position.size())?.into_iter().zip(0..) {
            // Black may play the foul that it cannot avoid.
            if board.outcome.is_some() && board.position.outcome().is_some() {
                return Err(raise::<IllegalMoveError>(format_args!("the game ends at move {number}, yet more follow")));
            }
            board.play(cell)?;
        }
        Ok(board)
    }

    #[doc = doc!(Board.from_stones)]
    #[staticmethod]
    #[pyo3(signature = (black, white, turn, *, rule = "freestyle", size = None))]
    #[pyo3(text_signature = "(black, white, turn, *, rule='freestyle', size=15)")]
    fn from_stones(black: &Object, white: &Object, turn: &str, rule: &str, size: Option<&Object>) -> PyResult<Self> {
        let mut position = Self::empty(rule, size)?;
        position.set_to_move(named(turn)?);
        for (stones, colour) in [black, white].into_iter().zip(Colour::BOTH) {
            for cell in arguments::cells(Some(stones), position.size())? {
                position.put(cell, Content::Stone(colour)).map_err(|_| occupied(cell))?;
            }
        }
        Ok(Self::of(position, None))
    }

    #[doc = doc!(Board.rule)]
    #[getter]
    fn rule(&self) -> String {
        self.position.rule().to_string()
    }

    #[doc = doc!(Board.size)]
    #[getter]
    fn size(&self) -> (u8, u8) {
        (self.position.size().width(), self.position.size().height())
    }

    #[doc = doc!(Board.turn)]
    #[getter]
    fn turn(&self) -> String {
        self.position.to_move().to_string()
    }

    #[setter]
    fn set_turn(&mut self, colour: &str) -> PyResult<()> {
        let mut position = self.position.clone();
        position.set_to_move(named(colour)?);
        // Having only fouls left is the one end that depends on the turn.
        *self = Self::of(position, self.outcome.filter(|_| stalemate(&self.position) != Some(Outcome::Foul)));
        Ok(())
    }

    #[doc = doc!(Board.move_stack)]
    #[getter]
    fn move_stack<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        objects::moves(py, &Vec::from_iter(self.stones()))
    }

    #[doc = doc!(Board.legal_moves)]
    #[getter]
    fn legal_moves(&self) -> LegalMoves {
        LegalMoves::new(self.legal(), self.position.size())
    }

    #[doc = doc!(Board.push)]
    #[pyo3(signature = (r#move, /))]
    fn push(&mut self, r#move: &Object) -> PyResult<()> {
        self.play(self.legal_cell(r#move)?)
    }

    #[doc = doc!(Board.pop)]
    fn pop(&mut self) -> PyResult<Move> {
        let cell = self.stones().next_back().ok_or_else(|| PyIndexError::new_err("there is no move to take back"))?;
        let mut position = self.position.clone();
        position.take_back(cell).map_err(raise::<PyValueError>)?;
        *self = Self::of(position, None);
        Ok(Move(cell))
    }

    #[doc = doc!(Board.stone_at)]
    #[pyo3(signature = (cell, /))]
    fn stone_at(&self, cell: &Object) -> PyResult<Option<String>> {
        Ok(self.position.at(arguments::cell(cell, self.position.size())?).stone().map(|colour| colour.to_string()))
    }

    #[doc = doc!(Board.fouls)]
    fn fouls<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let fouls = PyDict::new(py);
        self.black_fouls().try_for_each(|(cell, foul)| fouls.set_item(Move(cell), name(foul)))?;
        Ok(fouls)
    }

    #[doc = doc!(Board.is_game_over)]
    fn is_game_over(&self) -> bool {
        self.outcome.is_some()
    }

    #[doc = doc!(Board.outcome)]
    fn outcome<'py>(&self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        self.outcome.map(|outcome| objects::outcome(py, outcome)).transpose()
    }

    #[doc = doc!(Board.parse_move)]
    #[pyo3(signature = (r#move, /))]
    fn parse_move(&self, r#move: &Object) -> PyResult<Move> {
        arguments::cell(r#move, self.position.size()).map(Move)
    }

    #[doc = doc!(Board.move_index)]
    #[pyo3(signature = (r#move, /))]
    fn move_index(&self, r#move: &Object) -> PyResult<usize> {
        Ok(arguments::index(arguments::cell(r#move, self.position.size())?, self.position.size()))
    }

    #[doc = doc!(Board.planes)]
    #[pyo3(signature = (colour = None))]
    fn planes<'py>(&self, py: Python<'py>, colour: Option<&str>) -> PyResult<Object<'py>> {
        let (own, size) = (colour.map_or(Ok(self.position.to_move()), named)?, self.position.size());
        let mut planes = vec![0f32; 3 * size.area()];
        for cell in self.stones() {
            let plane = usize::from(self.position.at(cell) != Content::Stone(own));
            planes[plane * size.area() + arguments::index(cell, size)] = 1.0;
        }
        planes[2 * size.area()..].fill((own == Colour::Black).into());
        objects::array(py, &planes, &[&[3][..], &objects::shape(size)].concat())
    }

    #[doc = doc!(Board.legal_mask)]
    fn legal_mask<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let size = self.position.size();
        let mut mask = vec![false; size.area()];
        self.legal().iter().for_each(|cell| mask[arguments::index(cell, size)] = true);
        objects::array(py, &mask, &objects::shape(size))
    }

    #[doc = doc!(Board.symmetries)]
    fn symmetries(&self) -> Vec<Symmetry> {
        let size = self.position.size();
        game::Symmetry::of_board(size).map(|symmetry| Symmetry { symmetry, size }).collect()
    }

    #[doc = doc!(Board.key)]
    fn key(&self) -> u64 {
        self.position.key()
    }

    #[doc = doc!(Board.canonical_key)]
    fn canonical_key(&self) -> u64 {
        self.position.canonical_key()
    }

    #[doc = doc!(Board.svg)]
    fn svg(&self) -> String {
        self.drawn_by(pictures::svg)
    }

    #[doc = doc!(Board.copy)]
    fn copy(&self) -> Self {
        self.clone()
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }

    fn __str__(&self) -> String {
        self.drawn_by(pictures::text)
    }

    fn __repr__(&self) -> String {
        let names = |colour: Option<Colour>| {
            let stones = self.stones().filter(|&cell| colour.is_none() || self.position.at(cell).stone() == colour);
            stones.map(Cell::pos).collect::<Vec<_>>().join(" ")
        };
        let (width, height) = self.size();
        let size = if width == height { width.to_string() } else { format!("({width}, {height})") };
        let game = format!("rule='{}', size={size}", self.rule());
        if self.position.is_played_in_turn() {
            return format!("Board('{}', {game})", names(None));
        }
        let [black, white] = Colour::BOTH.map(Some).map(names);
        format!("Board.from_stones('{black}', '{white}', '{}', {game})", self.turn())
    }

    fn __eq__(&self, other: PyRef<Self>) -> bool {
        let [one, other] = [&self.position, &other.position];
        (one.size(), one.rule(), one.to_move()) == (other.size(), other.rule(), other.to_move())
            && one.size().cells().all(|cell| one.at(cell) == other.at(cell))
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Object) -> Self {
        self.clone()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, (State,))> {
        let position = &self.position;
        let code = |cell| CONTENTS.iter().take_while(|&&content| content != position.at(cell)).count() as u8;
        let cells = position.filled().iter().flat_map(|&cell| [cell.x, cell.y, code(cell)]).collect();
        let state = (self.rule(), position.size().to_string(), self.turn(), self.outcome == Some(Outcome::Foul), cells);
        Ok((py.get_type::<Self>().getattr("_restore")?, (state,)))
    }

    #[classmethod]
    fn _restore(_class: &Bound<PyType>, state: State) -> PyResult<Self> {
        let (rule, size, turn, is_foul, cells) = state;
        let mut position = Position::new(named(&size)?, named(&rule)?);
        position.set_to_move(named(&turn)?);
        for &[x, y, code] in cells.as_chunks().0 {
            let content =
                CONTENTS.get(usize::from(code)).ok_or_else(|| raise::<PyValueError>("the pickle is damaged"))?;
            position.put(Cell::new(x, y), *content).map_err(raise::<PyValueError>)?;
        }
        Ok(Self::of(position, is_foul.then_some(Outcome::Foul)))
    }
}

#[doc = doc!(Symmetry)]
#[pyclass(module = "guzhi", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Symmetry {
    symmetry: game::Symmetry,
    size: Size,
}

#[pymethods]
impl Symmetry {
    #[doc = doc!(Symmetry.board)]
    fn board(&self, board: &Board) -> PyResult<Board> {
        let (own, other) = (self.size, board.position.size());
        if own != other {
            return Err(raise::<PyValueError>(format_args!("the symmetry is for {own}, but the board is {other}")));
        }
        Ok(Board { position: self.symmetry.apply(&board.position).map_err(raise::<PyValueError>)?, ..*board })
    }

    #[doc = doc!(Symmetry.move)]
    #[pyo3(name = "move", signature = (r#move, /))]
    fn image(&self, r#move: &Object) -> PyResult<Move> {
        Ok(Move(self.symmetry.image(arguments::cell(r#move, self.size)?, self.size)))
    }

    #[doc = doc!(Symmetry.array)]
    fn array<'py>(&self, array: &Object<'py>) -> PyResult<Object<'py>> {
        let (py, size, plane) = (array.py(), self.size, objects::shape(self.size));
        let shape: Vec<usize> = array.getattr("shape")?.extract()?;
        if !shape.ends_with(&plane) {
            return Err(raise::<PyValueError>(format_args!("the array's shape {shape:?} does not end in {plane:?}")));
        }
        let (mut rows, mut columns) = (vec![0i64; size.area()], vec![0i64; size.area()]);
        for cell in size.cells() {
            let image = arguments::index(self.symmetry.image(cell, size), size);
            (rows[image], columns[image]) = (cell.y.into(), cell.x.into());
        }
        array.get_item((py.Ellipsis(), objects::array(py, &rows, &plane)?, objects::array(py, &columns, &plane)?))
    }

    #[doc = doc!(Symmetry.inverse)]
    fn inverse(&self) -> Self {
        Self { symmetry: self.symmetry.inverse(), size: self.size }
    }

    fn __repr__(&self) -> String {
        let [a1, b1] = [0, 1].map(|x| self.symmetry.image(Cell::new(x, 0), self.size).pos());
        format!("<Symmetry of {}: a1 to {a1}, b1 to {b1}>", self.size)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, (String, usize))> {
        let number = game::Symmetry::of_board(self.size).take_while(|&other| other != self.symmetry).count();
        Ok((py.get_type::<Self>().getattr("_restore")?, (self.size.to_string(), number)))
    }

    #[classmethod]
    fn _restore(_class: &Bound<PyType>, size: &str, number: usize) -> PyResult<Option<Self>> {
        let size = named(size)?;
        Ok(game::Symmetry::of_board(size).nth(number).map(|symmetry| Self { symmetry, size }))
    }
}
