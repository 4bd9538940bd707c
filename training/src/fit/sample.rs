//! From games to what the network sees, and what it should say.

use guzhi::{
    game::{Cell, Colour, Position, Symmetry},
    nnue::{
        Side, VALUE_SCALE,
        layout::{self, BLOCK_SIDE},
        links::{self, Grades, LINKS, Site},
        win_rate,
        window::{self, RowIndex},
    },
    search::score,
    threats::{Board, POINTS, Point, PointSet, Threats},
};

use crate::record::Game;

pub const NO_CELL: u16 = u16::MAX;

/// A cell with a stone on one of its lines. All others are zero, and are left out.
#[derive(Clone, Copy)]
pub struct ActiveCell {
    /// As the mover sees them.
    pub rows: [u16; 4],
    pub lines: [u8; 4],
    pub block: u8,
}

#[derive(Clone, Copy)]
pub struct Candidate {
    pub point: Point,
    /// The four words around it on the fast board.
    pub lines: [u64; 4],
    /// An index into the active cells, or [`NO_CELL`].
    pub cell: u16,
    pub threats: [Threats; 2],
    pub offsets: [u8; 2],
}

pub struct HotCell {
    /// An index into the active cells.
    pub cell: usize,
    pub kind: usize,
    pub states: [usize; 2],
    pub site: Site,
}

impl HotCell {
    /// If it is a stone, the moves that came after it.
    #[inline(always)]
    pub fn age(&self) -> Option<usize> {
        self.kind.checked_sub(layout::LAST_STONE)
    }
}

/// Two hot cells that are near each other.
pub struct Link {
    pub listener: u16,
    pub speaker: u16,
    /// It counts on through the listeners' kinds.
    number: u16,
}

impl Link {
    /// Where its weights start in a head.
    #[inline(always)]
    pub fn weights(&self) -> usize {
        layout::LINK_WEIGHTS.start + usize::from(self.number) * layout::HOT
    }
}

/// Longer searches choose less predictably and move the value further. These factors keep their lessons in the units
/// that the search's margins were tuned for.
#[derive(Clone, Copy)]
pub struct Scales {
    /// Multiplies the network's policy.
    pub policy: f32,
    /// Multiplies the search's distance from the value.
    pub uncertainty: f32,
}

pub struct Sample {
    pub side: Side,
    pub mover: Colour,
    pub blocks: (usize, usize),
    pub line_count: usize,
    pub cells: Vec<ActiveCell>,
    /// Each point's index into those, or [`NO_CELL`].
    pub places: Box<[u16; POINTS]>,
    pub states: [usize; 2],
    pub candidates: Vec<Candidate>,
    pub has_finalists: bool,
    pub hot: Vec<HotCell>,
    pub links: Vec<Link>,
    /// The expected result for the mover, if there is a lesson in it.
    pub value: Option<f32>,
    /// The search's score, as log-odds.
    pub score: f32,
    /// What the game's result really was.
    pub result: f32,
    /// The searched move among the candidates, if there is a lesson in it.
    pub best: Option<usize>,
    pub scales: Scales,
}

pub struct Sampler {
    swapped: Vec<u16>,
    has_stones: Vec<bool>,
    /// How much of a value target comes from the moves after the next.
    lambda: f32,
    scales: Scales,
}

impl Sampler {
    pub fn new(lambda: f32, scales: Scales) -> Self {
        let swapped = window::swapped_rows().map(|row| row as u16).collect();
        Self { swapped, has_stones: window::windows().map(window::has_stones).collect(), lambda, scales }
    }

