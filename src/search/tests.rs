use std::sync::Arc;

use super::{
    budget::{Budget, NodePool},
    history::Histories,
    node::{Node, PLY},
    params::Params,
    score::{INFINITE, NEARLY_WON},
    task::{Goal, SearchResult, Task},
    threads::search,
    tt::{Bound, Entry, Table},
    worker::Worker,
};
use crate::{
    game::{Position, Rule, Size, samples},
    nnue::{Estimate, Evaluator, Network, Simd, Uncertainty, Weights, features::nodes::THREAT_KINDS, spec},
    threats::{Board, Point},
};

const NEVER: i32 = 1_000_000;
/// No pruning, reduction, extension, VCF search or adjustment of the value.
const FULL_WIDTH: Params = Params {
    parent_percent_worse: 0,
    correction_rate: 0,
    predictor_percent: 0,
    tt_depth_slack: 0,
    node_reduce_above_beta: 0,
    node_reduce_below_beta: 0,
    node_reduce_quiet: 0,
    three_cost: PLY,
    defence_cost: PLY,
    four_cost: PLY,
    extra_cost: 0,
    iir_depth: NEVER,
    futility_fall: NEVER,
    gap_base: NEVER,
    lmp_base: NEVER,
    reduce_base: -NEVER,
    singular_depth: NEVER,
    vcf_floor: -NEVER,
    ..Params::TUNED
};

pub fn board(moves: &str) -> Board {
    Board::new(&Position::from_pos(Size::square(15).unwrap(), Rule::Freestyle, moves).unwrap())
}

pub fn estimate(value: i32) -> Estimate {
    Estimate { value, uncertainty: Uncertainty { fall: 100, rise: 100 } }
}

/// Runs `test` on a worker with empty tables and no limit.
pub fn with_worker<T>(board: &Board, network: &Network, params: &Params, test: impl FnOnce(&mut Worker) -> T) -> T {
    let table = Table::new(1 << 16);
    let task = Task { params, ..Task::new(board, network, &table, Budget::nodes(u64::MAX)) };
    test(&mut Worker::new(&task, &mut Histories::default(), NodePool::default()))
}

/// A whole search with an empty transposition table.
fn search_after(moves: &str, goal: Goal, budget: Budget, histories: &mut Histories) -> SearchResult {
    let (board, network, table) = (board(moves), Network::embedded(Rule::Freestyle), Table::new(1 << 18));
    search(&Task { goal, ..Task::new(&board, &network, &table, budget) }, histories, &mut |_| ())
}

/// The reference, with no window and no table. All wins are alike to it.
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
        for tensor in [spec::NODE_WEIGHT.spec(), spec::NODE_BIAS.spec(), spec::NODE_STATE_BIAS.spec()] {
            let mut numbers = weights.numbers(tensor);
            numbers[THREAT_KINDS * tensor.size() / tensor.shape[0]..].fill(0);
            weights.set(tensor, &numbers);
        }
        weights.set(spec::TRUNK_STONE_WEIGHT.spec(), &vec![0; spec::TRUNK_STONE_WEIGHT.spec().size()]);
        weights
    });
    Network::new(Weights::new(&file).unwrap(), rule)
}

#[test]
fn without_pruning_and_reductions_the_search_is_minimax() {
    let (networks, mut undecided) = (Rule::ALL.map(network_without_history), 0);
    for position in samples::many(41, 150, 9) {
        let (mut board, network) = (Board::new(&position), &networks[position.rule() as usize]);
        let point = board.nearby().iter().find(|&point| board.is_legal(point));
        let Some(point) = point.filter(|_| board.static_win().is_none()) else { continue };
        let node = Node::root(-INFINITE, INFINITE, 2 * PLY);
        let score = with_worker(&board, network, &FULL_WIDTH, |worker| worker.search_move(point, node, true, 0));

        let mut evaluator = Evaluator::new(network, &board, Simd::fastest());
        board.play(point);
        assert_eq!(score.clamp(-NEARLY_WON, NEARLY_WON), -minimax(&mut board, &mut evaluator, 2), "{position:?}");
        undecided += usize::from(score.abs() < NEARLY_WON);
    }
    assert!(undecided >= 20, "only {undecided}");
}

