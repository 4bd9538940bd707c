use super::{
    Evaluator, Network, Ranked, Side, SideWeights, Simd, Weights,
    layout::HEAD_LENGTH,
    window::{self, ROWS},
};
use crate::{
    game::{Rule, samples},
    random::Random,
    threats::{Board, POINTS},
};

fn random_file(seed: u64) -> Vec<u8> {
    let mut random = Random::new(seed);
    Weights::file(|_| SideWeights {
        rows: (0..ROWS).map(|_| bytemuck::cast([random.bits(), random.bits()])).collect(),
        head: (0..HEAD_LENGTH).map(|_| random.between(-40, 40) as i16).collect(),
    })
}

fn verdict(evaluator: &mut Evaluator, board: &Board) -> (i32, Vec<Ranked>) {
    let mut ranked = Vec::new();
    evaluator.rank(board, board.empty(), &[0; POINTS], &mut ranked);
    (evaluator.value(board), ranked)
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
                values.insert(plain.0);
            }
        }
    }
    assert!(values.len() > 20, "the random network must tell positions apart");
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

#[test]
fn a_weights_file_reads_back_and_a_damaged_one_is_refused() {
    let file = random_file(4);
    let weights = Weights::new(&file).unwrap();
    assert_eq!(Weights::file(|side: Side| weights.side(side)), file);
    let error = |file: &[u8]| Weights::new(file).err().unwrap().to_string();
    assert!(error(&file[..1000]).contains("984 bytes"));
    assert!(error(b"guzhi-weights 2\n").contains("version 1"));
}
