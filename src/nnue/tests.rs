use super::{
    Estimate, Evaluator, Network, Ranked, Side, SideWeights, Simd, Weights,
    features::patterns::{self, PATTERNS},
    spec::{FALL_BIAS, TRUNK_BIAS, WEIGHT_ONE},
    tensor_file::{self, Dtype},
    test_support::{signature, version_1_file, version_6_file},
};
use crate::{
    game::{Rule, samples},
    random::Random,
    threats::Board,
};

fn random_file(seed: u64) -> Vec<u8> {
    let mut random = Random::new(seed);
    Weights::file(|_| {
        SideWeights::from_fn(|tensor| (0..tensor.size()).map(|_| random.between(-127, 127) as i16).collect())
    })
}

fn verdict(evaluator: &mut Evaluator, board: &Board) -> (Estimate, Vec<Ranked>) {
    let mut ranked = Vec::new();
    evaluator.rank(board, board.empty(), &mut ranked);
    (evaluator.estimate(board), ranked)
}

#[test]
fn incremental_and_simd_equal_recomputed_and_portable() {
    let file = random_file(1);
    let networks = Rule::ALL.map(|rule| Network::new(Weights::new(&file).unwrap(), rule));
    let mut random = Random::new(2);
    let mut values = std::collections::HashSet::new();
    for position in samples::many(3, 12, 26) {
        let network = &networks[position.rule() as usize];
        let mut board = Board::new(&position);
        let mut evaluator = Evaluator::new(network, &board, Simd::fastest());
        for _ in 0..40 {
            if board.history().len() > position.filled().len() && (board.empty().is_empty() || random.below(5) < 2) {
                board.undo();
            } else if !board.empty().is_empty() {
                board.play(random.pick(&board.empty().iter().collect::<Vec<_>>()));
            }
            if random.below(4) == 0 {
                let plain = verdict(&mut Evaluator::new(network, &board, Simd::Portable), &board);
                assert_eq!(verdict(&mut evaluator, &board), plain, "{position:?}");
                values.insert(plain.0.value);
            }
        }
    }
    assert!(values.len() > 20, "the random network must tell positions apart");
}

#[test]
fn a_pattern_and_its_mirror_image_have_one_number() {
    assert_eq!(patterns::all().count(), PATTERNS);
    for (number, mut cells) in patterns::all().enumerate() {
        assert_eq!(patterns::number_of(cells), number);
        cells.reverse();
        assert_eq!(patterns::number_of(cells), number);
    }
}

#[test]
fn old_versions_give_the_numbers_that_their_releases_gave() {
    for (file, expected) in [(version_1_file(), 0xf9da4269bd3b9f76), (version_6_file(), 0xc4fa56d5f7c71b5e)] {
        let rewritten = Weights::file(|side| Weights::new(&file).unwrap().side(side));
        assert_eq!([signature(&file), signature(&rewritten)], [expected; 2]);
    }
}

#[test]
fn the_embedded_weights_are_whole() {
    assert!(Weights::new(Weights::embedded().bytes()).is_ok());
}

/// A file of version 7 with one tensor of 64 numbers, each of which is 257.
fn file_with(name: &str, shape: [usize; 3]) -> Vec<u8> {
    tensor_file::write(b"guzhi-weights 7\n", [(name.into(), tensor_file::view(Dtype::I16, &shape, &[1; 128]))])
}

#[test]
fn a_tensor_that_a_file_lacks_takes_its_default() {
    let file = include_bytes!("one-tensor-7.bin");
    assert_eq!(file_with("caro.trunk.bias", [1, 1, 64]), file);
    let [caro, standard] = [Side::Caro, Side::Standard].map(|side| Weights::new(file).unwrap().side(side));
    assert_eq!([caro.numbers(TRUNK_BIAS.spec()), standard.numbers(TRUNK_BIAS.spec())], [[257; 64], [0; 64]]);
    assert_eq!(caro.numbers(FALL_BIAS.spec()), [(WEIGHT_ONE * 3 / 4) as i16]);
}

#[test]
fn a_file_that_cannot_be_played_is_refused_with_the_cause() {
    let error = |file: &[u8]| Weights::new(file).err().unwrap().to_string();
    assert!(error(b"guzhi-weights 8\n").contains("version 1, 6 or 7"));
    assert!(error(&file_with("caro.new.bias", [1, 1, 64])).contains("no tensor \"caro.new.bias\""));
    assert!(error(&file_with("caro.trunk.bias", [1, 2, 32])).contains("caro.trunk.bias is (I16, [1, 2, 32])"));
    for mut file in [random_file(4), version_6_file()] {
        assert!(error(&file[..1000]).contains("cut short"));
        file[50_000] ^= 1;
        assert!(error(&file).contains("damaged"));
    }

    let (mut file, mut random) = (version_1_file(), Random::new(5));
    for garbage in [Some(0), Some(b'x'), Some(255), None] {
        file[16..].fill_with(|| garbage.unwrap_or_else(|| random.bits() as u8));
        assert!(error(&file).contains("damaged"), "{garbage:?}");
    }
}
