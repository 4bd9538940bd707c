//! The features of the moves that are re-ranked. They can be listed only once the policy head has given its logits.

use guzhi::{
    game::Colour,
    nnue::{
        POLICY_SCALE,
        features::{
            edges::Grades,
            nodes::{THREAT_KINDS, node_colour},
            pairs::{NEIGHBOUR_STEPS, Pairs},
        },
        top_k::TopK,
    },
};

use super::batch::{Batch, NO_CELL};
use crate::ops::Edge;

#[derive(Default)]
pub struct Reranked {
    pub cells: Vec<[u16; 1]>,
    pub positions: Vec<[u16; 1]>,
    pub states: Vec<[u16; 2]>,
    /// The weight is a pair pattern.
    pub from_neighbours: Vec<Edge>,
    /// A move receives once as each kind of threat node, in rows that follow each other.
    pub from_nodes: Vec<Edge>,
    /// To its place among all moves. The weight is the position's query.
    pub to_moves: Vec<Edge>,
}

impl Reranked {
    pub fn choose(batch: &Batch, logits: &[f32]) -> Self {
        let (mut reranked, mut top_k) = (Self::default(), TopK::default());
        reranked.from_neighbours.reserve(1024);
        reranked.from_nodes.reserve(1024);
        for (position, moves) in batch.runs.moves.iter().enumerate() {
            if !batch.boards[position].is_threatened {
                let logits =
                    Vec::from_iter(logits[moves.clone()].iter().map(|logit| (logit * POLICY_SCALE as f32) as i32));
                top_k
                    .select(&logits)
                    .iter()
                    .for_each(|&(_, index)| reranked.push(batch, position, moves.start + index as usize));
            }
        }
        reranked
    }

    fn push(&mut self, batch: &Batch, position: usize, number: usize) {
        let (board, row) = (&batch.boards[position], self.cells.len());
        let ([cell], (point, lines, states)) = (batch.moves.cells[number], batch.moves.places[number]);
        self.cells.push([cell]);
        self.positions.push([position as u16]);
        self.states.push(states);
        self.to_moves.push(Edge::new(row, position, number));
        for (direction, line) in lines.into_iter().enumerate() {
            for (pair, steps) in Pairs::get().along(line).iter().zip(NEIGHBOUR_STEPS) {
                let neighbour = board.cells[point.step(direction, steps).index()];
                let patterns = pair.patterns(board.mover, steps.unsigned_abs() as usize).into_iter().flatten();
                for pattern in patterns.filter(|_| neighbour != NO_CELL) {
                    self.from_neighbours.push(Edge::new(neighbour.into(), pattern, row));
                }
            }
        }
        for kind in 0..THREAT_KINDS {
            let (colour, patterns) = (node_colour(kind, Colour::Black), batch.cell_patterns[usize::from(cell)]);
            let receiver = Grades::get().endpoint(point, kind, colour, patterns);
            board.senders.add_edges(receiver, kind, THREAT_KINDS * row + kind, &mut self.from_nodes);
        }
    }
}