#[test]
fn a_pruned_node_keeps_what_a_shallower_search_found() {
    let (board, network) = (board("h8i9"), Network::embedded(Rule::Freestyle));
    let point = board.nearby().iter().next().unwrap();
    let makes_a_leaf = Params { node_reduce_below_beta: 2 * PLY, ..Params::TUNED };
    for (value, score, bound) in [(500, -900, Bound::Upper), (-500, 900, Bound::Lower)] {
        let found = with_worker(&board, &network, &makes_a_leaf, |worker| {
            let entry = Entry { depth: PLY, ..Entry::leaf(score, bound, Point::NONE, estimate(value)) };
            worker.table.put(board.key_after(point), 1, entry);
            -worker.search_move(point, Node { is_pv: false, ..Node::root(0, 1, 2 * PLY) }, true, 0)
        });
        assert_eq!(found.signum(), score.signum(), "{found} after a search found {score}");
    }
}

#[test]
fn a_side_that_seems_lost_still_finds_its_vcf() {
    let (networks, value, mut wins) = (Rule::ALL.map(Network::embedded), -Params::TUNED.vcf_floor - 200, 0);
    for position in samples::many(43, 300, 15) {
        with_worker(&Board::new(&position), &networks[position.rule() as usize], &Params::TUNED, |worker| {
            if worker.board.static_win().is_none() && worker.vcf(0, i32::MAX).is_some() {
                let node = Node { is_pv: false, ..Node::root(value + 50, value + 51, 0) };
                assert!(worker.qsearch(node, estimate(value), None) > NEARLY_WON, "{position:?}");
                wins += 1;
            }
        });
    }
    assert!(wins >= 3, "only {wins}");
}

#[test]
fn two_orders_of_the_same_moves_share_the_first_value_found() {
    let (board, network) = (board("h8i9"), Network::embedded(Rule::Freestyle));
    let (near, node) = (Vec::from_iter(board.nearby().iter()), Node { ply: 2, ..Node::root(-INFINITE, INFINITE, 0) });
    let [first, second] = with_worker(&board, &network, &FULL_WIDTH, |worker| {
        [[10, 20, 30], [30, 20, 10]].map(|order| {
            let [a, b, last] = order.map(|at| near[at]);
            worker.board = board.clone();
            [a, b].into_iter().for_each(|point| worker.play(point));
            let searched = -worker.search_move(last, node, true, 0);
            worker.play(last);
            (worker.evaluator.value(&worker.board), searched)
        })
    });
    assert_ne!(first.0, second.0, "the network must tell the orders apart");
    assert_eq!([first.1, second.1], [first.0; 2]);
}

#[test]
fn a_forced_move_is_played_at_once_with_the_score_of_what_follows() {
    // Black must block on e1. In the first position, white then makes an open four on row 8.
    let [lost, open] = ["o15a1o12b1o9c1a15g8d15h8a12i8l15d1", "o15a1o12b1o9c1a15d1"].map(|moves| {
        let budget = |depth| Budget { depth, ..Budget::nodes(100_000) };
        let search = |goal, depth| search_after(moves, goal, budget(depth), &mut Histories::default());
        let (played, analysed) = (search(Goal::Move, 20), search(Goal::Score, 1));
        assert_eq!(played.variations, analysed.variations);
        played
    });
    assert!(lost.variations[0].score <= -NEARLY_WON);
    assert_eq!(open.depth, 1);
}

#[test]
fn a_five_to_block_has_the_value_of_what_follows_even_without_a_search() {
    let score =
        |moves| search_after(moves, Goal::Move, Budget::nodes(0), &mut Histories::default()).variations[0].score;
    assert_eq!(score("o15a1o12b1o9c1a15d1"), -score("o15a1o12b1o9c1a15d1e1"));
}

#[test]
fn the_histories_serve_the_rest_of_a_game_and_no_other() {
    let after = |earlier: Option<&str>| {
        let mut histories = Histories::default();
        let mut search =
            |moves| search_after(moves, Goal::Move, Budget { depth: 8, ..Budget::nodes(u64::MAX) }, &mut histories);
        earlier.map(&mut search);
        let result = search("c3d5f4e4");
        (result.nodes, result.variations)
    };
    let fresh = after(None);
    assert_ne!(after(Some("c3d5")), fresh);
    assert_eq!(after(Some("c3d6")), fresh);
    assert_eq!(after(Some("c3d5f4e4e3")), fresh);
}
