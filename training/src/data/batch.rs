//! The features of a few positions, as the lists of indices that the model's operations take.
//!
//! Cells, lines, blocks, nodes and moves are each numbered on through the whole batch. The mover is always black.

use std::ops::Range;

use guzhi::{
    game::{Cell, Colour},
    nnue::features::{
        edges::{self, BATCH, EDGE_TYPES, Endpoint, Endpoints, Grades},
        moves::{OFFSET_CLASS, OFFSET_CLASSES, THREAT_SETS, THREAT_STATES, board_states, cell_states, offset},
        nodes::{NODE_KINDS, THREAT_KINDS, each_node, node_colour},
        patterns::{PatternIndex, is_near_a_stone, swap_colours},
        pools::{self, BLOCK_SIDE},
    },
    threats::{Board, POINTS, Point, PointSet},
};

use super::samples::{Sample, Targets};
use crate::ops::Edge;

pub(super) const NO_CELL: u16 = u16::MAX;

#[derive(Default)]
pub struct Batch {
    /// For each cell that is a move or has a stone in one of its patterns. All others are zero, and are left out.
    pub cell_patterns: Vec<[u16; 4]>,
    pub cell_lines: Vec<[u16; 4]>,
    pub cell_blocks: Vec<[u16; 1]>,
    pub line_count: usize,
    pub block_count: usize,
    pub region_blocks: Vec<[u16; 4]>,
    pub nodes: Nodes,
    pub moves: Moves,
    /// For each position.
    pub runs: Runs,
    pub states: Vec<[u16; 2]>,
    pub targets: Vec<Targets>,
    pub(super) boards: Vec<BoardFacts>,
}

/// The rows that belong to each position.
#[derive(Default)]
pub struct Runs {
    pub lines: Vec<Range<usize>>,
    pub blocks: Vec<Range<usize>>,
    pub regions: Vec<Range<usize>>,
    pub nodes: [Vec<Range<usize>>; NODE_KINDS],
    pub moves: Vec<Range<usize>>,
}

#[derive(Default)]
pub struct Nodes {
    pub cells: Vec<[u16; 1]>,
    pub kinds: Vec<[u16; 1]>,
    pub states: Vec<[u16; 2]>,
    pub edges: Vec<Edge>,
}

#[derive(Default)]
pub struct Moves {
    pub cells: Vec<[u16; 1]>,
    pub threats: Vec<[u16; 2]>,
    pub offsets: Vec<[u16; 2]>,
    /// To each move from its cell, and from its own row. The weight is the position's query.
    pub from_cells: Vec<Edge>,
    pub from_moves: Vec<Edge>,
    /// To a move from its threat nodes. The weight is the position's query for their kind.
    pub from_nodes: Vec<Edge>,
    /// Each one's point, the four words around it on the fast board, and its threat states.
    pub(super) places: Vec<(Point, [u64; 4], [u16; 2])>,
}

/// What re-ranking needs of a board.
pub(super) struct BoardFacts {
    pub mover: Colour,
    pub is_threatened: bool,
    /// Each point's cell, or [`NO_CELL`].
    pub cells: [u16; POINTS],
    pub senders: Senders,
}

/// The nodes of one board.
pub(super) struct Senders {
    rows: Range<usize>,
    endpoints: Vec<Endpoints>,
}

/// The two rows of a state bias, in the matrix for this `kind`.
fn state_rows(kind: usize, [own, enemy]: [usize; 2]) -> [u16; 2] {
    [own, THREAT_STATES + enemy].map(|state| (kind * 2 * THREAT_STATES + state) as u16)
}

impl Batch {
    /// Enough positions to share the cost of reading the dense weights, and few enough to stay in the cache.
    pub const POSITIONS: usize = 8;

    /// Keeps the room of the long lists.
    pub fn clear(&mut self) {
        let Self { cell_patterns, cell_lines, cell_blocks, region_blocks, nodes, moves, runs, .. } = self;
        let _ = [cell_patterns, cell_lines, region_blocks].map(Vec::clear);
        let _ = [cell_blocks, &mut nodes.cells, &mut nodes.kinds, &mut moves.cells].map(Vec::clear);
        let _ = [&mut self.states, &mut nodes.states, &mut moves.threats, &mut moves.offsets].map(Vec::clear);
        let _ = [&mut nodes.edges, &mut moves.from_cells, &mut moves.from_moves, &mut moves.from_nodes].map(Vec::clear);
        moves.places.clear();
        self.targets.clear();
        self.boards.clear();
        (*runs, self.line_count, self.block_count) = Default::default();
    }

    pub fn push(&mut self, Sample { board, moves, targets }: Sample) {
        let cells = self.push_cells(board, &moves);
        self.push_pools(board);
        let senders = self.push_nodes(board, &cells);
        self.push_moves(board, &moves, &cells);
        self.states.push(state_rows(0, board_states(board)));
        self.targets.push(targets);
        self.boards.push(BoardFacts { mover: board.to_move(), is_threatened: board.is_threatened(), cells, senders });
    }

    fn push_cells(&mut self, board: &Board, moves: &PointSet) -> [u16; POINTS] {
        let (size, index, is_white) = (board.size(), PatternIndex::get(), board.to_move() == Colour::White);
        let (mut cells, (across, _)) = ([NO_CELL; POINTS], pools::blocks(size));
        for point in (0..size.height()).flat_map(|y| (0..size.width()).map(move |x| Point::from(Cell::new(x, y)))) {
            let lines = board.lines_around(point);
            if lines.iter().fold(moves.contains(point), |is_needed, &line| is_needed | is_near_a_stone(line)) {
                cells[point.index()] = self.cell_patterns.len() as u16;
                self.cell_patterns
                    .push(lines.map(|line| index.number(if is_white { swap_colours(line) } else { line }, 0) as u16));
                self.cell_lines.push(pools::lines_through(point, size).map(|line| (self.line_count + line) as u16));
                self.cell_blocks
                    .push([(self.block_count + point.y() / BLOCK_SIDE * across + point.x() / BLOCK_SIDE) as u16]);
            }
        }
        cells
    }

