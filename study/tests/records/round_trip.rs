//! Seeded random trees, through SGF and back.

use fastrand::Rng;
use guzhi::game::{Cell, Colour, Rule, Size};
use guzhi_study::{GameResult, Move, NodeId, Record, write_sgf};

use crate::open;

fn text(random: &mut Rng) -> String {
    let pieces = ["]", "[", "\\", "\\\n", "\n", ":", ";B[aa]", "(;SZ[9]", ")", "CA[gbk]", " ", "估值", "é", "x"];
    let inside: String = (0..random.usize(..5)).map(|_| random.choice(pieces).unwrap()).collect();
    format!("<{inside}>")
}

/// Grows subtrees under `parent`, whose line has left `free` empty.
fn grow(record: &mut Record, parent: NodeId, free: &[Cell], depth: usize, random: &mut Rng) {
    for _ in 0..if depth == 0 { 0 } else { random.choice([0, 1, 1, 1, 1, 2, 3]).unwrap() } {
        let mut free = free.to_vec();
        random.shuffle(&mut free);
        let colour = random.choice(Colour::BOTH).unwrap();
        let played = (random.u8(..8) > 0).then(|| Move { colour, cell: free.pop().filter(|_| random.u8(..10) > 0) });
        let node = record.add(parent, played);
        decorate(record, node, &mut free, random);
        grow(record, node, &free, depth - 1, random);
    }
}

fn decorate(record: &mut Record, node: NodeId, free: &mut Vec<Cell>, random: &mut Rng) {
    let has_move = record.played(node).is_some();
    let details = record.details_mut(node);
    if !has_move {
        for stone in [None, Some(Colour::Black), Some(Colour::White)] {
            details.set_up.extend((0..random.usize(..3)).filter_map(|_| Some((free.pop()?, stone))));
        }
        details.to_move = random.choice([None, Some(Colour::Black), Some(Colour::White)]).unwrap();
    }
    if !has_move || random.bool() {
        details.comment = text(random);
    }
    details.labels.extend(free.iter().take(random.usize(..3)).map(|&cell| (cell, text(random))));
    details.milliseconds = random.choice([0, 0, 1, u64::MAX]).unwrap();
    details
        .properties
        .extend((0..random.usize(..3)).map(|_| (random.choice(["N", "DT"]).unwrap().into(), text(random))));
}

fn random_record(random: &mut Rng) -> Record {
    let mut record = Record::new(Size::new(random.i64(5..=26), random.i64(5..=26)).unwrap());
    let winner = random.choice(Colour::BOTH).unwrap();
    let wins = [GameResult::Win, GameResult::WinByResignation, GameResult::WinOnTime, GameResult::WinByForfeit];
    record.result =
        [wins.map(|win| win(winner)).as_slice(), &[GameResult::Draw]].concat().get(random.usize(..6)).copied();
    (record.rule, record.is_continuous) = (Rule::ALL.get(random.usize(..6)).copied(), random.bool());
    (record.names, record.remark, record.dealt) = ([text(random), text(random)], text(random), random.usize(..4));
    let mut free: Vec<Cell> = record.size.cells().collect();
    decorate(&mut record, NodeId::ROOT, &mut free, random);
    grow(&mut record, NodeId::ROOT, &free, 9, random);
    record
}

#[test]
fn a_collection_of_random_trees_comes_back_as_it_was() {
    let mut random = Rng::with_seed(1);
    let records: Vec<Record> = (0..500).map(|_| random_record(&mut random)).collect();
    assert!(records.iter().filter(|record| record.leaves().count() > 5).count() > 100);
    let collection = open("sgf", records.iter().map(write_sgf).collect::<String>()).unwrap();
    assert_eq!(collection.count(), records.len());
    for (record, copy) in records.into_iter().zip(collection.records()) {
        // Both were built depth first, so their nodes have the same ids.
        let facts = |record: &Record| {
            let node = |id| (record.parent(id), record.played(id), record.details(id).clone());
            let game = (record.size, record.rule, record.is_continuous, record.result, record.dealt);
            (game, record.names.clone(), record.remark.clone(), record.nodes().map(node).collect::<Vec<_>>())
        };
        assert_eq!(facts(&copy.unwrap()), facts(&record));
    }
}
