use std::{collections::HashSet, time::Duration};

use super::*;
use crate::{
    game::{
        Colour, Outcome, Rule, Size,
        samples::{self, after},
    },
    random::Random,
    search::MAX_DEPTH,
};

fn has_five(position: &Position, colour: Colour) -> bool {
    position.empty_cells().any(|cell| position.makes_five(cell, colour))
}

/// Whether the side to move has a four that no stone stops, not even a foul, from the rules alone.
fn has_winning_four(position: &Position) -> bool {
    let us = position.to_move();
    position.empty_cells().any(|cell| {
        let (next, outcome) = after(position, cell);
        let loses = |reply| match after(&next, reply) {
            (_, Some(Outcome::Five(_))) => false,
            (last, _) => has_five(&last, us),
        };
        outcome.is_none() && has_five(&next, us) && next.empty_cells().all(loses)
    })
}

/// 0 for a foul, 1 if the enemy makes five next, 2 if it has a winning four, 3 for other moves, 4 for a five.
fn safety(position: &Position, cell: Cell) -> u8 {
    match after(position, cell) {
        (_, Some(Outcome::Foul)) => 0,
        (_, Some(Outcome::Five(_))) => 4,
        (next, _) if has_five(&next, next.to_move()) => 1,
        (next, _) if has_winning_four(&next) => 2,
        _ => 3,
    }
}

#[test]
fn the_smallest_search_takes_a_five_blocks_a_four_and_answers_a_three() {
    let depth = |depth| Limits { depth: Some(depth), ..Limits::default() };
    let times = [0, 200].map(|micros| Limits::time(Duration::from_micros(micros)));
    let limits = [&times[..], &[1, 2, 7, 50, 1000].map(Limits::nodes), &[1, 2, 4].map(depth)].concat();
    let mut engines = Rule::ALL.map(|_| Engine::new());
    for position in samples::many(21, 150, 9) {
        for limits in &limits {
            let engine = &mut engines[position.rule() as usize];
            engine.forget();
            let cell = engine.think(&position, limits).unwrap().best().cell();
            let ours = safety(&position, cell);
            let is_better = |other| {
                if ours == 3 { has_five(&position, position.to_move()) } else { safety(&position, other) > ours }
            };
            assert!(ours == 4 || !position.empty_cells().any(is_better), "{cell} with {limits:?} in {position:?}");
        }
    }
}

#[test]
fn an_announced_result_comes_true_in_time() {
    let (mut engines, mut announced) = (Rule::ALL.map(|_| Engine::new()), 0);
    for start in samples::many(22, 60, 12) {
        let (mut position, mut promises) = (start.clone(), Vec::new());
        let engine = &mut engines[start.rule() as usize];
        engine.forget();
        let outcome = loop {
            let (us, stones) = (position.to_move(), position.filled().len());
            let report = engine.think(&position, &Limits::nodes(1500)).unwrap();
            match report.best().score() {
                Score::Win(plies) => promises.push((us, stones + plies as usize)),
                Score::Loss(plies) => promises.push((!us, stones + plies as usize)),
                Score::Value(_) if stones > start.filled().len() + 10 && promises.is_empty() => break None,
                Score::Value(_) => {}
            }
            if let Some(outcome) = position.play(report.best().cell()).unwrap() {
                break outcome.winner();
            }
        };
        announced += usize::from(promises.len() > 4);
        for (winner, stones) in promises {
            assert!(outcome == Some(winner) && position.filled().len() <= stones, "{stones} in {position:?}");
        }
    }
    assert!(announced > 30, "only {announced} long wins were tried");
}

#[test]
fn each_move_of_an_announced_win_brings_it_two_plies_nearer() {
    let mut long_wins = 0;
    let (mut attackers, mut defenders) = (Rule::ALL.map(|_| Engine::new()), Rule::ALL.map(|_| Engine::new()));
    for mut position in [samples::runs_of_many_lengths()].into_iter().chain(samples::many(23, 150, 13)) {
        let (attacker, defender) = (&mut attackers[position.rule() as usize], &mut defenders[position.rule() as usize]);
        attacker.forget();
        let mut report = attacker.think(&position, &Limits::nodes(2000)).unwrap();
        long_wins += usize::from(matches!(report.best().score(), Score::Win(9..)));
        while let Score::Win(promised) = report.best().score()
            && position.play(report.best().cell()).unwrap().is_none()
        {
            let reply = defender.think(&position, &Limits::nodes(500)).unwrap().best().cell();
            if position.play(reply).unwrap().is_some() {
                break;
            }
            // The proof must be found again even if it has dropped out of the table.
            attacker.memory.forget();
            report = attacker.think(&position, &Limits::nodes(300_000)).unwrap();
            let score = report.best().score();
            assert!(
                matches!(score, Score::Win(plies) if plies + 2 <= promised),
                "{score} after M{promised} in {position:?}"
            );
        }
    }
    assert!(long_wins > 20, "only {long_wins} long wins were tried");
}

