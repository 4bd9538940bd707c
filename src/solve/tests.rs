use std::time::Duration;

use super::{table::ByKey, *};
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
    let Some(Win { first: attack, .. }) = solver.winning_move() else { return false };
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
        let Ok(Proof { kind, line }) = solver.prove(Kind::Vct, Budget::nodes(3000)) else { continue };
        let mut end = position.clone();
        let outcomes: Vec<_> = line.moves().iter().filter_map(|&cell| end.play(cell).unwrap()?.winner()).collect();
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

/// Whether the moves of the proof, or any fours, win within `plies` against every reply.
fn wins_within(solver: &mut Solver, plies: u32, known: &mut ByKey<bool>) -> bool {
    let (attacker, key) = (solver.board.to_move(), solver.board.key() ^ u64::from(plies));
    if solver.board.has(attacker, Threats::FIVE) || plies < 3 {
        return solver.board.has(attacker, Threats::FIVE);
    }
    if let Some(&wins) = known.get(&key) {
        return wins;
    }
    let of_proof = [solver.winning_move(), solver.tree.proving_move(&solver.board)];
    let fours = *solver.board.all_forcing(attacker);
    let wins = of_proof.into_iter().flatten().map(|win| win.first).chain(fours.iter()).any(|attack| {
        if !solver.board.is_legal(attack) {
            return false;
        }
        solver.board.play(attack);
        let replies = *solver.board.empty();
        let wins = !replies.is_empty()
            && !solver.board.has(!attacker, Threats::FIVE)
            && replies.iter().all(|reply| {
                let is_foul = !solver.board.is_legal(reply);
                solver.board.play(reply);
                let loses = is_foul || wins_within(solver, plies - 2, known);
                solver.board.undo();
                loses
            });
        solver.board.undo();
        wins
    });
    known.insert(key, wins);
    wins
}

#[test]
fn no_defence_outlasts_the_plies_of_a_proof() {
    let (mut long_wins, mut tight) = (0, 0);
    for position in samples::many(14, 400, 8) {
        let network = Network::embedded(position.rule());
        let mut solver = Solver::new(&position, &network);
        let Ok(Proof { line, .. }) = solver.prove(Kind::Vct, Budget::nodes(3000)) else { continue };
        let Score::Win(plies) = line.score() else { panic!("{line:?} is no win") };
        assert!(wins_within(&mut solver, plies, &mut ByKey::default()), "{line:?} in {position:?}");
        if plies > 5 {
            long_wins += 1;
            tight += usize::from(!wins_within(&mut solver, plies - 2, &mut ByKey::default()));
        }
    }
    assert!(long_wins >= 20 && 2 * tight > long_wins, "{tight} of {long_wins} long wins need all their plies");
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
            assert!(fours::replay(&mut board, &run).is_some(), "{} spoils {run:?} in {position:?}", point.cell());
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
    let solve = |widest| Solver::new(&position, &network).prove(widest, Budget::nodes(60_000)).map(|proof| proof.kind);
    assert_eq!([Kind::Vcf, Kind::Vct].map(solve), [Err(Unproven::Limit), Ok(Kind::Vct)]);
}
