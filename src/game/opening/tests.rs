use std::collections::HashSet;

use super::*;
use crate::{
    game::{Cell, Colour, Position, Rule, Size, Symmetry, parse_pos, write_pos},
    random::Random,
};

fn board() -> Size {
    Size::square(15).unwrap()
}

/// Plays a rule's name and acts, and gives the initial of each actor and of the first free mover.
fn play(text: &str) -> Result<(Opening, String), OpeningError> {
    let mut words = text.split(' ');
    let rule: OpeningRule = words.next().unwrap().parse().unwrap();
    let (mut opening, mut actors) = (Opening::new(rule, board(), rule.usual_rule())?, String::from("O"));
    for word in words {
        opening.apply(word.parse().unwrap())?;
        actors.push(if opening.actor() == Player::Opener { 'O' } else { 'R' });
    }
    Ok((opening, actors))
}

#[test]
fn each_road_of_each_rule_has_its_actors() {
    let ten: String = (1..=10).map(|row| format!(" offer:a{row}")).collect();
    for (text, expected, stones) in [
        ("pro h8 a1 k8", "OROR", "h8a1k8"),
        ("longpro h8 h9 l8", "OROR", "h8h9l8"),
        ("swap a1 b2 c3 swap", "OOORO", "a1b2c3"),
        ("swap2 a1 b2 c3 stay", "OOORR", "a1b2c3"),
        ("swap2 a1 b2 c3 extend d4 e5 stay", "OOORRROR", "a1b2c3d4e5"),
        ("swap2 a1 b2 c3 extend d4 e5 swap", "OOORRROO", "a1b2c3d4e5"),
        ("rif h8 h9 j10 swap a1 offer:g7 offer:g8 keep:g8", "OOORORROO", "h8h9j10a1g8"),
        ("yamaguchi h8 h9 j10 declare:1 stay a1 offer:g7 keep:g7", "OOOORRORR", "h8h9j10a1g7"),
        ("soosorv8 h8 i9 j6 stay a1 declare:2 swap offer:g7 offer:g8 keep:g7", "OOORRRORROO", "h8i9j6a1g7"),
        ("soosorv8 h8 i9 j6 swap a1 declare:1 swap offer:g7 keep:g7", "OOOROORORR", "h8i9j6a1g7"),
        ("taraguchi10 h8 swap h9 stay j10 swap k11 swap l12 stay", "ORORROROROO", "h8h9j10k11l12"),
        (
            &format!("taraguchi10 h8 stay h9 stay j10 stay k11 declare:10{ten} keep:a3"),
            "ORROORROOOOOOOOOOORR",
            "h8h9j10k11a3",
        ),
    ] {
        let (opening, actors) = play(text).unwrap();
        assert_eq!((&*actors, &*write_pos(opening.position().filled())), (expected, stones), "{text}");
        assert_eq!((opening.step(), &*opening.to_string()), (None, text));
    }
}

#[test]
fn an_illegal_act_gets_its_reason() {
    for (text, reason) in [
        ("pro h9", "this stone goes on the centre, and h9 is not there"),
        ("pro h8 h9 j10", "this stone goes outside the central 5x5, and j10 is not there"),
        ("longpro h8 h9 k8", "this stone goes outside the central 7x7, and k8 is not there"),
        ("pro h8 h9 k8 a1", "the opening is over"),
        ("swap a1 a1", "0,0 is occupied"),
        ("swap z1", "25,0 is off the 15x15 board"),
        ("swap a1 a2 a3 extend", "the next step is to swap or stay, not extend"),
        ("rif h8 h10", "this stone goes within the central 3x3, and h10 is not there"),
        ("rif h8 h9 h6 stay h7 offer:g6 offer:g6", "g6 is on offer already"),
        ("rif h8 h9 i8 stay i9 offer:g8 offer:j8", "j8 makes the same shape as the offer g8"),
        ("rif h8 h9 h6 stay h7 offer:g6 offer:g7 keep:i6", "i6 is not on offer"),
        ("yamaguchi h8 h9 h6 declare:0", "the number of offers is from 1 to 55"),
        ("soosorv8 h8 h9 h6 stay h7 declare:9", "the number of offers is from 1 to 8"),
        (
            "taraguchi10 h8 stay h9 stay h6 stay h7 declare:9",
            "the next step is to swap, stay or declare:10, not declare:9",
        ),
        (
            "taraguchi10 h8 stay h9 stay h6 stay h7 swap m8",
            "this stone goes within the central 9x9, and m8 is not there",
        ),
    ] {
        assert_eq!(play(text).unwrap_err().to_string(), reason);
    }
    assert_eq!(Opening::new(OpeningRule::Pro, Size::new(15, 8).unwrap(), Rule::Renju), Err(OpeningError::SmallBoard));
    assert_eq!(["Soosõrv-8", "Soosyrv 8"].map(str::parse), [Ok(OpeningRule::Soosorv8); 2]);
}

