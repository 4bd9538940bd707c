use guzhi::{
    eval::{Evaluator, Network, POLICY_SCALE, Simd, VALUE_SCALE},
    game::Position,
    search::Params,
    threats::{Board, POINTS},
};

use super::{model::POLICY_SHARE, *};
use crate::{
    openings,
    player::{self, Networks, Player},
    seed,
};

fn games(count: u64) -> Vec<Game> {
    let networks = Networks::new(Weights::embedded());
    let game = |number| {
        let (empty, mut random) = (openings::league(number), Random::new(number));
        let network = networks.of(empty.rule());
        let opening = openings::balanced(&empty, network, 50, 200, &mut random);
        let players = [(); 2].map(|()| Player::new(network, &Params::TUNED, 50));
        let (steps, winner) = player::play(&opening, players, 0.1, &mut random);
        Game { number, opening, steps, winner }
    };
    (0..count).map(game).collect()
}

fn embedded_model(side: Side) -> Model {
    let mut model = Model::zeros();
    Learner::new(Weights::embedded()).compose(side, &Vec::from_iter(0..ROWS), &mut model);
    model
}

#[test]
fn the_integer_network_agrees_with_the_float_one() {
    let sampler = Sampler::new(0.5);
    for game in games(5) {
        let moves = game.opening.filled().iter().copied().chain(game.steps.iter().map(|step| step.played).take(7));
        let position = Position::from_moves(game.opening.size(), game.opening.rule(), &Vec::from_iter(moves)).unwrap();
        let (board, network) = (Board::new(&position), Network::embedded(position.rule()));
        let (sample, mut pass) = (sampler.inputs(&board, &board.nearby()), Pass::new());
        pass.forward(&embedded_model(sample.side), &sample);

        let (mut evaluator, mut ranked) = (Evaluator::new(&network, &board, Simd::fastest()), Vec::new());
        assert!(
            (evaluator.value(&board) as f32 / VALUE_SCALE as f32 - pass.value).abs() < 0.08,
            "game {}",
            game.number
        );
        evaluator.rank(&board, &board.nearby(), &[0; POINTS], &mut ranked);
        assert_eq!(ranked.len(), pass.policy.len());
        for (integer, float) in ranked.iter().zip(&pass.policy) {
            assert!((integer.policy() as f32 / POLICY_SCALE as f32 - float).abs() < 0.08, "game {}", game.number);
        }
    }
}

#[test]
fn gradients_match_finite_differences() {
    let samples = Sampler::new(0.5).samples(&games(1)[0], 0);
    let sample = samples.iter().rev().filter(|sample| sample.best.is_some()).nth(4).unwrap();
    let (mut model, mut gradients, mut pass) = (embedded_model(sample.side), Model::zeros(), Pass::new());
    // Rounded weights put many sums exactly on a rectifier's corner.
    let mut random = Random::new(1);
    model.rows.as_flattened_mut().iter_mut().for_each(|weight| *weight += (random.unit() - 0.5) / 20.0);
    let mut loss = |model: &Model, gradients: Option<&mut Model>| {
        pass.forward(model, sample);
        let loss = pass.score(sample);
        gradients.into_iter().for_each(|sums| pass.backward(&model.head, sample, sums, &mut Vec::new()));
        loss.value + POLICY_SHARE * loss.policy
    };
    loss(&model, Some(&mut gradients));

    fn weight(model: &mut Model, index: usize) -> &mut f32 {
        let in_head = model.head.len();
        if index < in_head { &mut model.head[index] } else { &mut model.rows.as_flattened_mut()[index - in_head] }
    }
    let count = model.head.len() + model.rows.as_flattened().len();
    let steep: Vec<usize> = (0..count).filter(|&index| weight(&mut gradients, index).abs() > 0.01).collect();
    let agrees = |&&index: &&usize| {
        const STEP: f32 = 0.001;
        let [above, below, _] = [STEP, -2.0 * STEP, STEP].map(|step| {
            *weight(&mut model, index) += step;
            loss(&model, None)
        });
        ((above - below) / (2.0 * STEP) / *weight(&mut gradients, index) - 1.0).abs() < 0.1
    };
    // A few steps cross a corner.
    let agreeing = steep.iter().filter(agrees).count();
    assert!(steep.len() > 200 && agreeing * 100 > steep.len() * 95, "{agreeing} of {}", steep.len());
}

#[test]
fn fitting_lowers_the_loss() {
    let sampler = Sampler::new(0.5);
    let samples: Vec<Sample> = games(13).iter().flat_map(|game| sampler.samples(game, 3)).collect();
    let start = seed::file();
    let (mut trainer, mut random) = (Trainer::new(Weights::new(&start).unwrap()), Random::new(1));
    (0..12).for_each(|_| trainer.train(&samples, 0.01, &mut random));
    let loss = |file: &[u8]| Report::new(Weights::new(file).unwrap(), &samples).value_loss();
    assert!(loss(&trainer.learner.export()) < loss(&start) - 0.03);
}
