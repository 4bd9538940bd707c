//! The verdict on a position, where the search and the solver each know something that the other does not.

use guzhi::{
    engine::{Engine, Limits, Line, Score},
    game::{Colour, Content, Position, Rule, Size, parse_pos},
    solve::{Kind, Unproven, prove},
};
use guzhi_study::{Defences, ForcedWin, Question, Verdict};

/// White wins, but not by threats alone.
const QUIET_WIN: &str = "h10j7h7i8g7i6f8g9h9";
/// Black threatens a VCT, and wins even if white stops that.
const THREATENED: &str = "h8h9j10g8i10";

fn freestyle(moves: &str) -> Position {
    Position::from_pos(Size::square(15).unwrap(), Rule::Freestyle, moves).unwrap()
}

fn composed(size: i64, black: &str, white: &str) -> Position {
    let mut position = Position::new(Size::new(size, size).unwrap(), Rule::Renju);
    for (cells, colour) in [black, white].into_iter().zip(Colour::BOTH) {
        parse_pos(cells).unwrap().into_iter().for_each(|cell| position.put(cell, Content::Stone(colour)).unwrap());
    }
    position
}

fn question(lines: usize, search_nodes: u64) -> Question {
    Question { lines, search: Limits::nodes(search_nodes), solver: Some(Limits::nodes(2_000_000)), distinct: false }
}

fn verdict(position: &Position, question: &Question) -> Verdict {
    Verdict::new(position, &mut Engine::new(), question, &mut |_| ()).unwrap()
}

fn assert_is_played_out(position: &Position, win: &Line) {
    let mut end = position.clone();
    let winners: Vec<_> = win.moves().iter().filter_map(|&cell| end.play(cell).unwrap()?.winner()).collect();
    assert_eq!(winners, [position.to_move()], "{win:?}");
    assert!(matches!(win.score(), Score::Win(plies) if win.moves().len() <= plies as usize), "{win:?}");
}

#[test]
fn a_win_that_only_the_search_proves_is_the_forced_win() {
    let position = freestyle(QUIET_WIN);
    assert_eq!(prove(&position, Kind::Vct, &Limits::nodes(2_000_000)), Err(Unproven::RuledOut));
    assert_eq!(verdict(&position, &question(1, 100)).forced_win, ForcedWin::RuledOut(Kind::Vct));
    let verdict = verdict(&position, &question(1, 100_000));
    assert_eq!(verdict.forced_win, ForcedWin::Proven(None, verdict.best().clone()));
    assert_is_played_out(&position, verdict.best());
}

#[test]
fn a_win_that_only_the_solver_proves_is_the_best_line() {
    let position = freestyle(&format!("{THREATENED}a1"));
    let alone = verdict(&position, &Question { solver: None, ..question(3, 10) });
    assert_eq!(alone.forced_win, ForcedWin::Unknown(Kind::Vct));
    let verdict = verdict(&position, &question(3, 10));
    assert_eq!(verdict.forced_win, ForcedWin::Proven(Some(Kind::Vct), verdict.best().clone()));
    assert_is_played_out(&position, verdict.best());
    assert!(verdict.lines.len() == 3 && verdict.lines[1..].iter().all(|line| line.cell() != verdict.best().cell()));
}

#[test]
fn the_shorter_of_two_wins_is_reported() {
    let (position, question) = (composed(15, "h10e9g8h8e7h7k6", "f11h11e6f6i5j5j4"), question(1, 50_000));
    let of_kind = ForcedWin::of_kind(&position, Kind::Vct, &mut Engine::new(), &question).unwrap();
    for forced_win in [verdict(&position, &question).forced_win, of_kind] {
        let ForcedWin::Proven(Some(Kind::Vct), win) = forced_win else { panic!("{forced_win:?}") };
        assert_eq!(win.score(), Score::Win(7));
        assert_is_played_out(&position, &win);
    }
}

#[test]
fn moves_that_mirror_each_other_have_one_score() {
    let lines = |distinct| verdict(&freestyle("h8"), &Question { distinct, ..question(8, 5000) }).lines;
    let (all, distinct) = (lines(false), lines(true));
    let scores: Vec<Score> = all.iter().map(Line::score).collect();
    assert_eq!(scores, [[distinct[0].score(); 4], [distinct[1].score(); 4]].concat());
    assert!(all[1..].iter().all(|line| line.cell() != all[0].cell()));
}

#[test]
fn with_only_a_foul_left_the_position_is_lost_and_not_even() {
    // The last cell, c1, makes six in a row.
    let position = composed(6, "a1b1d1e1f1 c2d2 a3b3e3f3 c4d4 a5b5e5f5 c6d6", "a2b2e2f2 c3d3 a4b4e4f4 c5d5 a6b6e6f6");
    assert_eq!((position.legal_moves(), position.outcome()), (Vec::new(), None));
    let verdict = verdict(&position, &question(1, 100));
    assert_eq!((verdict.best().score().win_rate(), verdict.forced_win), (0.0, ForcedWin::Lost(2)));
}

#[test]
fn a_move_that_stops_the_threats_but_loses_is_no_defence() {
    let mut defences = Defences::new(&freestyle(THREATENED));
    defences.narrow(&Limits::nodes(20_000), &mut |_| ());
    defences.undecided.clear();
    assert!(!defences.holding.is_empty());
    defences.search(&mut Engine::new(), &Limits::nodes(3_000_000), &mut |_| ()).unwrap();
    assert_eq!(defences.holding, []);
}
