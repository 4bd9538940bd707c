use std::sync::Arc;

use super::{
    Budget, Goal, Histories, PLY, Params, SearchResult, Table, Task,
    budget::NodePool,
    node::Searcher,
    query::Query,
    score::{INFINITE, NEARLY_WON},
    selectivity::Kind,
    table::{Bound, Entry},
};
use crate::{
    game::{Position, Rule, Size, samples},
    nnue::{Estimate, Evaluator, Network, Simd, Uncertainty, Weights, layout},
    threats::{Board, Point},
};

/// No pruning, reduction, extension or run of fours.
fn without_gambles() -> Params {
    const NEVER: i32 = 1_000_000;
    Params {
        long_percent: 0,
        parent_percent: 0,
        parent_percent_worse: 0,
        parent_percent_per_swing: 0,
        skew: 0,
        correction_rate: 0,
        forecast_percent: 0,
        table_slack: 0,
        trim_surplus: 0,
        trim_deficit: 0,
        trim_deficit_deep: 0,
        trim_calm: 0,
        trim_calm_deep: 0,
        three_cost: PLY,
        defence_cost: PLY,
        four_cost: PLY,
        defence_surcharge: 0,
        three_surcharge: 0,
        four_surcharge: 0,
        unknown_node_depth: NEVER,
        futility_base: NEVER,
        razor_base: NEVER,
        gap_base: NEVER,
        count_base: NEVER,
        reduce_base: -NEVER,
        singular_depth: NEVER,
        win_depth: -NEVER,
        vcf_floor: -NEVER,
        ..Params::TUNED
    }
}

fn searcher<'a>(task: &Task<'a>, histories: &'a mut Histories) -> Searcher<'a> {
    Searcher::new(task, histories, NodePool::default())
}

fn search_afresh(task: &Task) -> SearchResult {
    super::search(task, &mut Histories::default(), &mut |_| ())
}

/// The plain twin, with no window and no table. All wins are alike to it.
fn minimax(board: &mut Board, evaluator: &mut Evaluator, plies: i32) -> i32 {
    let (moves, plies): (Vec<Point>, i32) = if board.static_win().is_some() {
        return NEARLY_WON;
    } else if board.empty().is_empty() {
        return 0;
    } else if board.faces_five() {
        (board.blocks().collect(), plies)
    } else if plies == 0 {
        return evaluator.value(board);
    } else {
        (board.defences().map_or_else(|| board.nearby(), |defences| defences.moves).iter().collect(), plies - 1)
    };
    moves.into_iter().fold(-NEARLY_WON, |best, point| {
        if !board.is_legal(point) {
            return best;
        }
        board.play(point);
        let score = -minimax(board, evaluator, plies);
        board.undo();
        best.max(score)
    })
}

/// The table gives a position one value however it came about, so the last two stones must not count here.
fn network_without_history(rule: Rule) -> Arc<Network> {
    let file = Weights::file(|side| {
        let mut weights = Weights::embedded().side(side);
        weights.head[layout::HOT_LAYERS[layout::LAST_STONE].weights.start..layout::STONE_TRUNK_WEIGHTS.end].fill(0);
        weights
    });
    Network::new(Weights::new(&file).unwrap(), rule)
}

#[test]
fn without_its_gambles_the_search_is_minimax() {
    let (params, mut undecided) = (without_gambles(), 0);
    let networks = Rule::ALL.map(network_without_history);
    for position in samples::many(41, 150, 9) {
        let (mut board, network, table) =
            (Board::new(&position), networks[position.rule() as usize].clone(), Table::new(1 << 16));
        let Some(point) = board.nearby().iter().find(|&point| board.is_legal(point)) else { continue };
        if board.static_win().is_some() {
            continue;
        }
        let task = Task { params: &params, ..Task::new(&board, &network, &table, Budget::nodes(u64::MAX)) };
        let query = Query { alpha: -INFINITE, beta: INFINITE, depth: 2 * PLY, ply: 0, kind: Kind::Principal };
        let score = searcher(&task, &mut Histories::default()).try_move(point, query, true, 0);

        let mut evaluator = Evaluator::new(&network, &board, Simd::fastest());
        board.play(point);
        assert_eq!(score.clamp(-NEARLY_WON, NEARLY_WON), -minimax(&mut board, &mut evaluator, 2), "{position:?}");
        undecided += usize::from(score.abs() < NEARLY_WON);
    }
    assert!(undecided >= 20, "only {undecided}");
}

#[test]
fn a_node_that_is_not_searched_keeps_what_a_shallower_search_found() {
    let position = Position::from_pos(Size::square(15).unwrap(), Rule::Freestyle, "h8i9").unwrap();
    let (board, network) = (Board::new(&position), Network::embedded(position.rule()));
    let point = board.nearby().iter().next().unwrap();
    for (value, score, bound) in [(500, -900, Bound::AtMost), (-500, 900, Bound::AtLeast)] {
        let (table, estimate) =
            (Table::new(1 << 16), Estimate { value, uncertainty: Uncertainty { fall: 100, rise: 100 } });
        table.put(board.key_after(point), 1, Entry { depth: PLY, ..Entry::leaf(score, bound, Point::NONE, estimate) });
        let task = Task::new(&board, &network, &table, Budget::nodes(u64::MAX));
        let query = Query { alpha: 0, beta: 1, depth: 2 * PLY, ply: 0, kind: Kind::Cut };
        let found = -searcher(&task, &mut Histories::default()).try_move(point, query, true, 0);
        assert_eq!(found.signum(), score.signum(), "{found} after a search found {score}");
    }
}