    /// The game's unforced positions whose step is `wanted`, under one of the eight symmetries.
    pub fn samples(&self, game: &Game, symmetry: usize, wanted: impl Fn(usize) -> bool) -> Vec<Sample> {
        let (size, rule) = (game.opening.size(), game.opening.rule());
        let symmetry = Symmetry::of_board(size).nth(symmetry % Symmetry::of_board(size).count());
        let symmetry = symmetry.expect("the number is below the count");
        let turn = |cell| symmetry.image(cell, size);
        let opening: Vec<Cell> = game.opening.filled().iter().copied().map(turn).collect();
        let mut board = Board::new(&Position::from_moves(size, rule, &opening).expect("a symmetry keeps cells apart"));
        game.steps.iter().for_each(|step| board.play(turn(step.played).into()));

        // Backwards, so that each target can blend the search's score with what followed.
        let mut result = game.winner.map_or(0.5, |winner| f32::from(winner == board.to_move()));
        let mut value = result;
        let (mut samples, mut only_fours_follow) = (Vec::new(), true);
        for (index, step) in game.steps.iter().enumerate().rev() {
            board.undo();
            (value, result) = (1.0 - value, 1.0 - result);
            if board.faces_five() {
                continue;
            }
            only_fours_follow &= game.winner == Some(board.to_move());
            let trusts_sequel = step.played == step.best && !score::is_decisive(step.score);
            let lambda = if trusts_sequel { self.lambda } else { 0.0 };
            value = lambda * value + (1.0 - lambda) * win_rate(step.score);
            if !wanted(index) {
                continue;
            }
            let moves = board.defences().map_or_else(|| board.nearby(), |defences| defences.moves);
            // Where every move loses, the choice says little.
            let best = moves
                .iter()
                .position(|point| point == turn(step.best).into())
                .filter(|_| step.score > -score::NEARLY_WON);
            // A leaf finds a run of fours by itself, so the network need only value the positions without one.
            let value = (!only_fours_follow).then_some(value);
            let score = step.score as f32 / VALUE_SCALE as f32;
            samples.push(Sample { value, score, result, best, ..self.inputs(&board, &moves) });
        }
        samples
    }

    /// A sample with no targets.
    pub fn inputs(&self, board: &Board, moves: &PointSet) -> Sample {
        let (us, index, blocks) = (board.to_move(), RowIndex::get(), layout::blocks(board.size()));
        let mut cells = Vec::with_capacity(board.size().area());
        let mut places = Box::new([NO_CELL; POINTS]);
        for point in board.size().cells().map(Point::from) {
            let rows = board.lines_around(point).map(|line| index.row(line, 0));
            if rows.iter().any(|&row| self.has_stones.get(row) == Some(&true)) {
                places[point.index()] = cells.len() as u16;
                cells.push(ActiveCell {
                    rows: rows.map(|row| if us == Colour::Black { row as u16 } else { self.swapped[row] }),
                    lines: layout::lines_through(point, board.size()).map(|line| line as u8),
                    block: (point.y() / BLOCK_SIDE * blocks.0 + point.x() / BLOCK_SIDE) as u8,
                });
            }
        }
        let recent = [board.recent(0), board.recent(1)];
        let candidate = |point: Point| Candidate {
            point,
            lines: board.lines_around(point),
            cell: places[point.index()],
            threats: [us, !us].map(|colour| board.threats(colour, point)),
            offsets: recent.map(|from| layout::OFFSET_CLASS[layout::offset(point, from)]),
        };
        let states = [us, !us].map(|colour| layout::threat_state(board.classes(colour)));
        let hot = hot_cells(board, &cells, &places, states);
        Sample {
            side: Side::of(board.rule(), us),
            mover: us,
            blocks,
            line_count: layout::line_count(board.size()),
            cells,
            states,
            candidates: moves.iter().map(candidate).collect(),
            has_finalists: !board.is_threatened(),
            places,
            links: links(&hot),
            hot,
            value: None,
            score: 0.0,
            result: 0.5,
            best: None,
            scales: self.scales,
        }
    }
}

/// `places` numbers the active `cells`, and `states` are those of the whole board.
fn hot_cells(board: &Board, cells: &[ActiveCell], places: &[u16; POINTS], states: [usize; 2]) -> Vec<HotCell> {
    let mut hot = Vec::new();
    layout::each_hot_cell(board, states, |point, kind, states| {
        // In a sample's rows the mover is black.
        let (cell, colour) = (usize::from(places[point.index()]), layout::hot_colour(kind, Colour::Black));
        hot.push(HotCell { cell, kind, states, site: Grades::get().site(point, kind, colour, cells[cell].rows) });
    });
    hot
}

fn links(cells: &[HotCell]) -> Vec<Link> {
    let mut links = Vec::with_capacity(cells.len() * cells.len());
    // One speaker after another, so that no sum need wait for its last term.
    for (speaker, from) in (0..).zip(cells) {
        for (listener, to) in (0..).zip(cells) {
            let link = usize::from(to.site.link(from.site));
            if !links::is_far(link) {
                links.push(Link { listener, speaker, number: (to.kind * LINKS + link) as u16 });
            }
        }
    }
    links
}
