//! The SPRT's error rates and the intervals' coverage, on simulated matches of known strength.
//!
//! `GUZHI_SIMULATIONS=10000 cargo test --test statistics -- --nocapture` prints the rates of a longer run.

use std::env;

use fastrand::Rng;
use guzhi_support::{
    elo::{Pairs, Sprt, score_of},
    ratings::{self, Anchor, Encounter, Round},
};

#[derive(Clone, Copy, Debug)]
enum Style {
    Decisive,
    Drawish,
    /// Each opening all but decides the game for one colour.
    OneSided,
    /// Each opening suits one player, with either colour.
    Suited,
}

const STYLES: [Style; 4] = [Style::Decisive, Style::Drawish, Style::OneSided, Style::Suited];

/// The half points of a pair, whose expected score is just that of `elo`.
fn play_pair(elo: f64, style: Style, random: &mut Rng) -> usize {
    let score = score_of(elo);
    let room = score.min(1.0 - score);
    let (scores, draws) = match style {
        Style::Decisive => ([score; 2], 0.0),
        Style::Drawish => ([score; 2], room),
        Style::OneSided => ([score + 0.8 * room, score - 0.8 * room], 0.0),
        Style::Suited => ([score + random.choice([-0.5, 0.5]).unwrap() * room; 2], 0.0),
    };
    let game = |score: f64| {
        let luck = random.f64();
        usize::from(luck < score - draws / 2.0) + usize::from(luck < score + draws / 2.0)
    };
    scores.map(game).iter().sum()
}

/// Fails if `errs` is true more often than `most`, beyond the noise of the simulation. Returns how often it is.
fn error_rate(label: &str, most: f64, mut errs: impl FnMut() -> bool) -> f64 {
    let runs = env::var("GUZHI_SIMULATIONS").map_or(400, |runs| runs.parse().unwrap());
    let rate = (0..runs).filter(|_| errs()).count() as f64 / f64::from(runs);
    println!("{label}: {:.1}% wrong", 100.0 * rate);
    assert!(rate < most + 3.0 * (0.05 * 0.95 / f64::from(runs)).sqrt(), "{label}: {rate}");
    rate
}

/// A method that is never wrong is too timid.
fn assert_near_nominal(rates: &[f64]) {
    let mean = rates.iter().sum::<f64>() / rates.len() as f64;
    assert!((0.035..0.06).contains(&mean), "{rates:?}");
}

#[test]
fn the_sprt_errs_at_most_one_time_in_twenty() {
    let (mut random, mut long_runs) = (Rng::with_seed(1), Vec::new());
    for (low, high) in [(0.0, 40.0), (0.0, 200.0), (-150.0, 150.0), (300.0, 400.0), (400.0, 800.0)] {
        let sprt = Sprt { low, high };
        for (style, elo) in STYLES.into_iter().flat_map(|style| [(style, low), (style, high)]) {
            let rate = error_rate(&format!("SPRT {low},{high} at {elo} Elo, {style:?}"), 0.055, || {
                let mut pairs = Pairs::default();
                while sprt.verdict(pairs).is_none() {
                    pairs.add(play_pair(elo, style, &mut random));
                }
                sprt.verdict(pairs) != Some(elo == high)
            });
            long_runs.extend((high - low < 50.0).then_some(rate));
        }
    }
    assert_near_nominal(&long_runs);
}

#[test]
fn a_match_s_interval_covers_the_truth() {
    let (mut random, mut long_runs) = (Rng::with_seed(2), Vec::new());
    for count in [3, 5, 10, 20, 50, 200] {
        for (style, elo) in STYLES.into_iter().flat_map(|style| [0.0, 150.0, 300.0, 600.0].map(|elo| (style, elo))) {
            let rate = error_rate(&format!("match of {count} pairs at {elo} Elo, {style:?}"), 0.055, || {
                let mut pairs = Pairs::default();
                (0..count).for_each(|_| pairs.add(play_pair(elo, style, &mut random)));
                let [_, low, high] = pairs.elo().unwrap();
                !(low..=high).contains(&elo)
            });
            long_runs.extend((count == 200).then_some(rate));
        }
    }
    assert_near_nominal(&long_runs);
}

#[test]
fn the_joint_intervals_cover_the_truth() {
    let (mut random, mut long_runs) = (Rng::with_seed(3), Vec::new());
    let (close, lopsided) = ([20.0, 100.0, -60.0, 40.0, -100.0], [100.0, 600.0, 300.0, -300.0, -700.0]);
    // A rating that hangs on one or two upsets is less sure than a symmetric interval can say.
    for (field, elos, most) in [("close", close, 0.055), ("lopsided", lopsided, 0.07)] {
        // A gauntlet is the first four pairings of a round robin.
        for (format, pairing_count) in [("round robin", 10), ("gauntlet", 4)] {
            for (style, count) in STYLES.into_iter().flat_map(|style| [2, 10, 100].map(|count| (style, count))) {
                let rate = error_rate(&format!("{field} {format} of {count} pairs, {style:?}"), most, || {
                    let pairings = (0..5).flat_map(|first| (first + 1..5).map(move |second| [first, second]));
                    let encounter = |players: [usize; 2]| {
                        let elo = elos[players[0]] - elos[players[1]];
                        let round = |_| Round { games: 2.0, points: play_pair(elo, style, &mut random) as f64 / 2.0 };
                        Encounter { players, rounds: (0..count).map(round).collect() }
                    };
                    let encounters: Vec<_> = pairings.take(pairing_count).map(encounter).collect();
                    let (player, anchor) = (random.usize(..5), random.usize(..5));
                    let anchor = (anchor != player).then_some(Anchor { player: anchor, elo: elos[anchor] });
                    let [_, low, high] = ratings::fit(5, &encounters, anchor)[player];
                    !(low..=high).contains(&elos[player])
                });
                long_runs.extend((count == 100).then_some(rate));
            }
        }
    }
    assert_near_nominal(&long_runs);
}
