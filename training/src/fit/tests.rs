use std::ops::Range;

use guzhi::{
    game::{Position, Rule, Size},
    nnue::{
        Estimate, Evaluator, Network, POLICY_SCALE, Side, Simd, Uncertainty, VALUE_SCALE,
        layout::{self, CHANNELS, HEAD_LENGTH, ROW, SIGNALS},
        window::ROWS,
    },
    search::Params,
    threats::{Board, POINTS},
};

use super::{
    course::Trainer,
    model::Model,
    pass::{Pass, SWING_SHARE},
    report::Report,
    sample::{Sample, Sampler, Scales},
    *,
};
use crate::{
    leagues::Leagues, player::Networks, record::Game, seed, selfplay, settings::GameSettings, time_control::TimeControl,
};

const UNSCALED: Scales = Scales { policy: 1.0, uncertainty: 1.0 };
const POLICY_SHARE: f32 = 0.3;

fn games(count: u64) -> Vec<Game> {
    let (networks, params) = (Networks::new(Weights::embedded()), [Params::TUNED, Params::TUNED]);
    let settings = GameSettings::training(Leagues::ALL);
    (0..count)
        .map(|number| {
            selfplay::game(number, &networks, &params, TimeControl::Nodes(50), settings, &mut Random::new(number))
        })
        .collect()
}

fn samples(games: &[Game]) -> Vec<Sample> {
    let sampler = Sampler::new(0.5, UNSCALED);
    games.iter().flat_map(|game| sampler.samples(game, 3, |_| true)).collect()
}

fn embedded_model(side: Side) -> Model {
    let mut model = Model::zeros();
    Learner::new(Weights::embedded()).compose(side, &Vec::from_iter(0..ROWS), &mut model);
    model
}

#[test]
fn the_integer_network_agrees_with_the_float_one() {
    let sampler = Sampler::new(0.5, UNSCALED);
    let early = |game: Game| {
        let moves = game.opening.filled().iter().copied().chain(game.steps.iter().map(|step| step.played).take(7));
        Position::from_moves(game.opening.size(), game.opening.rule(), &Vec::from_iter(moves)).unwrap()
    };
    // It has more hot cells than the evaluator links at once.
    let busy =
        Position::from_pos(Size::square(15).unwrap(), Rule::Freestyle, "d4l4e4l5e5k5d11k11e11l11d12l12h8h5").unwrap();
    assert!(sampler.inputs(&Board::new(&busy), &Default::default()).hot.len() > 40);
    let (mut large_corrections, mut outliers) = (0, 0);
    // The term of each link is rounded on its own, and it has some ten times the usual number of links.
    for (position, roughness) in games(10).into_iter().map(|game| (early(game), 1.0)).chain([(busy, 3.0)]) {
        let (board, network) = (Board::new(&position), Network::embedded(position.rule()));
        let (sample, mut pass) = (sampler.inputs(&board, &board.nearby()), Pass::new());
        let model = embedded_model(sample.side);
        pass.forward(&model, &Sample { has_finalists: false, ..sampler.inputs(&board, &board.nearby()) });
        let first_look = pass.policy.clone();
        pass.forward(&model, &sample);

        let (mut evaluator, mut ranked) = (Evaluator::new(&network, &board, Simd::fastest()), Vec::new());
        let Estimate { value, uncertainty } = evaluator.estimate(&board);
        let [fall, rise] =
            pass.uncertainty.map(|uncertainty| uncertainty.clamp(0.0, Uncertainty::MOST as f32 / VALUE_SCALE as f32));
        // A wide uncertainty rests on many hot cells, each of them rounded.
        for (integer, float, share) in
            [(value, pass.value, 0.0), (uncertainty.fall, fall, 0.05), (uncertainty.rise, rise, 0.05)]
        {
            let integer = integer as f32 / VALUE_SCALE as f32;
            assert!((integer - float).abs() < 0.08 * roughness + share * float, "{position:?}: {integer} and {float}");
        }
        evaluator.rank(&board, &board.nearby(), &[0; POINTS], &mut ranked);
        assert_eq!(ranked.len(), pass.policy.len());
        let mut errors = 0.0;
        for ((integer, float), first_look) in ranked.iter().zip(&pass.policy).zip(first_look) {
            // Rounding decides whether such a move is a finalist.
            if (first_look - pass.finalists.floor).abs() < 0.2 * roughness {
                continue;
            }
            large_corrections += usize::from((float - first_look).abs() > 0.4);
            let integer = integer.policy() as f32 / POLICY_SCALE as f32;
            let error = (integer - float).abs();
            // The policy's weights are cut to integers, so a cell with large inputs is further off.
            let usual_bound = 0.2 * roughness + float.abs() / 100.0;
            assert!(error < usual_bound + 0.15, "{position:?}: {integer} and {float}");
            outliers += usize::from(error >= usual_bound);
            errors += error;
        }
        assert!(errors / (ranked.len() as f32) < 0.08 * roughness, "{position:?}: {errors} in all");
    }
    // In about one position in 70, the roundings of the hot cells add up for some move.
    assert!(outliers <= 2, "{outliers} moves are further off than rounding explains");
    assert!(large_corrections > 10, "the finalists must be put to the test");
}