#[test]
fn a_promise_holds_only_one_reply_further_on() {
    let position = opening("h8a1i8a3j8a5");
    let report = Engine::new().think(&position, &Limits::nodes(0)).unwrap();
    let promise = Promise::made_by(&report, &position).unwrap();
    let plies_after =
        |start: &str, rest: &str| promise.plies_in(&opening(&[start, &report.best().cell().pos(), rest].concat()));
    assert_eq!([plies_after("h8a1i8a3j8a5", "o1"), plies_after("j8a5i8o1h8a1", "a3")], [Some(1); 2]);
    for (start, rest) in [("h8a1i8a3j8a5", ""), ("h8a1i8a3j8a5", "o1o3o5"), ("h8a1i8a3j9a5", "o1")] {
        assert_eq!(plies_after(start, rest), None, "{start} {rest}");
    }
}

#[test]
fn a_quiet_win_in_five_needs_no_search() {
    let report = Engine::new().think(&samples::quiet_win_in_five(), &Limits::nodes(0)).unwrap();
    assert_eq!(report.best().score(), Score::Win(5));
}

#[test]
fn the_best_moves_are_distinct_and_in_order_wherever_the_search_ends() {
    let rank = |line: &Line| match line.score() {
        Score::Win(plies) => (1, -(plies as i32)),
        Score::Value(value) => (0, value),
        Score::Loss(plies) => (-1, plies as i32),
    };
    let (mut engines, mut random) = (Rule::ALL.map(|_| Engine::new()), Random::new(24));
    for position in std::iter::repeat_n(opening("h8h9h6i10"), 30).chain(samples::many(24, 40, 12)) {
        let engine = &mut engines[position.rule() as usize];
        let level = random.pick(&["10", "10", "7"]).parse().unwrap();
        engine.set_options(Options {
            level,
            seed: random.pick(&[0, 5]),
            threads: random.pick(&[1, 1, 2]),
            ..Options::default()
        });
        let request = Request { lines: random.pick(&[2, 5, 5, 200]), banned: Vec::new() };
        let mut check = |report: &Report| {
            assert!(report.lines.iter().rev().map(rank).is_sorted(), "{report:?} in {position:?}");
            assert_eq!(report.lines.iter().map(Line::cell).collect::<HashSet<_>>().len(), report.lines.len());
        };
        let last = engine.analyse(&position, &Limits::nodes(random.below(6000) as u64), &request, &mut check);
        check(&last.unwrap());
    }
}

#[test]
fn threads_share_a_node_limit_and_leave_a_level_as_it_is() {
    let think = |threads, level: &str| {
        let mut engine = Engine::new();
        engine.set_options(Options { threads, level: level.parse().unwrap(), ..Options::default() });
        engine.think(&opening("c3m12"), &Limits::nodes(20_000)).unwrap()
    };
    // A helper that is dismissed may leave a few of its nodes unused.
    assert!((19_000..20_100).contains(&think(4, "10").nodes));
    let [alone, together] = [1, 4].map(|threads| think(threads, "7"));
    assert_eq!((alone.nodes, alone.lines), (together.nodes, together.lines));
}

fn opening(moves: &str) -> Position {
    Position::from_pos(Size::square(15).unwrap(), Rule::Standard, moves).unwrap()
}

#[test]
fn histories_outlive_the_table_but_not_the_rule() {
    let last_after = |earlier: Option<Rule>| {
        let mut engine = Engine::new();
        if let Some(rule) = earlier {
            let position = Position::from_pos(Size::square(15).unwrap(), rule, "c3d5").unwrap();
            engine.think(&position, &Limits::nodes(5000)).unwrap();
        }
        // This depth wants a much larger table.
        let report = engine.think(&opening("c3d5f4e4"), &Limits { depth: Some(8), ..Limits::default() }).unwrap();
        (report.nodes, report.lines)
    };
    let fresh = last_after(None);
    assert_ne!(last_after(Some(Rule::Standard)), fresh);
    assert_eq!(last_after(Some(Rule::Freestyle)), fresh);
}

#[test]
fn a_panic_in_the_search_still_gives_the_right_move() {
    let (position, mut panics) = (opening("h8h9i8a1j8"), 0);
    for threads in [1, 2] {
        let mut engine = Engine::new();
        engine.set_options(Options { threads, ..Options::default() });
        let mut fail = |_: &Report| {
            panics += 1;
            std::panic::panic_any(fallback::Provoked)
        };
        let report =
            engine.analyse(&position, &Limits::nodes(u64::MAX), &Request { lines: 1, banned: vec![] }, &mut fail);
        let report = report.unwrap();
        assert!(["g8", "k8"].contains(&report.best().cell().pos().as_str()));
        assert_eq!(report.fallback, Some(Fallback::Panic));
    }
    assert_eq!(panics, 2);
}

#[test]
#[should_panic(expected = "a bug")]
fn any_other_panic_fails_its_test() {
    let request = Request { lines: 1, banned: vec![] };
    Engine::new().analyse(&opening("h8"), &Limits::nodes(5000), &request, &mut |_| panic!("a bug")).ok();
}