#[test]
fn a_side_that_seems_lost_still_finds_its_run_of_fours() {
    let networks = Rule::ALL.map(Network::embedded);
    let mut runs = 0;
    for position in samples::many(43, 300, 15) {
        let (board, table) = (Board::new(&position), Table::new(1 << 12));
        let task = Task::new(&board, &networks[position.rule() as usize], &table, Budget::nodes(u64::MAX));
        let mut histories = Histories::default();
        let mut searcher = searcher(&task, &mut histories);
        if searcher.board.static_win().is_none() && searcher.root_run_of_fours(task.last_ply).is_some() {
            let value = -Params::TUNED.vcf_floor - 200;
            let query = Query { alpha: value + 50, beta: value + 51, depth: 0, ply: 0, kind: Kind::Cut };
            assert!(searcher.leaf(query, Estimate { value, ..Estimate::default() }, None) > NEARLY_WON, "{position:?}");
            runs += 1;
        }
    }
    assert!(runs >= 3, "only {runs}");
}

#[test]
fn two_orders_of_the_same_moves_share_the_first_value_found() {
    let start = Position::from_pos(Size::square(15).unwrap(), Rule::Freestyle, "h8i9").unwrap();
    let (board, network, table) = (Board::new(&start), Network::embedded(start.rule()), Table::new(1 << 16));
    let (params, near) = (without_gambles(), Vec::from_iter(board.nearby().iter()));
    let task = Task { params: &params, ..Task::new(&board, &network, &table, Budget::nodes(u64::MAX)) };
    let query = Query { alpha: -INFINITE, beta: INFINITE, depth: 0, ply: 2, kind: Kind::Principal };
    let [first, second] = [[10, 20, 30], [30, 20, 10]].map(|order| {
        let (mut histories, [a, b, last]) = (Histories::default(), order.map(|at| near[at]));
        let mut searcher = searcher(&task, &mut histories);
        [a, b].into_iter().for_each(|point| searcher.play(point));
        let searched = -searcher.try_move(last, query, true, 0);
        searcher.play(last);
        (searcher.evaluator.value(&searcher.board), searched)
    });
    assert_ne!(first.0, second.0, "the network must tell the orders apart");
    assert_eq!([first.1, second.1], [first.0; 2]);
}

#[test]
fn a_forced_move_is_played_at_once_with_the_score_of_what_follows() {
    // Black must block on e1. In the first position, white then makes an open four on row 8.
    let [lost, open] = ["o15a1o12b1o9c1a15g8d15h8a12i8l15d1", "o15a1o12b1o9c1a15d1"].map(|moves| {
        let position = Position::from_pos(Size::square(15).unwrap(), Rule::Freestyle, moves).unwrap();
        let (board, network) = (Board::new(&position), Network::embedded(position.rule()));
        let search = |goal, depth| {
            let (table, budget) = (Table::new(1 << 16), Budget { depth, ..Budget::nodes(100_000) });
            search_afresh(&Task { goal, ..Task::new(&board, &network, &table, budget) })
        };
        let (played, analysed) = (search(Goal::Move, 20), search(Goal::Score, 1));
        assert_eq!(played.variations, analysed.variations);
        played
    });
    assert!(lost.variations[0].score <= -NEARLY_WON);
    assert_eq!(open.depth, 1);
}

#[test]
fn a_five_to_block_has_the_value_of_what_follows_even_without_a_search() {
    let [before, after] = ["", "e1"].map(|block| {
        let moves = format!("o15a1o12b1o9c1a15d1{block}");
        let position = Position::from_pos(Size::square(15).unwrap(), Rule::Freestyle, &moves).unwrap();
        let (board, network, table) = (Board::new(&position), Network::embedded(position.rule()), Table::new(1 << 16));
        search_afresh(&Task::new(&board, &network, &table, Budget::nodes(0))).variations[0].score
    });
    assert_eq!(before, -after);
}

#[test]
fn experience_serves_the_rest_of_a_game_and_no_other() {
    let network = Network::embedded(Rule::Freestyle);
    // Each search has a new table, so that only the histories links them.
    let last_of = |roots: &[&str]| {
        let mut histories = Histories::default();
        let searches = roots.iter().map(|moves| {
            let board = Board::new(&Position::from_pos(Size::square(15).unwrap(), Rule::Freestyle, moves).unwrap());
            let (table, budget) = (Table::new(1 << 18), Budget { depth: 8, ..Budget::nodes(u64::MAX) });
            let findings = super::search(&Task::new(&board, &network, &table, budget), &mut histories, &mut |_| ());
            (findings.nodes, findings.variations)
        });
        Vec::from_iter(searches).pop()
    };
    let fresh = last_of(&["c3d5f4e4"]);
    assert_ne!(last_of(&["c3d5", "c3d5f4e4"]), fresh);
    assert_eq!(last_of(&["c3d6", "c3d5f4e4"]), fresh);
    assert_eq!(last_of(&["c3d5f4e4e3", "c3d5f4e4"]), fresh);
}
