use std::collections::HashSet;

use crate::{
    engine::{Engine, Level, Limits, Method, Options, Stop},
    game::{Act, Opening, OpeningError, OpeningRule, Rule, Size},
    random::Random,
};

fn decide(text: &str, seed: u64, nodes: u64) -> Vec<Act> {
    let mut engine = Engine::with_options(Options { seed, ..Options::default() });
    let rule = if text.starts_with("swap") { Rule::Standard } else { Rule::Renju };
    let opening = Opening::parse(text, Size::square(15).unwrap(), rule).unwrap();
    engine.decide(&opening, &Limits::nodes(nodes), &mut |_| ()).unwrap().acts
}

#[test]
fn its_acts_are_legal_and_its_own_from_any_state_and_under_any_limit() {
    let (mut random, stop) = (Random::new(13), Stop::default());
    stop.set();
    let limits = [Limits::nodes(0), Limits::nodes(1500), Limits::nodes(1 << 40).with_stop(stop)];
    for game_rule in [Rule::Renju, Rule::Standard, Rule::Caro9] {
        let mut engine = Engine::new();
        for rule in OpeningRule::ALL.repeat(6) {
            let (level, method) =
                (Level::new(random.pick(&[1, 10])).unwrap(), random.pick(&[Method::Article, Method::Full]));
            engine.set_options(Options { seed: random.bits(), level, method, ..Options::default() });
            let size = Size::new(random.between(9, 20).into(), random.between(9, 20).into()).unwrap();
            let mut opening = Opening::new(rule, size, game_rule).unwrap();
            while opening.step().is_some() {
                let (mut decided, actor) = (opening.clone(), opening.actor());
                let acts = engine.decide(&opening, &limits[random.below(3)], &mut |_| ()).unwrap().acts;
                assert!(!acts.is_empty(), "{opening}");
                for act in acts {
                    assert_eq!((decided.actor(), decided.apply(act)), (actor, Ok(())), "{decided}");
                }
                if random.below(2) == 0 {
                    opening = decided;
                } else {
                    opening.apply(random.pick(&opening.legal_acts())).unwrap();
                }
            }
            assert_eq!(engine.decide(&opening, &limits[0], &mut |_| ()).unwrap_err(), OpeningError::Over);
        }
    }
}

#[test]
fn it_takes_the_better_side_of_a_lopsided_opening() {
    for (text, expected) in [
        ("swap h8 a1 i8", "swap"),
        ("swap2 a1 h8 o1 extend i8 a15", "swap"),
        ("rif h8 h9 i9", "swap"),
        ("soosorv8 h8 h9 i9 stay a1 declare:2", "stay"),
        ("soosorv8 h8 h9 i9 swap a1 declare:1", "stay"),
        ("taraguchi10 h8 stay h9 stay i9 stay e5 stay g7", "swap"),
        ("soosorv8 h8 h9 i9 stay i8 declare:3 stay offer:g7 offer:a1 offer:h7", "keep:a1"),
    ] {
        assert_eq!(decide(text, 0, 20_000), [expected.parse().unwrap()], "{text}");
    }
}

#[test]
fn proposals_follow_the_seed() {
    for rule in ["swap2", "yamaguchi", "soosorv8"] {
        let proposals: HashSet<Vec<Act>> = (1..=6).map(|seed| decide(rule, seed, 3000)).collect();
        assert!(proposals.len() > 3 && proposals.contains(&decide(rule, 1, 3000)), "{proposals:?}");
    }
}