/// The head's weights, and then those of the rows.
fn weight(model: &mut Model, index: usize) -> &mut f32 {
    match index.checked_sub(HEAD_LENGTH) {
        None => &mut model.head[index],
        Some(index) => &mut model.rows[index / ROW].0[index % ROW],
    }
}

/// Weights are picked by what a change does to the loss, so a gradient that is left out cannot hide.
#[test]
fn gradients_match_finite_differences_in_every_part() {
    const STEP: f32 = 0.002;
    // Both colours have hot cells, and the best move is one of them.
    let game = "0 freestyle 15 black h8i9g9i7k10j8f9f5 e9:300".parse().unwrap();
    let sample = Sample { value: Some(0.9), ..samples(&[game]).remove(0) };
    let (mut model, mut gradients, mut pass, mut random) =
        (Model::zeros(), Model::zeros(), Pass::new(), Random::new(1));
    model.rows.iter_mut().flat_map(|row| &mut row.0).for_each(|weight| *weight = (random.unit() - 0.55) / 2.0);
    model.set_head((0..HEAD_LENGTH).map(|_| (random.unit() - 0.5) / 4.0).collect());
    // So large a rise is cut off at a constant, as the gradient has it for any.
    let sample = Sample { score: 100.0, scales: Scales { policy: 0.8, uncertainty: 0.7 }, ..sample };
    let mut loss = |model: &Model, gradients: Option<&mut Model>| {
        pass.forward(model, &sample);
        let loss = pass.score(&sample);
        gradients.into_iter().for_each(|sums| pass.backward(model, &sample, POLICY_SHARE, sums));
        loss.value + POLICY_SHARE * (loss.policy + SWING_SHARE * loss.uncertainty)
    };
    loss(&model, Some(&mut gradients));

    let used = || sample.cells.iter().flat_map(|cell| cell.rows).map(|row| HEAD_LENGTH + ROW * usize::from(row));
    let of_rows = |part: Range<usize>| used().flat_map(|row| row + part.start..row + part.end).collect();
    let of_head = [
        layout::REGION_WEIGHTS,
        layout::REGION_BIASES,
        layout::LINE_BIASES,
        layout::TRUNK_WEIGHTS,
        layout::TRUNK_BIASES,
        layout::STATE_BIASES,
        layout::VALUE_WEIGHTS,
        layout::VALUE_BIAS,
        layout::POLICY_WEIGHTS,
        layout::POLICY_BIASES,
        layout::THREAT_BONUSES,
        layout::OFFSET_BONUSES,
        layout::SWING_WEIGHTS,
        layout::SWING_BIASES,
        layout::SECOND_WEIGHTS,
        layout::SECOND_BIASES,
        layout::SECOND_VALUE_WEIGHTS,
        layout::HOT_TRUNK_WEIGHTS,
        layout::HOT_POLICY_WEIGHTS,
        layout::HOT_POLICY_BIASES,
        layout::STONE_TRUNK_WEIGHTS,
        layout::LINK_WEIGHTS,
        layout::NEWS_WEIGHTS,
        layout::FINALIST_TRUNK_WEIGHTS,
        layout::FINALIST_TRUNK_BIASES,
        layout::FINALIST_LINK_WEIGHTS,
        layout::ARM_WEIGHTS,
    ];
    let hot_layers = layout::HOT_LAYERS.into_iter().chain([layout::FINALIST_LAYER]);
    let of_hot_layers = hot_layers.flat_map(|layer| [layer.weights, layer.biases, layer.state_biases]);
    let of_head = of_head.into_iter().chain(of_hot_layers);
    let row_parts = [0..CHANNELS - SIGNALS, CHANNELS - SIGNALS..CHANNELS, CHANNELS..ROW];
    for (part, mut indices) in of_head.map(Vec::from_iter).chain(row_parts.map(of_rows)).enumerate() {
        random.shuffle(&mut indices);
        let slopes = indices.into_iter().map(|index| {
            let [above, below, _] = [STEP, -2.0 * STEP, STEP].map(|step| {
                *weight(&mut model, index) += step;
                loss(&model, None)
            });
            ((above - below) / (2.0 * STEP), *weight(&mut gradients, index))
        });
        let steep: Vec<(f32, f32)> = slopes.filter(|(slope, _)| slope.abs() > 0.005).take(20).collect();
        // A few steps cross a rectifier's corner.
        let agreeing = steep.iter().filter(|(slope, gradient)| (gradient / slope - 1.0).abs() < 0.1).count();
        assert!(agreeing * 4 > steep.len() * 3, "part {part}: {steep:?}");
    }
}

