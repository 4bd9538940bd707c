//! Measures how even the engine's proposals are, and what its opening decisions are worth against random ones.
//!
//! `cargo run --example opening_games -- RULE self|random GAMES NODES [WEIGHTS]`, with NODES for each free move

use std::{env, fs};

use anyhow::{Context, Error, Result, bail};
use guzhi::{
    engine::{Engine, Limits, Options},
    game::{Opening, OpeningRule, Player, Size},
};

const DECISION_NODES: u64 = 24_000;
/// Where Gomocup draws a game of renju.
const MOST_STONES: usize = 200;

fn main() -> Result<()> {
    let mut arguments = env::args().skip(1);
    let rule: OpeningRule = arguments.next().context("name an opening rule")?.parse().map_err(Error::msg)?;
    let (has_random_player, title) = match arguments.next().as_deref() {
        Some("self") => (false, "the opener in self-play"),
        Some("random") => (true, "the engine against random acts"),
        _ => bail!("the opponent is self or random"),
    };
    let mut number = |what| arguments.next().and_then(|text| text.parse::<u64>().ok()).context(what);
    let (games, limits) = (number("give a number of games")?, Limits::nodes(number("give the nodes for a move")?));
    let mut engines = [Engine::new(), Engine::new()];
    if let Some(path) = arguments.next() {
        let weights = fs::read(&path).context(path)?;
        engines.iter_mut().try_for_each(|engine| engine.set_weights(weights.clone().into()))?;
    }
    let mut counts = [[0; 3]; 2];
    for game in 0..games {
        let ours = if has_random_player && game % 2 == 1 { Player::Responder } else { Player::Opener };
        let winner = play(rule, &mut engines, has_random_player.then_some(!ours), &limits, game)?;
        counts[ours as usize][winner.map_or(2, |winner| usize::from(winner != ours))] += 1;
    }
    let [wins, losses, draws] = [0, 1, 2].map(|result| counts[0][result] + counts[1][result]);
    let percent = f64::from(100 * wins + 50 * draws) / games as f64;
    println!("{rule}, {title}: +{wins} -{losses} ={draws}, {percent:.1}%");
    if has_random_player {
        for (seat, [wins, losses, draws]) in ["opener", "responder"].into_iter().zip(counts) {
            println!("  as the {seat}: +{wins} -{losses} ={draws}");
        }
    }
    Ok(())
}

/// The winner, if there is one. Both players search alike once the opening is over.
fn play(
    rule: OpeningRule,
    engines: &mut [Engine; 2],
    careless: Option<Player>,
    limits: &Limits,
    game: u64,
) -> Result<Option<Player>> {
    let mut random = fastrand::Rng::with_seed(game);
    for engine in engines.iter_mut() {
        engine.forget();
        engine.set_options(Options { seed: random.u64(1..), ..Options::default() });
    }
    let mut opening = Opening::new(rule, Size::square(15)?, rule.usual_rule())?;
    while opening.step().is_some() {
        let acts = if Some(opening.actor()) == careless {
            Vec::from_iter(random.choice(opening.legal_acts()))
        } else {
            engines[opening.actor() as usize].decide(&opening, &Limits::nodes(DECISION_NODES), &mut |_| ())?.acts
        };
        acts.into_iter().try_for_each(|act| opening.apply(act))?;
    }
    // What a player learnt while deciding must not help it in the game.
    engines.iter_mut().for_each(Engine::forget);
    let mut position = opening.position().clone();
    while position.filled().len() < MOST_STONES {
        let report = engines[opening.holder(position.to_move()) as usize].think(&position, limits)?;
        if let Some(outcome) = position.play(report.best().cell())? {
            return Ok(outcome.winner().map(|colour| opening.holder(colour)));
        }
    }
    Ok(None)
}
