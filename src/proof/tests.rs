use std::sync::LazyLock;

use super::{
    Cause, Certificate, Flaw,
    certificate::{Answers, Branch, Link, Node},
    check::{Checker, SpanBoard, Zone},
    plain::{Replay, promising},
};
use crate::{
    engine::Limits,
    game::{Cell, Colour, Content, Outcome, Position, Rule, Size, Symmetry, samples},
    prover::Prover,
    random::Random,
};

fn proof(position: &Position, nodes: u64) -> Option<Certificate> {
    let prover = Prover::new(position, 1).ok()?;
    prover.run(&Limits::nodes(nodes));
    prover.certificate()
}

/// Proofs of several moves under every rule, on boards where every line can be played out.
static SMALL: LazyLock<Vec<Certificate>> = LazyLock::new(|| {
    let mut random = Random::new(11);
    let mut proofs = Vec::new();
    for rule in Rule::ALL.into_iter().chain([Rule::Renju; 2]) {
        let found = (0..).filter_map(|_| proof(&promising(rule, 16, &mut random), 300));
        proofs.extend(found.filter(|proof| proof.node_count() >= 2).take(40));
    }
    proofs
});

fn changed(position: &Position, cell: Cell, content: Content) -> Position {
    let mut changed = position.clone();
    changed.take_back(cell).ok();
    changed.put(cell, content).unwrap();
    changed.set_to_move(position.to_move());
    changed
}

fn with_random_change(position: &Position, random: &mut Random) -> Position {
    let [black, white] = Colour::BOTH.map(Content::Stone);
    let cells: Vec<Cell> =
        if random.below(2) == 0 { position.size().cells().collect() } else { position.empty_cells().collect() };
    let cell = if cells.is_empty() { position.size().centre() } else { random.pick(&cells) };
    changed(position, cell, random.pick(&[black, black, white, white, Content::Empty, Content::Empty, Content::Dead]))
}

/// Plays a flaw's moves by the referee, and sees that its cause is there.
fn assert_is_real(flaw: &Flaw, certificate: &Certificate) {
    let (mut position, winner) = (certificate.position.clone(), certificate.winner);
    let mut outcome = None;
    for &played in &flaw.moves {
        assert_eq!(outcome.filter(|&outcome| outcome != Outcome::Full), None);
        match played {
            Some(cell) => outcome = position.play(cell).unwrap(),
            None => position.pass(),
        }
    }
    let is_real = match flaw.cause {
        Cause::GameOver => position.outcome().is_some(),
        Cause::ReplyWins => outcome == Some(Outcome::Five(!winner)),
        Cause::NoFive => !position.empty_cells().any(|cell| position.makes_five(cell, winner)),
        Cause::Occupied(cell) => position.at(cell) != Content::Empty,
        Cause::Foul(cell) => position.is_foul(cell, winner),
    };
    assert!(is_real && outcome != Some(Outcome::Foul), "{flaw} in {certificate:?}");
}

const MUTATIONS: [&str; 7] = [
    "a defence dropped",
    "a zone shrunk by dropping half its defences",
    "a move changed",
    "a link changed",
    "a branch turned",
    "a cell changed",
    "fouls and overlines ignored",
];

fn mutated(certificate: &Certificate, mutation: usize, random: &mut Random) -> Certificate {
    let Certificate { mut position, winner, mut nodes, root, .. } = certificate.clone();
    let index = random.below(nodes.len());
    let Node { attack, answers } = &mut nodes[index];
    let mut branches = answers.branches.to_vec();
    random.shuffle(&mut branches);
    let earlier = if index == 0 { Link::Five } else { Link::Node(random.below(index) as u32) };
    let symmetries: Vec<Symmetry> = Symmetry::of_board(position.size()).collect();
    match mutation {
        0 => drop(branches.pop()),
        1 => branches.truncate(branches.len() / 2),
        2 => *attack = random.pick(&position.empty_cells().collect::<Vec<_>>()),
        3 => *branches.first_mut().map_or(&mut answers.default, |branch| &mut branch.link) = earlier,
        4 => branches.iter_mut().take(1).for_each(|branch| branch.symmetry = random.pick(&symmetries)),
        5 => position = with_random_change(&position, random),
        _ => position.set_rule(random.pick(&[Rule::Renju, Rule::Renju, Rule::Standard, Rule::Freestyle, Rule::Caro9])),
    }
    answers.branches = branches.into();
    Certificate::new(position, winner, nodes, root)
}

