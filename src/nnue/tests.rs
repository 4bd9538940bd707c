use super::{
    Estimate, Evaluator, Network, Ranked, Side, SideWeights, Simd, Uncertainty, Weights,
    layout::HEAD_LENGTH,
    window::{self, ROWS},
};
use crate::{
    game::{Position, Rule, Size, samples},
    random::{Random, mix},
    threats::{Board, POINTS},
};

fn random_file(seed: u64) -> Vec<u8> {
    let mut random = Random::new(seed);
    Weights::file(|_| SideWeights {
        rows: (0..ROWS).map(|_| bytemuck::cast([(); 4].map(|()| random.bits()))).collect(),
        head: (0..HEAD_LENGTH).map(|_| random.between(-120, 120) as i16).collect(),
    })
}

fn verdict(evaluator: &mut Evaluator, board: &Board) -> (Estimate, Vec<Ranked>) {
    let mut ranked = Vec::new();
    evaluator.rank(board, board.empty(), &[0; POINTS], &mut ranked);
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
fn a_cached_policy_is_that_of_the_same_last_moves_and_the_same_choices() {
    let file = random_file(6);
    let network = Network::new(Weights::new(&file).unwrap(), Rule::Freestyle);
    let after = |moves| Board::new(&Position::from_pos(Size::square(15).unwrap(), Rule::Freestyle, moves).unwrap());
    let mut evaluator = Evaluator::new(&network, &after(""), Simd::fastest());
    for board in ["h8i9g7j8", "g7j8h8i9", "h8i9g7j8"].map(after) {
        let mut fewer = board.nearby();
        fewer.toggle_if(board.nearby().iter().next().unwrap(), true);
        for moves in [board.nearby(), fewer] {
            let (mut cached, mut plain) = (Vec::new(), Vec::new());
            evaluator.rank(&board, &moves, &[0; POINTS], &mut cached);
            Evaluator::new(&network, &board, Simd::Portable).rank(&board, &moves, &[0; POINTS], &mut plain);
            assert_eq!(cached, plain);
        }
    }
}

#[test]
fn a_window_and_its_mirror_image_share_their_row() {
    assert_eq!(window::windows().count(), ROWS);
    for (row, mut cells) in window::windows().enumerate() {
        assert_eq!(window::row_of(cells), row);
        cells.reverse();
        assert_eq!(window::row_of(cells), row);
    }
}

/// Random weights in the layout of version 1, whose real files are too large to keep.
fn version_1_file() -> Vec<u8> {
    let (mut file, mut random) = (b"guzhi-weights 1\n".to_vec(), Random::new(1));
    for _ in 0..5 {
        for cells in window::windows() {
            let most = if window::has_stones(cells) { 40 } else { 0 };
            file.extend((0..16).map(|_| random.between(-40, most) as u8));
        }
        for index in 0..12_443 {
            let most = if (512..528).contains(&index) { 0 } else { 600 };
            file.extend((random.between(-600, most) as i16).to_le_bytes());
        }
    }
    file
}

/// A hash of values and policies under every rule, for both colours.
fn signature(file: &[u8]) -> u64 {
    let mut hash = 0;
    for (rule, moves) in Rule::ALL.into_iter().flat_map(|rule| [(rule, "h8i9g10i7i8j8"), (rule, "a1c2o14d4n13")]) {
        let network = Network::new(Weights::new(file).unwrap(), rule);
        let board = Board::new(&Position::from_pos(Size::square(15).unwrap(), rule, moves).unwrap());
        let (Estimate { value, .. }, ranked) = verdict(&mut Evaluator::new(&network, &board, Simd::fastest()), &board);
        let numbers = ranked.iter().map(|ranked| ranked.policy()).chain([value]);
        hash = numbers.fold(hash, |hash, number| mix(hash ^ number as u64));
    }
    hash
}

/// The file must have this [`signature`] both as it is and written in the present version.
fn assert_signature(file: &[u8], expected: u64) {
    let rewritten = Weights::file(|side| Weights::new(file).unwrap().side(side));
    assert_eq!([signature(file), signature(&rewritten)], [expected; 2]);
}

#[test]
fn version_1_gives_the_numbers_that_its_own_evaluator_gave() {
    assert_signature(&version_1_file(), 0x6c201ec4e250301c);
}

/// Random weights in the layout of a version that has signals.
fn old_file(version: u32, head_length: usize, seed: u64) -> Vec<u8> {
    let (mut file, mut random) = (format!("guzhi-weights {version}\n").into_bytes(), Random::new(seed));
    for _ in 0..5 {
        file.extend((0..22_143 * 32).map(|_| random.between(-40, 40) as u8));
        file.extend((0..head_length).flat_map(|_| (random.between(-300, 300) as i16).to_le_bytes()));
    }
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

fn swing_in_an_opening(file: &[u8]) -> Uncertainty {
    let network = Network::new(Weights::new(file).unwrap(), Rule::Renju);
    let board = Board::new(&Position::from_pos(Size::square(15).unwrap(), Rule::Renju, "h8i9").unwrap());
    Evaluator::new(&network, &board, Simd::fastest()).estimate(&board).uncertainty
}

#[test]
fn version_2_keeps_its_numbers_and_gets_one_swing_for_all_positions() {
    let file = old_file(2, 29_195, 1);
    assert_signature(&file, 0xe54e5c9eb387e933);
    assert_eq!(swing_in_an_opening(&file), Uncertainty { fall: 150, rise: 150 });
}

#[test]
fn version_3_keeps_its_numbers_and_its_swing() {
    let file = old_file(3, 29_325, 2);
    assert_signature(&file, 0x919c6cfe78839e6c);
    assert_eq!(swing_in_an_opening(&file), Uncertainty { fall: 413, rise: 1020 });
}

#[test]
fn version_4_keeps_its_numbers() {
    assert_signature(&old_file(4, 47_885, 3), 0x1c533b8fc20a68bc);
}

#[test]
fn version_5_keeps_its_numbers() {
    assert_signature(&old_file(5, 122_669, 4), 0x6e37e52681a2130e);
}

#[test]
fn weights_files_read_back() {
    for file in [&random_file(4)[..], include_bytes!("weights.bin")] {
        let weights = Weights::new(file).unwrap();
        assert!(Side::ALL.into_iter().all(|side| weights.side(side).rows.len() == ROWS));
    }
    let file = random_file(4);
    assert_eq!(Weights::file(|side| Weights::new(&file).unwrap().side(side)), file);
}

#[test]
fn a_damaged_weights_file_is_refused() {
    let error = |file: &[u8]| Weights::new(file).err().unwrap().to_string();
    let mut file = random_file(4);
    assert!(error(&file[..1000]).contains("984 bytes"));
    assert!(error(b"guzhi-weights 7\n").contains("version 1 to 6"));
    file[5000] ^= 1;
    assert!(error(&file).contains("damaged"));

    let (mut file, mut random) = (version_1_file(), Random::new(5));
    for garbage in [Some(0), Some(b'x'), Some(255), None] {
        file[16..].fill_with(|| garbage.unwrap_or_else(|| random.bits() as u8));
        assert!(error(&file).contains("damaged"), "{garbage:?}");
    }
}
