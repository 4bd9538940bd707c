//! The network's widths, its number formats, and the only list of its tensors.
//!
//! The weights file, checkpoints, initial values, optimiser groups and gradient tests all follow from that list. A new
//! layer needs its tensors here, its float pass in `training/src/model.rs`, and its integer pass in this module.

use super::features::{
    edges::EDGE_TYPES,
    moves::{OFFSET_CLASSES, THREAT_SETS, THREAT_STATES},
    nodes::{NODE_KINDS, THREAT_KINDS},
    pairs::PAIR_PATTERNS,
    patterns::PATTERNS,
};

/// The channels of one colour that stay in their cell.
pub const LOCAL: usize = 16;
/// The channels of both colours that are also summed along each whole line of the board. Each has a gate.
pub const LINE: usize = 16;
/// A pattern's embedding from one colour's perspective: its local channels, its line channels and its gates.
pub const PERSPECTIVE: usize = LOCAL + LINE;
/// A cell's accumulator: the mover's local channels, the enemy's, the mover's line channels, the enemy's.
pub const CHANNELS: usize = 2 * LOCAL + LINE;
/// A cell's channels, then its gated line sums.
pub const FEATURES: usize = CHANNELS + LINE;
pub const REGION: usize = 16;
/// The width of a node of the threat graph, and of the re-ranking layer.
pub const NODE: usize = 16;
/// The sum of all cells, the sum and the maximum of the regions, then those of the lines.
pub const POOLED: usize = CHANNELS + 2 * REGION + 2 * LINE;
/// The sum and the maximum of the mover's threat nodes, then those of the enemy's.
pub const POOLED_THREATS: usize = THREAT_KINDS * 2 * NODE;
/// The nodes of the last two stones.
pub const STONES: usize = (NODE_KINDS - THREAT_KINDS) * NODE;
pub const TRUNK: usize = 64;
pub const VALUE_HIDDEN: usize = 32;
/// A move's features, the sum of its line neighbours, and its messages as the mover's threat and as the enemy's.
pub const RERANK_INPUTS: usize = FEATURES + CHANNELS + THREAT_KINDS * NODE;

/// The integer that stands for 1 in an embedding, a cell or a node.
pub const CELL_ONE: i32 = 64;
/// The same at the input and output of a dense layer. So a sum of cells enters a layer divided by 8.
pub const LAYER_ONE: i32 = 512;
/// The same for every weight but the embedding.
pub const WEIGHT_ONE: i32 = 2048;
/// The integer product of a gate and a line's sum is divided by this.
pub const GATE_DIVISOR: i32 = 128;
/// The outputs of nodes are multiplied by this on their way into the trunk.
pub const NODE_GAIN: i16 = 4;

/// How a tensor is quantised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub bytes: usize,
    /// The integer that stands for 1.
    pub one: i32,
    pub least: i16,
    pub most: i16,
}

const INT8: Format = Format { bytes: 1, one: CELL_ONE, least: -127, most: 127 };
const INT16: Format = Format { bytes: 2, one: WEIGHT_ONE, least: i16::MIN, most: i16::MAX };
/// A bias that is never positive, so that empty space adds nothing and the board's size does not matter.
const THRESHOLD: Format = Format { most: 0, ..INT16 };

/// A tensor's values before training. A file that lacks a tensor plays with its constant, or else with zeros. So a new
/// layer changes no old weights' play, provided that the weights which read its outputs start at zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Init {
    Constant(f32),
    /// Random, up to this far from zero.
    Uniform(f32),
    /// Random, but larger for stronger shapes. Each of these three is for tensors with a row for each such feature.
    ByPattern,
    ByEdgeType,
    ByPairPattern,
}

const ZERO: Init = Init::Constant(0.0);
const NOISE: Init = Init::Uniform(0.2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Optimiser {
    Adam,
    /// The tensors of a named group are stacked into one matrix, in which a bias is one more row.
    Soap(&'static str),
    /// Adam on a sum of factors that similar patterns share.
    Factorised,
}

/// One entry of [`TENSORS`].
#[derive(Debug)]
pub struct TensorSpec {
    /// Its place in the list.
    pub id: usize,
    pub name: &'static str,
    /// Its matrices (one, or one for each kind of node), their rows (inputs) and their columns (outputs).
    pub shape: [usize; 3],
    pub format: Format,
    pub init: Init,
    pub optimiser: Optimiser,
}

impl TensorSpec {
    pub fn named(name: &str) -> Option<&'static Self> {
        TENSORS.iter().find(|tensor| tensor.name == name)
    }

    pub fn size(&self) -> usize {
        self.shape.iter().product()
    }
}

/// Names an entry of [`TENSORS`] in code, and lets the compiler check its shape.
#[derive(Clone, Copy)]
pub struct Tensor<const ROWS: usize, const COLUMNS: usize>(pub usize);

impl<const ROWS: usize, const COLUMNS: usize> Tensor<ROWS, COLUMNS> {
    pub fn spec(self) -> &'static TensorSpec {
        &TENSORS[self.0]
    }
}

