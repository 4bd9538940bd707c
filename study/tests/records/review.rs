//! Reviews and explanations, in positions whose verdict the rules decide.

use guzhi::{
    article::TrialEnd,
    engine::{Engine, Limits, Score, Stop},
    game::{Colour, Outcome, Rule},
};
use guzhi_study::{Branch, Explanation, Mark, Record, Review, ReviewedMove, read_position, write_sgf};

use crate::{main_line, one, variations};

/// Black, and then white, could make five and does not.
const BLUNDERS: &str = "h8 a1 i8 b1 j8 c1 k8 d1 o15 pass g8";

fn review(branch: &Branch) -> Review {
    Review::new(branch, Rule::Freestyle, &mut Engine::new(), &Limits::nodes(300)).unwrap()
}

fn blunders() -> Record {
    read_position(BLUNDERS, None).unwrap()
}

#[test]
fn a_dealt_move_gets_no_blame_and_a_pass_does() {
    let mut record = blunders();
    record.dealt = 9;
    let review = review(&Branch::main(&record));
    let marks: Vec<_> = review.moves.iter().filter_map(|reviewed| Some((reviewed.number, reviewed.mark?))).collect();
    assert_eq!((marks, review.outcome), (vec![(10, Mark::MissedWin)], Some(Outcome::Five(Colour::Black))));
    assert!(review.moves[..9].iter().all(|reviewed| reviewed.is_dealt && reviewed.loss == 0.0));
}

#[test]
fn an_annotated_game_keeps_its_main_line_and_gains_the_better_moves() {
    let mut record = blunders();
    record.dealt = 9;
    let text = write_sgf(&review(&Branch::main(&record)).annotate(&record));
    assert!(text.contains("W[tt]C[Win rate 0.0%: a missed win. Better is e1, at 100.0%.]BM[1]"), "{text}");
    assert_eq!(variations(&one("sgf", text)), [main_line(&record), BLUNDERS.replace("pass g8", "e1")]);
}

#[test]
fn a_stone_set_up_after_a_move_is_not_that_move_s_fault() {
    // Black's open four would win, but the record then hands white a four and the move.
    let record = one("sgf", "(;SZ[15]AB[hh:jh];B[kh];AW[aa:da];W[ea])");
    let rates: Vec<f64> = review(&Branch::main(&record)).moves.iter().map(|reviewed| reviewed.win_rate).collect();
    assert_eq!(rates, [1.0, 1.0]);
}

#[test]
fn a_review_can_start_late_and_be_stopped() {
    let (record, stop) = (blunders(), Stop::default());
    let numbers = |limits: &Limits| {
        let mut halt = |_: &_| stop.set();
        let review = Review::after(8, &Branch::main(&record), Rule::Freestyle, &mut Engine::new(), limits, &mut halt);
        review.map(|review| (review.moves.iter().map(|reviewed| reviewed.number).collect(), review.was_stopped))
    };
    assert_eq!(numbers(&Limits::nodes(300).with_stop(stop.clone())), Ok((vec![11], true)));
    assert_eq!(numbers(&Limits::nodes(300)), Ok((vec![9, 10, 11], false)));
}

#[test]
fn each_cut_is_borne_out_by_the_whole_arithmetic() {
    let record = read_position("c3 a1 d3 o15 e3 o1", None).unwrap();
    let explanation = Explanation::new(&Branch::main(&record).end(Rule::Renju).unwrap().0, None).unwrap();
    let (mut best, mut cuts) = (None, [0, 0]);
    for (trial, explained) in &explanation.candidates {
        assert_eq!((trial.bound, trial.score), (best, explained.stone.score));
        assert_eq!(trial.end == TrialEnd::BestSoFar, Some(explained.value) > best);
        match trial.end {
            TrialEnd::FirstCut => cuts[0] += usize::from(Some(trial.score) <= best),
            TrialEnd::SecondCut(_, reply) => cuts[1] += usize::from(Some(trial.score - reply) <= best),
            _ => best = Some(explained.value),
        }
    }
    let uncut = explanation.candidates.iter().filter(|(trial, _)| trial.end == TrialEnd::BestSoFar).count();
    assert!(cuts[0] > 0 && cuts[1] > 0 && cuts[0] + cuts[1] + uncut == explanation.candidates.len());
    assert_eq!(best, Some(explanation.chosen.value));
}

#[test]
fn a_review_agrees_with_itself_at_any_effort() {
    let mut lost_positions = 0;
    // With few nodes, a win is often proven only after the reply to it has been scored.
    let games = ["h10j7h7i8g7i6f8g9h9h8e9h6g10", "h7i8h9j9g7j7g8j10j8i10", "h8h9j10g8i10g10i9g7g9i8j7f11e12k7j9j8k8"];
    for (moves, nodes) in games.into_iter().flat_map(|moves| [300, 1000, 3000, 6000].map(|nodes| (moves, nodes))) {
        let (record, limits) = (read_position(moves, None).unwrap(), Limits::nodes(nodes));
        let review = Review::new(&Branch::main(&record), Rule::Freestyle, &mut Engine::new(), &limits).unwrap();
        let is_best = |reviewed: &ReviewedMove| reviewed.ply.played.cell == Some(reviewed.best.cell());
        for reviewed in &review.moves {
            let best_rate = f64::from(reviewed.best.score().win_rate());
            assert!((reviewed.win_rate + reviewed.loss - best_rate).abs() < 0.001, "{reviewed:?} at {nodes}");
            assert!(reviewed.loss >= 0.0 && (reviewed.loss == 0.0 || !is_best(reviewed)), "{reviewed:?} at {nodes}");
        }
        for (earlier, reply) in review.moves.iter().zip(&review.moves[1..]) {
            if let (Score::Win(plies), true) = (earlier.best.score(), is_best(earlier)) {
                lost_positions += 1;
                assert!(matches!(reply.best.score(), Score::Loss(left) if left < plies), "{reply:?} at {nodes}");
                assert_eq!((reply.win_rate, reply.loss, reply.mark, reply.better()), (0.0, 0.0, None, None));
            }
        }
    }
    assert!(lost_positions >= 10, "only {lost_positions}");
}