fn train(learner: &mut Learner, samples: &[Sample], steps: usize) {
    let mut trainer = Trainer::new(learner, POLICY_SHARE);
    for batch in samples.chunk_by(|a, b| a.side == b.side).filter(|batch| batch.len() > 1).cycle().take(steps) {
        trainer.step(batch, 0.01);
    }
}

#[test]
fn fitting_lowers_the_loss() {
    let mut samples = samples(&games(13));
    samples.sort_by_key(|sample| sample.side as usize);
    let start = seed::file();
    let mut learner = Learner::new(Weights::new(&start).unwrap());
    train(&mut learner, &samples, 80);
    let loss = |file: &[u8]| Report::new(Weights::new(file).unwrap(), &samples).value_loss();
    assert!(loss(&learner.export()) < loss(&start) - 0.03);
}

#[test]
fn scales_flatten_the_policy_and_narrow_the_swing_that_the_loss_sees() {
    let game = "0 freestyle 15 draw h8i9g9 i7:0".parse().unwrap();
    let (model, mut pass) = (embedded_model(Side::Freestyle), Pass::new());
    let mut judge = |scales, rise: f32| {
        let sample = Sample { scales, ..samples(std::slice::from_ref(&game)).remove(0) };
        pass.forward(&model, &sample);
        let loss = pass.score(&Sample { score: pass.value + rise, ..sample });
        (loss, (pass.policy[0] / pass.policy.iter().copied().fold(0.0, f32::max)).ln())
    };
    let ((plain, gap), (scaled, scaled_gap)) =
        (judge(UNSCALED, 1.5), judge(Scales { policy: 0.5, uncertainty: 0.5 }, 3.0));
    assert!(gap < -1.0 && (scaled_gap - gap / 2.0).abs() < 1e-3, "{gap} and {scaled_gap}");
    assert!((scaled.uncertainty - plain.uncertainty).abs() < 1e-4 && scaled.value == plain.value);
    assert!(judge(UNSCALED, 3.0).0.uncertainty > plain.uncertainty + 0.5);
}