#[test]
fn a_mutated_certificate_is_refused_unless_brute_force_shows_it_valid() {
    let (mut random, mut refused, mut accepted, mut fouls) = (Random::new(12), [0; MUTATIONS.len()], 0, 0);
    for certificate in &*SMALL {
        assert!(certificate.verify().is_ok() && Replay::wins(certificate, &certificate.position));
        for mutation in (0..5).flat_map(|_| 0..MUTATIONS.len()) {
            let mutant = mutated(certificate, mutation, &mut random);
            let is_valid = mutant.position.outcome().is_none() && Replay::wins(&mutant, &mutant.position);
            let verdict = mutant.verify();
            assert_eq!(verdict.is_ok(), is_valid, "{}: {verdict:?} for {mutant:?}", MUTATIONS[mutation]);
            accepted += usize::from(is_valid);
            if let Err(flaw) = verdict {
                assert_is_real(&flaw, &mutant);
                refused[mutation] += 1;
                fouls += usize::from(matches!(flaw.cause, Cause::Foul(_)));
            }
        }
    }
    assert!(refused.iter().all(|&count| count > 50) && accepted > 500 && fouls > 5, "{refused:?} {accepted} {fouls}");
}

#[test]
fn a_strategy_wins_every_position_in_its_zone() {
    let (mut random, mut inside) = (Random::new(13), 0);
    for certificate in SMALL.iter().filter(|certificate| certificate.winner == certificate.position.to_move()) {
        let board = |position: &Position| SpanBoard::new(position, certificate.winner);
        let zone = Checker::new(&certificate.nodes).attack(&mut board(&certificate.position), certificate.root.default);
        // A random walk within the zone reaches its edges.
        let (zone, mut position) = (zone.unwrap(), certificate.position.clone());
        for _ in 0..150 {
            let next = with_random_change(&position, &mut random);
            if next != position && next.empty_cells().count() <= 20 && zone.contains(&board(&next)) {
                assert!(Replay::wins(certificate, &next), "{next:?} for {certificate:?}");
                (position, inside) = (next, inside + 1);
            }
        }
    }
    assert!(inside > 5000, "{inside}");
}

#[test]
fn a_foul_and_a_legal_move_stay_so_throughout_their_zones() {
    let (mut random, mut recursive, mut inside) = (Random::new(14), 0, 0);
    for _ in 0..1000 {
        let mut home = samples::clustered(Rule::Renju, 11, &mut random);
        home.set_to_move(Colour::Black);
        for cell in home.empty_cells() {
            let (board, is_foul) = (SpanBoard::new(&home, Colour::Black), home.is_foul(cell, Colour::Black));
            let is_recursive = home.tried_for_foul(cell).len() > 1;
            if home.makes_five(cell, Colour::Black) || !(is_foul || is_recursive || random.below(20) == 0) {
                continue;
            }
            let mut zone = Zone::all(&board);
            if is_foul {
                zone.keep_foul(&board, cell);
            } else {
                zone = zone.before_attack(&board, cell);
            }
            let mut position = home.clone();
            for _ in 0..40 {
                let next = with_random_change(&position, &mut random);
                if zone.contains(&SpanBoard::new(&next, Colour::Black)) {
                    assert_eq!(next.is_foul(cell, Colour::Black), is_foul, "{cell} in {next:?}, from {home:?}");
                    (position, inside) = (next, inside + 1);
                }
            }
            recursive += usize::from(is_recursive);
        }
    }
    assert!(recursive > 50 && inside > 10_000, "{recursive} {inside}");
}

/// The claim that black plays on the mark, and meets every reply with a five.
fn open_four(rule: Rule, picture: &str) -> Certificate {
    let only = |default| Answers { default, branches: Box::default() };
    let (position, marks) = samples::drawn(rule, picture);
    Certificate::new(
        position,
        Colour::Black,
        vec![Node { attack: marks[0], answers: only(Link::Five) }],
        only(Link::Node(0)),
    )
}