macro_rules! tensors {
    ($($(#[$doc:meta])* $id:ident $name:literal [$count:expr, $rows:expr, $columns:expr]
        $format:ident $init:expr, $optimiser:expr;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Id { $($id),* }
        $($(#[$doc])* pub const $id: Tensor<{ $rows }, { $columns }> = Tensor(Id::$id as usize);)*
        /// Those of one [`super::Side`].
        pub static TENSORS: &[TensorSpec] = {
            use {Init::*, Optimiser::*};
            &[$(TensorSpec {
                id: $id.0, name: $name, shape: [$count, $rows, $columns],
                format: $format, init: $init, optimiser: $optimiser,
            }),*]
        };
    };
}

// A state bias has a row for each threat state of the mover, then for each of the enemy. One of each is added.
tensors! {
    /// A side sees its own stones as black's.
    EMBEDDING "embedding" [1, PATTERNS, PERSPECTIVE] INT8 ByPattern, Factorised;

    REGION_WEIGHT "region.weight" [1, CHANNELS, REGION] INT16 NOISE, Soap("region");
    /// SOAP steps along other axes, so it would not heed this bias's bound.
    REGION_BIAS "region.bias" [1, 1, REGION] THRESHOLD ZERO, Adam;
    LINE_BIAS "line.bias" [1, 1, LINE] THRESHOLD ZERO, Adam;

    NODE_WEIGHT "node.weight" [NODE_KINDS, FEATURES, NODE] INT16 NOISE, Soap("node");
    NODE_BIAS "node.bias" [NODE_KINDS, 1, NODE] INT16 ZERO, Soap("node");
    NODE_STATE_BIAS "node.state_bias" [NODE_KINDS, 2 * THREAT_STATES, NODE] INT16 ZERO, Adam;
    /// By the receiver's kind.
    EDGE_WEIGHT "edge.weight" [NODE_KINDS, EDGE_TYPES, NODE] INT16 ByEdgeType, Adam;
    UPDATE_WEIGHT "update.weight" [NODE_KINDS, NODE, NODE] INT16 ZERO, Soap("update");

    TRUNK_WEIGHT "trunk.weight" [1, POOLED, TRUNK] INT16 NOISE, Soap("trunk");
    TRUNK_BIAS "trunk.bias" [1, 1, TRUNK] INT16 ZERO, Soap("trunk");
    TRUNK_THREAT_WEIGHT "trunk.threat_weight" [1, POOLED_THREATS, TRUNK] INT16 ZERO, Soap("trunk");
    TRUNK_STONE_WEIGHT "trunk.stone_weight" [1, STONES, TRUNK] INT16 ZERO, Soap("stones");
    TRUNK_STATE_BIAS "trunk.state_bias" [1, 2 * THREAT_STATES, TRUNK] INT16 ZERO, Adam;

    VALUE_HIDDEN_WEIGHT "value.hidden_weight" [1, TRUNK, VALUE_HIDDEN] INT16 NOISE, Soap("value");
    VALUE_HIDDEN_BIAS "value.hidden_bias" [1, 1, VALUE_HIDDEN] INT16 ZERO, Soap("value");
    VALUE_WEIGHT "value.weight" [1, VALUE_HIDDEN, 1] INT16 ZERO, Adam;
    VALUE_SKIP_WEIGHT "value.skip_weight" [1, TRUNK, 1] INT16 ZERO, Adam;
    VALUE_BIAS "value.bias" [1, 1, 1] INT16 ZERO, Adam;
    FALL_WEIGHT "fall.weight" [1, TRUNK, 1] INT16 ZERO, Adam;
    FALL_BIAS "fall.bias" [1, 1, 1] INT16 Constant(0.75), Adam;
    RISE_WEIGHT "rise.weight" [1, TRUNK, 1] INT16 ZERO, Adam;
    RISE_BIAS "rise.bias" [1, 1, 1] INT16 Constant(0.75), Adam;

    /// A query is a vector from the trunk, whose dot product with a move's features is that move's logit.
    QUERY_WEIGHT "query.weight" [1, TRUNK, FEATURES] INT16 ZERO, Soap("query");
    QUERY_BIAS "query.bias" [1, 1, FEATURES] INT16 ZERO, Soap("query");
    NODE_QUERY_WEIGHT "node_query.weight" [1, TRUNK, THREAT_KINDS * NODE] INT16 ZERO, Soap("node_query");
    NODE_QUERY_BIAS "node_query.bias" [1, 1, THREAT_KINDS * NODE] INT16 ZERO, Soap("node_query");
    /// By the threats that a move makes, then by those that it takes away.
    THREAT_BIAS "policy.threat_bias" [1, 2 * THREAT_SETS, 1] INT16 ZERO, Adam;
    /// By a move's offset from the last stone, then from the one before.
    OFFSET_BIAS "policy.offset_bias" [1, 2 * OFFSET_CLASSES, 1] INT16 ZERO, Adam;

    RERANK_PAIR_WEIGHT "rerank.pair_weight" [1, PAIR_PATTERNS, CHANNELS] INT16 ByPairPattern, Adam;
    RERANK_EDGE_WEIGHT "rerank.edge_weight" [THREAT_KINDS, EDGE_TYPES, NODE] INT16 ByEdgeType, Adam;
    RERANK_WEIGHT "rerank.weight" [1, RERANK_INPUTS, NODE] INT16 NOISE, Soap("rerank");
    RERANK_BIAS "rerank.bias" [1, 1, NODE] INT16 ZERO, Soap("rerank");
    RERANK_STATE_BIAS "rerank.state_bias" [1, 2 * THREAT_STATES, NODE] INT16 ZERO, Adam;
    /// They give one more bias to the re-ranking layer, and then the query for its outputs.
    RERANK_QUERY_WEIGHT "rerank.query_weight" [1, TRUNK, 2 * NODE] INT16 ZERO, Soap("rerank_query");
    RERANK_QUERY_BIAS "rerank.query_bias" [1, 1, 2 * NODE] INT16 ZERO, Soap("rerank_query");
}