#[test]
fn a_finished_game_gets_a_move_that_is_marked_as_a_fallback() {
    let mut position = opening("a1a2b1b2c1c2d1d2");
    position.play(Cell::new(4, 0)).unwrap();
    assert_eq!(Engine::new().think(&position, &Limits::nodes(100)).unwrap().fallback, Some(Fallback::GameOver));
}

#[test]
fn a_table_too_large_to_allocate_only_shrinks() {
    let mut engine = Engine::new();
    engine.set_options(Options { max_table: Some(u64::MAX), ..Options::default() });
    let limits = Limits { depth: Some(MAX_DEPTH), ..Limits::default() };
    let report = engine.think(&opening("h8a1i8a3j8a5"), &limits).unwrap();
    // Only a search gives a proof.
    assert_eq!((report.best().score(), report.fallback), (Score::Win(3), None));
}

#[test]
fn the_fallback_prefers_a_five_to_a_block_and_any_cell_to_a_foul() {
    assert_eq!(fallback::choose(&opening("a1a2b1b2c1c2d1d2")).pos(), "e1");
    assert_eq!(fallback::choose(&opening("a1a2b1b2c1c2d1")).pos(), "e1");
    let (position, fouls) = samples::drawn(Rule::Renju, "X X X * X X/. . . O/. . . O/. . . O/. . . O/. . . X");
    assert_ne!(fallback::choose(&position), fouls[0]);
}

#[test]
fn seeds_vary_the_opening_and_each_repeats() {
    let game = |seed| {
        let (mut engine, mut position) = (Engine::new(), opening(""));
        engine.set_options(Options { seed, ..Options::default() });
        for _ in 0..5 {
            position.play(engine.think(&position, &Limits::nodes(2000)).unwrap().best().cell()).unwrap();
        }
        position.filled().to_vec()
    };
    assert_eq!(game(3), game(3));
    assert!((0..6).map(game).collect::<HashSet<_>>().len() >= 4);
}

#[test]
fn swap2_proposes_an_even_game_and_takes_the_better_side_of_an_uneven_one() {
    let (mut engine, limits) = (Engine::new(), Limits::nodes(200_000));
    let proposal = engine.balance(&opening(""), 3, 0, &limits).unwrap();
    let position = Position::from_moves(opening("").size(), Rule::Standard, &proposal).unwrap();
    let win_rate = engine.think(&position, &limits).unwrap().best().score().win_rate();
    assert!((0.38..0.62).contains(&win_rate), "{win_rate} for {proposal:?}");
    assert!(matches!(engine.answer_swap2(&opening("h8a1i8"), &limits, &mut |_| ()), Ok(Swap2::Swap)));
    assert!(matches!(engine.answer_swap2(&opening("a1h8o1i8a15"), &limits, &mut |_| ()), Ok(Swap2::Play(_))));
}

#[test]
fn balancing_reports_the_moves_that_it_ends_on() {
    for count in [1, 2] {
        let mut last = None;
        let mut remember = |report: &Report| last = Some(report.best().moves()[..count].to_vec());
        let moves = Engine::new().watch_balance(&opening("c3d5"), count, 0, &Limits::nodes(60_000), &mut remember);
        assert_eq!(Some(moves.unwrap()), last);
    }
    let report = Engine::new().think(&opening("h8a1i8a3j8a5"), &Limits::nodes(0)).unwrap();
    let earlier = |moves: usize| report.seen_from_before(&[Cell::new(0, 4); 2][..moves]).best().score();
    assert_eq!([0, 1, 2].map(earlier), [Score::Win(3), Score::Loss(4), Score::Win(5)]);
}

#[test]
fn a_five_after_the_draw_is_neither_a_win_nor_a_loss() {
    // Black has an open three, and then white is to move against an open four.
    for (moves, plies, verdict) in [("h8a1i8a3j8a5", 3, Score::Win(3)), ("h8a1i8a3j8a5k8", 2, Score::Loss(2))] {
        let position = Position::from_pos(Size::square(15).unwrap(), Rule::Freestyle, moves).unwrap();
        let (mut engine, stones) = (Engine::new(), position.filled().len());
        // A game that is past its limit goes on as if it had none.
        for (last_stone, is_drawn) in [(stones + plies, false), (stones + plies - 1, true), (stones, false)] {
            engine.set_draw_rule(DrawRule::Stones(last_stone));
            let report = engine.analyse(&position, &Limits::depth(6), &Request::lines(1), &mut |_| ()).unwrap();
            let expected = if is_drawn { Score::Value(0) } else { verdict };
            assert_eq!(report.best().score(), expected, "{moves} to {last_stone} stones");
        }
    }
}

#[test]
fn gomocup_ends_only_renju_on_15x15_early() {
    for (rule, side, last_stone) in [(Rule::Renju, 15, Some(200)), (Rule::Renju, 20, None), (Rule::Caro9, 15, None)] {
        assert_eq!(DrawRule::Gomocup.last_stone(&Position::new(Size::square(side).unwrap(), rule)), last_stone);
    }
}
