//! What the tests of stored formats share, here and in the trainer.

use super::{
    estimate::Estimate, evaluator::Evaluator, features::patterns, network::Network, simd::Simd, weights::Weights,
};
use crate::{
    game::{Position, Rule, Size},
    random::{Random, mix},
    threats::Board,
};

/// Random weights in the layout of version 1, whose real files are too large to keep.
pub fn version_1_file() -> Vec<u8> {
    let (mut file, mut random) = (b"guzhi-weights 1\n".to_vec(), Random::new(1));
    for _ in 0..5 {
        for cells in patterns::all() {
            let most = if patterns::has_stones(cells) { 40 } else { 0 };
            file.extend((0..16).map(|_| random.between(-40, most) as u8));
        }
        for index in 0..12_443 {
            let most = if (512..528).contains(&index) { 0 } else { 600 };
            file.extend((random.between(-600, most) as i16).to_le_bytes());
        }
    }
    file
}

/// The same for version 6.
pub fn version_6_file() -> Vec<u8> {
    let (mut file, mut random) = (b"guzhi-weights 6\n".to_vec(), Random::new(5));
    for _ in 0..5 {
        file.extend((0..22_143 * 32).map(|_| random.between(-40, 40) as u8));
        file.extend((0..164_573).flat_map(|_| (random.between(-300, 300) as i16).to_le_bytes()));
    }
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

/// A hash of all that the network says of two positions under every rule.
pub fn signature(file: &[u8]) -> u64 {
    let (weights, mut hash) = (Weights::new(file).unwrap(), 0);
    for (rule, moves) in Rule::ALL.into_iter().flat_map(|rule| [(rule, "h8i9g10i7i8j8"), (rule, "a1c2o14d4n13")]) {
        let network = Network::new(weights, rule);
        let board = Board::new(&Position::from_pos(Size::square(15).unwrap(), rule, moves).unwrap());
        let (mut evaluator, mut ranked) = (Evaluator::new(&network, &board, Simd::fastest()), Vec::new());
        evaluator.rank(&board, board.empty(), &mut ranked);
        let Estimate { value, uncertainty } = evaluator.estimate(&board);
        let numbers = ranked.iter().map(|ranked| ranked.policy()).chain([value, uncertainty.fall, uncertainty.rise]);
        hash = numbers.fold(hash, |hash, number| mix(hash ^ number as u64));
    }
    hash
}