    fn push_pools(&mut self, board: &Board) {
        let ((across, down), first_region) = (pools::blocks(board.size()), self.region_blocks.len());
        for corner in (0..across * (down - 1)).filter(|corner| corner % across < across - 1) {
            self.region_blocks.push([0, 1, across, across + 1].map(|step| (self.block_count + corner + step) as u16));
        }
        self.runs.regions.push(first_region..self.region_blocks.len());
        let grown = |count: &mut usize, more: usize| std::mem::replace(count, *count + more)..*count;
        self.runs.blocks.push(grown(&mut self.block_count, across * down));
        self.runs.lines.push(grown(&mut self.line_count, pools::line_count(board.size())));
    }

    fn push_nodes(&mut self, board: &Board, cells: &[u16; POINTS]) -> Senders {
        let (first, nodes, mut endpoints) = (self.nodes.cells.len(), &mut self.nodes, Vec::with_capacity(2 * BATCH));
        each_node(board, board_states(board), |point, kind, states| {
            let (cell, colour) = (cells[point.index()], node_colour(kind, Colour::Black));
            nodes.cells.push([cell]);
            nodes.kinds.push([kind as u16]);
            nodes.states.push(state_rows(kind, states));
            endpoints.push(Grades::get().endpoint(point, kind, colour, self.cell_patterns[usize::from(cell)]));
        });
        let start_of = |kind: usize| first + nodes.kinds[first..].partition_point(|&[other]| usize::from(other) < kind);
        (0..).zip(&mut self.runs.nodes).for_each(|(kind, runs)| runs.push(start_of(kind)..start_of(kind + 1)));
        let mut senders = Senders {
            rows: first..nodes.cells.len(),
            endpoints: vec![Endpoints::default(); endpoints.len().div_ceil(BATCH)],
        };
        endpoints.iter().enumerate().for_each(|(at, &sender)| senders.endpoints[at / BATCH].set(at % BATCH, sender));
        for (to, receiver) in (first..).zip(endpoints) {
            senders.add_edges(receiver, nodes.kinds[to][0].into(), to, &mut nodes.edges);
        }
        senders
    }

    fn push_moves(&mut self, board: &Board, points: &PointSet, cells: &[u16; POINTS]) {
        let (us, position, first, moves) =
            (board.to_move(), self.targets.len(), self.moves.cells.len(), &mut self.moves);
        let recent = [board.recent(0), board.recent(1)];
        for (number, point) in (first..).zip(points.iter()) {
            let [own, enemy] = [us, !us].map(|colour| u16::from(board.threats(colour, point).bits()));
            let [last, before] = recent.map(|from| u16::from(OFFSET_CLASS[offset(point, from)]));
            moves.cells.push([cells[point.index()]]);
            moves.threats.push([own, THREAT_SETS as u16 + enemy]);
            moves.offsets.push([last, OFFSET_CLASSES as u16 + before]);
            moves.from_cells.push(Edge::new(cells[point.index()].into(), position, number));
            moves.from_moves.push(Edge::new(number, position, number));
            moves.places.push((point, board.lines_around(point), state_rows(0, cell_states(board, point))));
        }
        for kind in 0..THREAT_KINDS {
            for node in self.runs.nodes[kind][position].clone() {
                // Cells and moves are both in the order of their points.
                if let Ok(index) = moves.cells[first..].binary_search(&self.nodes.cells[node]) {
                    moves.from_nodes.push(Edge::new(node, THREAT_KINDS * position + kind, first + index));
                }
            }
        }
        self.runs.moves.push(first..moves.cells.len());
    }

    /// To each of `cells` from its four lines. The weight is its pattern on that line.
    pub fn gate_edges(&self, cells: &[[u16; 1]]) -> Vec<Edge> {
        let edges = |(to, &[cell]): (usize, &[u16; 1])| {
            let (lines, patterns) = (self.cell_lines[usize::from(cell)], self.cell_patterns[usize::from(cell)]);
            [0, 1, 2, 3].map(|direction| Edge { from: lines[direction], weight: patterns[direction], to: to as u16 })
        };
        Vec::from_iter(cells.iter().enumerate().map(edges)).into_flattened()
    }
}

impl Senders {
    /// Adds an edge to row `to` from each that is near a receiver of this `kind`.
    pub fn add_edges(&self, receiver: Endpoint, kind: usize, to: usize, edges: &mut Vec<Edge>) {
        for (first, endpoints) in self.rows.clone().step_by(BATCH).zip(&self.endpoints) {
            let (mut types, mut near, mut count) = ([0; BATCH], [Edge::new(0, 0, 0); BATCH], 0);
            endpoints.edge_types(receiver, 1, &mut types);
            // Without a branch, as it could not be predicted.
            for (from, edge_type) in (first..self.rows.end).zip(types.map(usize::from)) {
                near[count] = Edge::new(from, kind * EDGE_TYPES + edge_type, to);
                count += usize::from(!edges::is_far(edge_type));
            }
            edges.extend_from_slice(&near[..count]);
        }
    }
}
