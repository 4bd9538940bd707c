//! The network's forward pass in floats. `docs/network.md` explains it, and `guzhi::nnue` is its twin in integers.

use guzhi::nnue::{features::nodes::THREAT_KINDS, spec::*};

use crate::{
    data::{Batch, Reranked},
    ops::{Matrix, Tape},
    parameters::{CHANNEL_TABLE, GATE_TABLE},
};

// The integer pass changes units for free, which in floats takes these factors.
const POOLING: f32 = CELL_ONE as f32 / LAYER_ONE as f32;
const GATING: f32 = LAYER_ONE as f32 / GATE_DIVISOR as f32;
const NODE_POOLING: f32 = POOLING * NODE_GAIN as f32;

pub struct Outputs<'t> {
    /// Each position's log-odds of winning, and how far a search may move them down and up.
    pub value: Matrix<'t, 1>,
    pub uncertainty: [Matrix<'t, 1>; 2],
    /// Each move's log-probability, up to a constant.
    pub logits: Matrix<'t, 1>,
}

pub fn forward<'t>(tape: &'t Tape<'t>, batch: &Batch) -> Outputs<'t> {
    let cells = tape.tensor(CHANNEL_TABLE).gather_relu(&batch.cell_patterns);
    let lines = cells.pool(&batch.cell_lines, batch.line_count).scale(POOLING);
    let board = Board { tape, batch, cells, lines };
    let nodes = board.threat_graph();
    let trunk = board.trunk(nodes);
    let hidden = trunk.linear(VALUE_HIDDEN_WEIGHT).bias(VALUE_HIDDEN_BIAS).relu();
    Outputs {
        value: hidden.linear(VALUE_WEIGHT).bias(VALUE_BIAS) + trunk.linear(VALUE_SKIP_WEIGHT),
        uncertainty: [trunk.linear(FALL_WEIGHT).bias(FALL_BIAS), trunk.linear(RISE_WEIGHT).bias(RISE_BIAS)],
        logits: board.rerank(board.policy(nodes, trunk), nodes, trunk),
    }
}

/// What the engine's accumulator holds, for all the boards of a batch.
struct Board<'t, 'b> {
    tape: &'t Tape<'t>,
    batch: &'b Batch,
    cells: Matrix<'t, CHANNELS>,
    lines: Matrix<'t, LINE>,
}

impl<'t> Board<'t, '_> {
    /// The sums of the four lines through each of `cells`, each multiplied by the gates of the cell's pattern on it.
    fn gated_lines(&self, cells: &[[u16; 1]]) -> Matrix<'t, LINE> {
        self.lines.message(self.tape.tensor(GATE_TABLE), &self.batch.gate_edges(cells), cells.len()).scale(GATING)
    }

    fn features(&self, cells: &[[u16; 1]]) -> Matrix<'t, FEATURES> {
        Matrix::concat(&[self.cells.gather(cells).into(), self.gated_lines(cells).into()])
    }

    fn threat_graph(&self) -> Matrix<'t, NODE> {
        let (tape, nodes) = (self.tape, &self.batch.nodes);
        let sums = self.features(&nodes.cells).linear_by_kind(NODE_WEIGHT, &nodes.kinds)
            + tape.tensor(NODE_BIAS).gather(&nodes.kinds)
            + tape.tensor(NODE_STATE_BIAS).gather(&nodes.states);
        let received = sums.relu().message(tape.tensor(EDGE_WEIGHT), &nodes.edges, nodes.cells.len());
        (sums + received.linear_by_kind(UPDATE_WEIGHT, &nodes.kinds)).relu()
    }

    fn trunk(&self, nodes: Matrix<'t, NODE>) -> Matrix<'t, TRUNK> {
        let Self { tape, batch, cells, lines } = *self;
        let blocks = cells.pool(&batch.cell_blocks, batch.block_count).scale(POOLING);
        let regions = blocks.gather(&batch.region_blocks).linear(REGION_WEIGHT).bias(REGION_BIAS).relu();
        let lines = lines.bias(LINE_BIAS).relu();
        let runs = &batch.runs;
        let pooled = Matrix::concat(&[
            blocks.sum(&runs.blocks).into(),
            regions.sum(&runs.regions).into(),
            regions.max(&runs.regions).into(),
            lines.sum(&runs.lines).into(),
            lines.max(&runs.lines).into(),
        ]);
        let [own, enemy, last, earlier] = &runs.nodes;
        let threats =
            Matrix::concat(&[nodes.sum(own), nodes.max(own), nodes.sum(enemy), nodes.max(enemy)].map(Into::into));
        let stones = Matrix::concat(&[nodes.sum(last).into(), nodes.sum(earlier).into()]);
        let sums = pooled.linear(TRUNK_WEIGHT).bias(TRUNK_BIAS)
            + threats.scale(NODE_POOLING).linear(TRUNK_THREAT_WEIGHT)
            + stones.scale(NODE_POOLING).linear(TRUNK_STONE_WEIGHT)
            + tape.tensor(TRUNK_STATE_BIAS).gather(&batch.states);
        sums.relu()
    }

    fn policy(&self, nodes: Matrix<'t, NODE>, trunk: Matrix<'t, TRUNK>) -> Matrix<'t, 1> {
        let (tape, moves, count) = (self.tape, &self.batch.moves, self.batch.moves.cells.len());
        let query = trunk.linear(QUERY_WEIGHT).bias(QUERY_BIAS);
        let node_queries = trunk.linear(NODE_QUERY_WEIGHT).bias(NODE_QUERY_BIAS).reshape();
        self.cells.dot(query.columns(0), &moves.from_cells, count)
            + self.gated_lines(&moves.cells).dot(query.columns(CHANNELS), &moves.from_moves, count)
            + nodes.dot(node_queries, &moves.from_nodes, count)
            + tape.tensor(THREAT_BIAS).gather(&moves.threats)
            + tape.tensor(OFFSET_BIAS).gather(&moves.offsets)
    }

    fn rerank(&self, logits: Matrix<'t, 1>, nodes: Matrix<'t, NODE>, trunk: Matrix<'t, TRUNK>) -> Matrix<'t, 1> {
        let (tape, top) = (self.tape, Reranked::choose(self.batch, logits.rows.as_flattened()));
        let count = top.cells.len();
        let neighbours = self.cells.message(tape.tensor(RERANK_PAIR_WEIGHT), &top.from_neighbours, count);
        let received = nodes.message(tape.tensor(RERANK_EDGE_WEIGHT), &top.from_nodes, THREAT_KINDS * count);
        let received = received.reshape::<{ THREAT_KINDS * NODE }>();
        let inputs = Matrix::concat(&[self.features(&top.cells).into(), neighbours.into(), received.into()]);
        let query = trunk.linear(RERANK_QUERY_WEIGHT).bias(RERANK_QUERY_BIAS);
        let sums = inputs.linear(RERANK_WEIGHT).bias(RERANK_BIAS)
            + query.columns(0).gather(&top.positions)
            + tape.tensor(RERANK_STATE_BIAS).gather(&top.states);
        logits + sums.relu().dot(query.columns(NODE), &top.to_moves, logits.rows.len())
    }
}