#[test]
fn a_checkpoint_goes_on_exactly_where_it_stopped() {
    let (folder, mut samples) = (tempfile::tempdir().unwrap(), samples(&games(3)));
    samples.sort_by_key(|sample| sample.side as usize);
    let path = folder.path().join("checkpoint");
    let mut kept = Checkpoint { generation: 3, games: 500, learner: Learner::new(Weights::embedded()) };
    train(&mut kept.learner, &samples, 20);
    kept.write(&path).unwrap();
    let (mut read, before) = (Checkpoint::read(&path).unwrap(), kept.learner.export());
    assert_eq!((read.generation, read.games), (3, 500));
    [&mut kept, &mut read].into_iter().for_each(|checkpoint| train(&mut checkpoint.learner, &samples, 5));
    assert!(read.learner.export() == kept.learner.export() && kept.learner.export() != before);

    std::fs::File::options().write(true).open(&path).unwrap().set_len(100_000).unwrap();
    assert!(format!("{:#}", Checkpoint::read(&path).err().unwrap()).contains("damaged"));
}

#[test]
fn a_checkpoint_of_an_old_version_keeps_all_that_it_learned() {
    for (version, head_length) in [(1, 29_195), (2, 29_325), (3, 47_885), (4, 122_669)] {
        let (folder, mut learner) = (tempfile::tempdir().unwrap(), Learner::new(Weights::embedded()));
        let (path, start, mut random) = (folder.path().join("checkpoint"), learner.start(), Random::new(1));
        let mut file = format!("guzhi-checkpoint {version}\n").into_bytes();
        file.extend([3, 500, 70, start.len() as u64].map(u64::to_le_bytes).as_flattened());
        file.extend(start);
        for number in learner.numbers(head_length) {
            *number = random.unit() / 100.0;
            file.extend(number.to_le_bytes());
        }
        file.extend(crc32fast::hash(&file).to_le_bytes());
        std::fs::write(&path, file).unwrap();
        let read = Checkpoint::read(&path).unwrap();
        assert_eq!((read.generation, read.games, read.learner.steps), (3, 500, 70));
        assert!(read.learner.export() == learner.export());
    }
}

#[test]
fn old_versions_have_as_many_numbers_as_their_own_trainers_wrote() {
    let mut learner = Learner::new(Weights::embedded());
    assert_eq!([47_885, 122_669].map(|head_length| learner.numbers(head_length).count()), [16_619_603, 18_008_286]);
}

#[test]
fn sprouting_leaves_the_play_of_old_weights_as_it_was() {
    let narrowed = |side| {
        let mut weights = Weights::embedded().side(side);
        weights.rows.iter_mut().for_each(|view| view[layout::SHAPES..].fill(0));
        let of_signals = |input: usize| (CHANNELS - SIGNALS..CHANNELS).contains(&input);
        let is_new = |input: usize| of_signals(input) || input >= layout::TRUNK_INPUTS - 2 * SIGNALS;
        let head = &mut weights.head;
        head[layout::SECOND_WEIGHTS.start..].fill(0);
        head[layout::REGION_WEIGHTS][(CHANNELS - SIGNALS) * layout::REGION_OUTPUTS..].fill(0);
        head[layout::TRUNK_WEIGHTS]
            .chunks_mut(layout::TRUNK)
            .enumerate()
            .filter(|(input, _)| is_new(*input))
            .for_each(|(_, row)| row.fill(0));
        head[layout::POLICY_WEIGHTS.start..layout::POLICY_BIASES.end]
            .chunks_mut(ROW)
            .for_each(|row| row[CHANNELS - SIGNALS..].fill(0));
        weights
    };
    let old = Weights::file(narrowed);
    let new = Learner::new(Weights::new(&old).unwrap()).export();
    assert!(Weights::new(&new).unwrap().side(Side::Caro).rows.iter().any(|view| view[layout::SHAPES] > 0));
    let play = |file| {
        let (networks, settings) = (Networks::new(Weights::new(file).unwrap()), GameSettings::training(Leagues::ALL));
        selfplay::game(
            0,
            &networks,
            &[Params::TUNED, Params::TUNED],
            TimeControl::Nodes(200),
            settings,
            &mut Random::new(1),
        )
    };
    assert_eq!(play(&new), play(&old));
}