#[test]
fn each_rule_refuses_its_own_kind_of_false_open_four() {
    let (valid, no_five, five) = (None, Some(Cause::NoFive), Some(Cause::ReplyWins));
    // Freestyle, standard, renju, caro 8, caro 9.
    for (picture, causes) in [
        (". . X X X * . .", [valid; 5]),
        ("X . X X X * . .", [valid, no_five, no_five, valid, no_five]),
        ("O . X X X * . O", [valid, valid, valid, no_five, no_five]),
        (". . X X X * . . / . / . / . O O O O", [five; 5]),
        (". . X X X * . . / . / . / O O O . O O", [five, valid, five, five, valid]),
        (". . X X X * . . / . / . / X O O . O O X", [five, five, five, valid, valid]),
        (
            ". . X X X * . . / . . . . . X / . . . . . X / . . . . . X",
            [valid, valid, Some(Cause::Foul(Cell::new(5, 0))), valid, valid],
        ),
    ] {
        assert_eq!(
            Rule::ALL.map(|rule| open_four(rule, picture).verify().err().map(|flaw| flaw.cause)),
            causes,
            "{picture}"
        );
    }
}

#[test]
fn a_distant_reply_that_makes_a_four_is_found_and_named() {
    // Black has two open threes, and either reply to one is met by the other.
    let picture = ". . X X X * . . / . / . / . . X X X * . . / . / . / . / . / . / . / . / . / . / . / ";
    for (last_row, reply) in [("O O . . .", None), ("O O O . .", Some("d15"))] {
        let (mut position, marks) = samples::drawn(Rule::Freestyle, &format!("{picture}{last_row}"));
        position.pass();
        let four = |attack| Node { attack, answers: Answers { default: Link::Five, branches: Box::default() } };
        let branch = |x| Branch { reply: Cell::new(x, 0), symmetry: Symmetry::IDENTITY, link: Link::Node(1) };
        let root = Answers { default: Link::Node(0), branches: [1, 5, 6].map(branch).into() };
        let verdict = Certificate::new(position, Colour::Black, vec![four(marks[0]), four(marks[1])], root).verify();
        let expected = reply.map(|reply| format!("after {reply} f1 and the reply e15, the defender has five"));
        assert_eq!(verdict.err().map(|flaw| flaw.to_string()), expected);
    }
}

#[test]
fn a_cursor_wins_against_any_play_within_its_plies() {
    let mut random = Random::new(15);
    let symmetric = Position::from_pos(Size::square(11).unwrap(), Rule::Standard, "f6 a1 g7 k1 e7 f1 f8").unwrap();
    let symmetric = proof(&symmetric, 20_000).unwrap();
    assert!(symmetric.root.branches.iter().any(|branch| branch.symmetry != Symmetry::IDENTITY));
    symmetric.verify().unwrap();
    for certificate in SMALL.iter().chain([&symmetric; 200]) {
        let mut cursor = certificate.start();
        while cursor.position().outcome().is_none() {
            let mut replies: Vec<_> = cursor.defences().into_iter().flatten().map(Some).collect();
            if replies.is_empty() || random.below(4) == 0 {
                replies = cursor.position().legal_moves().into_iter().map(Some).chain([None]).collect();
            }
            let next = cursor.after(cursor.attack().or(random.pick(&replies))).unwrap();
            assert!(next.plies() < cursor.plies());
            cursor = next;
        }
        assert_eq!(cursor.position().outcome(), Some(Outcome::Five(certificate.winner)));
    }
}

#[test]
fn a_file_is_read_back_and_a_damaged_one_never_passes_falsely() {
    let mut random = Random::new(16);
    for certificate in SMALL.iter().step_by(3) {
        let bytes = certificate.to_bytes();
        assert_eq!(Certificate::from_bytes(&bytes).as_ref(), Ok(certificate));
        assert!((0..bytes.len()).all(|length| Certificate::from_bytes(&bytes[..length]).is_err()));
        for _ in 0..40 {
            let mut damaged = bytes.clone();
            damaged[random.below(bytes.len())] ^= 1 << random.below(8);
            if let Some(read) = Certificate::from_bytes(&damaged).ok().filter(|read| read.verify().is_ok()) {
                assert!(read.position.size() != certificate.position.size() || Replay::wins(&read, &read.position));
            }
        }
    }
}

/// The example of `docs/proofs.md`.
#[test]
fn version_1_is_read() {
    let bytes = b"guzhi-proof 1\n\x0f\x0f\x00\x00\x03\x02\x00\x03\x00\x04\x00\x01\x05\x00\x00\x00\x01\x00";
    let certificate = Certificate::from_bytes(bytes).unwrap();
    assert_eq!(certificate, open_four(Rule::Freestyle, ". . X X X *"));
    assert_eq!((certificate.verify(), certificate.start().plies()), (Ok(()), 3));
}
