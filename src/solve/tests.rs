use std::time::Duration;

use super::*;
use crate::game::{
    Colour, Rule,
    samples::{self, after},
};

fn fives(position: &Position, colour: Colour) -> Vec<Cell> {
    position.empty_cells().filter(|&cell| position.makes_five(cell, colour)).collect()
}

/// The plain checker. The solver names the attacker's moves, and the referee tries every reply.
fn proof_holds(position: &Position, solver: &mut Solver, checked: &mut ByKey<()>) -> bool {
    if checked.insert(solver.board.key(), ()).is_some() {
        return true;
    }
    let attacker = position.to_move();
    let Some(attack) = solver.winning_move() else { return false };
    let (attacked, outcome) = after(position, attack.cell());
    if let Some(outcome) = outcome {
        return outcome.winner() == Some(attacker);
    }
    let threats = fives(&attacked, attacker);
    solver.board.play(attack);
    let holds = attacked.empty_cells().all(|reply| match after(&attacked, reply) {
        (_, Some(outcome)) => outcome.winner() == Some(attacker),
        (next, None) if threats.iter().any(|&five| five != reply && next.makes_five(five, attacker)) => true,
        (next, None) => {
            solver.board.play(reply.into());
            let holds = proof_holds(&next, solver, checked);
            solver.board.undo();
            holds
        }
    });
    solver.board.undo();
    holds
}

/// Whether at most `limit` fours and a five win, from the rules alone.
fn wins_by_fours(position: &Position, limit: u32) -> bool {
    let us = position.to_move();
    let four_wins = |cell| {
        let (attacked, outcome) = after(position, cell);
        let threats = fives(&attacked, us);
        let loses = |reply| match after(&attacked, reply) {
            (_, Some(outcome)) => outcome.winner() == Some(us),
            (next, None) => {
                threats.iter().any(|&five| five != reply && next.makes_five(five, us))
                    || wins_by_fours(&next, limit - 1)
            }
        };
        outcome.is_none() && !threats.is_empty() && attacked.empty_cells().all(loses)
    };
    !fives(position, us).is_empty() || (limit > 0 && position.empty_cells().any(four_wins))
}

#[test]
fn every_proof_holds_against_every_defence() {
    let mut threat_proofs = 0;
    for position in samples::many(11, 120, 8) {
        let network = Network::embedded(position.rule());
        let mut solver = Solver::new(&position, &network);
        let Verdict::Win(kind, line) = solver.solve(Kind::Vct, Budget::nodes(3000)) else { continue };
        let mut end = position.clone();
        let outcomes: Vec<_> = line.iter().filter_map(|&cell| end.play(cell).unwrap()?.winner()).collect();
        assert_eq!(outcomes, [position.to_move()], "{line:?} in {position:?}");
        assert!(proof_holds(&position, &mut solver, &mut ByKey::default()), "{position:?}");
        assert_eq!(
            kind == Kind::Vct,
            solve(&position, Kind::Vcf, &Limits::time(Duration::MAX)) == Verdict::None,
            "{position:?}"
        );
        threat_proofs += usize::from(kind == Kind::Vct);
    }
    assert!(threat_proofs >= 10, "only {threat_proofs} proofs needed more than fours");
}

#[test]
fn no_stone_outside_the_zone_spoils_a_run_of_fours() {
    let (mut long_runs, mut outside) = (0, 0);
    for position in samples::many(13, 6000, 15) {
        let mut board = Board::new(&position);
        board.pass();
        let run = Fours::new().within(&mut board, 4);
        let Some((zone, run)) = run.and_then(|run| Some((fours::relevance_zone(&mut board, &run)?, run))) else {
            continue;
        };
        board.pass();
        for point in board.empty().without(&zone).iter() {
            if !board.is_legal(point) {
                continue;
            }
            board.play(point);
            assert!(fours::still_wins(&mut board, &run), "{} spoils {run:?} in {position:?}", point.cell());
            board.undo();
            outside += 1;
        }
        long_runs += usize::from(run.len() > 1);
    }
    assert!(long_runs >= 300 && outside >= 10_000, "only {long_runs} long runs and {outside} cells");
}

#[test]
fn no_short_vcf_is_missed() {
    let without = samples::many(12, 60, 8)
        .filter(|position| solve(position, Kind::Vcf, &Limits::time(Duration::MAX)) == Verdict::None);
    assert!(without.inspect(|position| assert!(!wins_by_fours(position, 3), "{position:?}")).count() > 50);
}

#[test]
fn a_win_in_five_is_shown_neither_longer_nor_cut_short_by_a_needless_foul() {
    // The cell that white wants next is a foul, which black is not forced to play.
    let verdict = solve(&samples::quiet_win_in_five(), Kind::Vct, &Limits::time(Duration::MAX));
    assert!(matches!(&verdict, Verdict::Win(Kind::Vct, line) if (4..=5).contains(&line.len())), "{verdict:?}");
}

#[test]
fn two_open_twos_that_cross_win_by_threats_only() {
    let (position, _) = samples::drawn(Rule::Standard, "./././. . . . . . X/. . . . . . X/. . . . X X");
    assert_eq!(solve(&position, Kind::Vcf, &Limits::time(Duration::MAX)), Verdict::None);
    assert!(matches!(solve(&position, Kind::Vct, &Limits::time(Duration::MAX)), Verdict::Win(Kind::Vct, _)));
    assert_eq!(solve(&position, Kind::Vct, &Limits::time(Duration::ZERO)), Verdict::Unknown);
    let (lone_stone, _) = samples::drawn(Rule::Standard, "./././. . . X");
    assert_eq!(solve(&lone_stone, Kind::Vct, &Limits::time(Duration::MAX)), Verdict::None);
}

#[test]
fn fours_that_are_too_many_to_finish_leave_room_for_threats() {
    let (threes, dead) = ("X X X . . # X X X . . #", "# ".repeat(15));
    let twos = "./././. . . . . . X/. . . . . . X/. . . . X X/.";
    let (position, _) =
        samples::drawn(Rule::Standard, &[threes, &dead, threes, &dead, twos, &dead, threes, &dead, threes].join("/"));
    let network = Network::embedded(position.rule());
    let solve = |widest| Solver::new(&position, &network).solve(widest, Budget::nodes(60_000));
    assert_eq!(solve(Kind::Vcf), Verdict::Unknown);
    assert!(matches!(solve(Kind::Vct), Verdict::Win(Kind::Vct, _)));
}
