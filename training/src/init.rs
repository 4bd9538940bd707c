//! The tensors' values before training.

use guzhi::{
    game::Colour,
    nnue::{
        SideWeights,
        embedding::{PARTS, channel},
        features::{
            edges,
            pairs::Pair,
            patterns::{self, CENTRE, ENEMY, LENGTH, OWN, REACH, shape},
        },
        spec::{CHANNELS, Init, LINE, LOCAL, PERSPECTIVE, TENSORS, TensorSpec},
    },
    random::Random,
    threats::EMPTY,
};

pub fn initial(tensor: &TensorSpec) -> Vec<i16> {
    let (one, mut random) = (tensor.format.one as f32, Random::new(crc32fast::hash(tensor.name.as_bytes()).into()));
    let mut around = |mean: f32, spread: f32| ((mean + spread * (2.0 * random.unit() - 1.0)) * one) as i16;
    let edge_mean = |at: usize| if edges::is_on_line(at / tensor.shape[2]) { 1.0 / 3.0 } else { 0.1 };
    match tensor.init {
        Init::Constant(constant) => vec![around(constant, 0.0); tensor.size()],
        Init::Uniform(spread) => (0..tensor.size()).map(|_| around(0.0, spread)).collect(),
        Init::ByPattern => patterns::all().flat_map(embedding_row).collect(),
        Init::ByEdgeType => (0..tensor.size()).map(|at| around(edge_mean(at), 0.1)).collect(),
        Init::ByPairPattern => pair_weights(tensor),
    }
}

/// Gives their random initial values to the outputs that have only zeros, as those do which older weights lack. They
/// could never learn otherwise. The play stays the same, since nothing reads those outputs yet.
pub fn warm_start(mut weights: SideWeights) -> SideWeights {
    for tensor in TENSORS.iter().filter(|tensor| !matches!(tensor.init, Init::Constant(_))) {
        let (mut numbers, [count, rows, columns]) = (weights.numbers(tensor), tensor.shape);
        let column = |first: usize| (first..).step_by(columns).take(rows);
        let firsts = (0..count).flat_map(|matrix| (0..columns).map(move |column| matrix * rows * columns + column));
        let dead = Vec::from_iter(firsts.filter(|&first| column(first).all(|at| numbers[at] == 0)));
        if !dead.is_empty() {
            let initial = initial(tensor);
            dead.into_iter().flat_map(column).for_each(|at| numbers[at] = initial[at]);
            weights.set(tensor, &numbers);
        }
    }
    weights
}

fn embedding_row(cells: [u64; LENGTH]) -> [i16; PERSPECTIVE] {
    if !patterns::has_stones(cells) {
        return [0; PERSPECTIVE];
    }
    let [own, enemy] = [OWN, ENEMY].map(|colour| shape(cells, colour).stones);
    // The noise depends on the shapes alone, so that fitting can undo it even for rare patterns.
    let mut random = Random::new(64 * cells[CENTRE] + u64::from(8 * own + enemy));
    let mut row = [0; PERSPECTIVE].map(|_| random.between(-6, 6) as i16);
    // Line channels and gates start out stronger on empty cells whose line is worth more.
    if cells[CENTRE] == EMPTY {
        let [_, line_channels, gates] = PARTS;
        row[line_channels].iter_mut().for_each(|channel| *channel += 3 * i16::from(own));
        row[gates].iter_mut().for_each(|gate| *gate = *gate / 2 + 6 * i16::from(own.min(3)));
    }
    row
}

/// A colour's channels of a neighbour count the more, the more that colour would make of the pair.
fn pair_weights(tensor: &TensorSpec) -> Vec<i16> {
    let mut weights = vec![0; tensor.size()];
    for (pair, distance) in Pair::all().into_iter().flat_map(|pair| (1..=REACH as usize).map(move |at| (pair, at))) {
        for (pattern, colour) in pair.patterns(Colour::Black, distance).into_iter().zip(Colour::BOTH) {
            let Some(pattern) = pattern else { continue };
            for blacks in (0..LOCAL).chain(2 * LOCAL..2 * LOCAL + LINE / 2) {
                weights[pattern * CHANNELS + channel(blacks, colour)] =
                    (pair.grade(colour) as i32 * tensor.format.one / 12) as i16;
            }
        }
    }
    weights
}