#[test]
fn random_legal_acts_end_in_a_legal_position_and_all_others_change_nothing() {
    let mut random = Random::new(13);
    for rule in OpeningRule::ALL.repeat(60) {
        let size = Size::new(random.between(9, 16).into(), random.between(9, 16).into()).unwrap();
        let mut opening = Opening::new(rule, size, random.pick(&Rule::ALL)).unwrap();
        while opening.step().is_some() {
            let legal = opening.legal_acts();
            let cell = Cell::new(random.below(17) as u8, random.below(17) as u8);
            let count = Act::Declare(random.below(12));
            for act in [Act::Place(cell), Act::Offer(cell), Act::Keep(cell), Act::Swap, Act::Extend, count] {
                let mut tried = opening.clone();
                let is_taken = tried.apply(act).is_ok();
                assert_eq!((is_taken, tried != opening), (legal.contains(&act), is_taken), "{opening} {act}");
                assert_eq!(act.to_string().to_uppercase().parse(), Ok(act));
            }
            opening.apply(random.pick(&legal)).unwrap();
        }
        let end = opening.position();
        let mut replayed = Position::new(size, end.rule());
        assert!(end.filled().iter().all(|&cell| replayed.play_checked(cell) == Ok(None)), "{opening}");
        assert!(replayed == *end && [3, 5].contains(&end.filled().len()), "{opening}");
        assert_eq!(opening.colour_of(opening.actor()), Colour::White);
        assert_eq!(opening.offers().len(), opening.declared().unwrap_or(0));
        assert_eq!(opening.rewound(opening.acts().len()), opening);
        assert!(rule.usual_rule() != Rule::Renju || RenjuOpening::of(end.filled(), size).is_some(), "{opening}");
    }
}

#[test]
fn twins_include_the_board_s_mirror_images_and_leave_enough_offers() {
    let mut symmetric = 0;
    for opening in RenjuOpening::all() {
        let start = Position::from_moves(board(), Rule::Renju, &opening.moves(board())).unwrap();
        for fourth in start.empty_cells().filter(|&cell| Zone::Within(3).contains(cell, board())) {
            let mut position = start.clone();
            position.play(fourth).unwrap();
            for symmetry in &Symmetry::all_of(&position)[1..] {
                symmetric += 1;
                for cell in position.empty_cells() {
                    let image = symmetry.image(cell, board());
                    assert!(image == cell || twin_offers(&position, cell).contains(&image));
                }
            }
            let redundant = redundant_offers(&position);
            let kept: HashSet<Cell> = position.empty_cells().filter(|cell| !redundant.contains(cell)).collect();
            assert!(kept.iter().all(|&cell| twin_offers(&position, cell).iter().all(|twin| !kept.contains(twin))));
            assert!(kept.len() >= 55);
        }
    }
    assert!(symmetric > 20);
}

#[test]
fn every_legal_start_is_one_of_the_26_in_every_orientation() {
    for (moves, name) in
        [("h8h9h10", "D1 Kansei"), ("h8h9h6", "D11 Zuisei"), ("h8i9i7", "I7 Hogetsu"), ("h8i9f6", "I13 Suisei")]
    {
        let cells = parse_pos(moves).unwrap();
        for symmetry in Symmetry::of_board(board()) {
            let image: Vec<Cell> = cells.iter().map(|&cell| symmetry.image(cell, board())).collect();
            assert_eq!(RenjuOpening::of(&image, board()).unwrap().to_string(), name);
        }
    }
    assert!(RenjuOpening::all().all(|opening| RenjuOpening::of(&opening.moves(board()), board()) == Some(opening)));
    for moves in ["h8h9", "h8h10h9", "h9h8h7", "h8h9h11"] {
        assert_eq!(RenjuOpening::of(&parse_pos(moves).unwrap(), board()), None);
    }
}
