//! The model, the loss and the optimiser together.

use std::{fs, path::Path};

use bumpalo::Bump;
use guzhi::{
    game::{Position, Rule, Size},
    nnue::{
        Estimate, Evaluator, Network, POLICY_SCALE, Side, SideWeights, Simd, Uncertainty, VALUE_SCALE, Weights,
        spec::{EMBEDDING, LOCAL, TENSORS, TensorSpec},
        test_support::{signature, version_1_file, version_6_file},
        top_k::TOP_K,
    },
    random::Random,
    search::Params,
    threats::{Board, PointSet},
};

use super::{recipe::Recipe, training_loop::TrainingLoop, worker::Worker};
use crate::{
    data::{Batch, Blend, Played, Sample, Targets, archive::Archive, each_sample, record::Game},
    init::initial,
    leagues::Leagues,
    loss::Loss,
    model,
    ops::{Parameter, Tape},
    optim::{Checkpoint, Optimiser},
    parameters::{self, Parameters},
    player::Networks,
    seed, selfplay,
    settings::GameSettings,
    time_control::TimeControl,
};

const BLEND: Blend = Blend { lambda: 0.5, soft_share: 1.0 };
const LOSS: Loss = Loss { policy_share: 0.3, policy_scale: 0.8, uncertainty_scale: 0.7 };

fn games(count: u64) -> Vec<Game> {
    let (networks, params) = (Networks::new(Weights::embedded()), [Params::TUNED, Params::TUNED]);
    let (settings, nodes) = (GameSettings::training(Leagues::ALL), TimeControl::Nodes(50));
    (0..count)
        .map(|number| selfplay::game(number, &networks, &params, nodes, settings, &mut Random::new(number)))
        .collect()
}

/// The initial values with noise in every tensor, so that each has a say.
fn seeded_weights() -> Vec<u8> {
    let noisy = |side: Side, tensor: &TensorSpec| {
        // A seed of its own, so that a new tensor leaves the others as they were.
        let mut random = Random::new(u64::from(crc32fast::hash(tensor.name.as_bytes())) << 8 | side as u64);
        // Small queries keep the logits within the gap of re-ranking.
        let most = if tensor.id == EMBEDDING.0 {
            4
        } else {
            tensor.format.one / if tensor.name.contains("query") { 32 } else { 6 }
        };
        let mut numbers = initial(tensor);
        for number in numbers.iter_mut().filter(|number| tensor.id != EMBEDDING.0 || **number != 0) {
            *number = (*number + random.between(-most, most) as i16).min(tensor.format.most);
        }
        numbers
    };
    Weights::file(|side| SideWeights::from_fn(|tensor| noisy(side, tensor)))
}

/// With so few moves, rounding cannot change which are re-ranked. Half of them are threat nodes, if there are any.
fn few_moves(board: &Board, random: &mut Random) -> PointSet {
    let mut moves = PointSet::default();
    for choices in
        [*board.threatening(board.to_move()), *board.threatening(!board.to_move()), board.nearby(), board.nearby()]
    {
        let mut points = Vec::from_iter(choices.iter());
        random.shuffle(&mut points);
        points.into_iter().take(TOP_K / 4).for_each(|point| moves.insert(point));
    }
    moves
}

/// It has more threat nodes than the evaluator takes at once.
fn busy_board() -> Board {
    let moves = "d4l4e4l5e5k5d11k11e11l11d12l12h8h5";
    Board::new(&Position::from_pos(Size::square(15).unwrap(), Rule::Freestyle, moves).unwrap())
}

#[test]
fn the_integer_network_agrees_with_the_float_one() {
    let (file, mut random, mut boards) = (seeded_weights(), Random::new(2), vec![busy_board()]);
    for game in games(10) {
        each_sample(&game, (3, BLEND), (|step| step == 4 || step == 11, |_: &_| true), |sample| {
            boards.push(sample.board.clone())
        });
    }
    let (weights, mut arena, mut gradients) = (Weights::new(&file).unwrap(), Bump::new(), parameters::gradients());
    let (mut value_errors, mut logit_errors) = (Vec::new(), Vec::new());
    for board in &boards {
        // A second position before it, so that a wrong offset in the batch would show.
        let (moves, mut batch) = (few_moves(board, &mut random), Batch::default());
        batch.push(Sample { board: &boards[0], moves: boards[0].nearby(), targets: Targets::default() });
        batch.push(Sample { board, moves, targets: Targets::default() });
        let parameters = Parameters::of(weights, Side::of(board.rule(), board.to_move()));
        let floats = model::forward(Tape::new(&mut arena, &parameters.list, &mut gradients), &batch);

        let (network, mut ranked) = (Network::new(weights, board.rule()), Vec::new());
        let mut evaluator = Evaluator::new(&network, board, Simd::fastest());
        let Estimate { value, uncertainty } = evaluator.estimate(board);
        evaluator.rank(board, &moves, &mut ranked);
        let most = Uncertainty::MOST as f32 / VALUE_SCALE as f32;
        let [fall, rise] = floats.uncertainty.map(|quantile| quantile.rows[1][0].clamp(0.0, most));
        for (integer, float) in [(value, floats.value.rows[1][0]), (uncertainty.fall, fall), (uncertainty.rise, rise)] {
            value_errors.push(integer as f32 / VALUE_SCALE as f32 - float);
        }
        // A constant that is added to all logits changes no probability.
        let logits = ranked.iter().zip(&floats.logits.rows[batch.runs.moves[1].clone()]);
        let errors =
            Vec::from_iter(logits.map(|(integer, [float])| integer.policy() as f32 / POLICY_SCALE as f32 - float));
        let mean = errors.iter().sum::<f32>() / errors.len() as f32;
        logit_errors.extend(errors.iter().map(|error| error - mean));
    }
    // Rounding errors are about normal, so their spread depends little on the weights that were drawn.
    for (errors, bound) in [(value_errors, 0.01), (logit_errors, 0.02)] {
        let spread = (errors.iter().map(|error| error * error).sum::<f32>() / errors.len() as f32).sqrt();
        assert!(
            errors.len() > 50 && spread < bound && errors.iter().all(|error| error.abs() < 4.0 * bound),
            "{spread}: {errors:?}"
        );
    }
}

/// The operations' own tests check each number. This one checks that every tensor is wired to the loss.
#[test]
fn the_loss_falls_along_each_tensors_gradient_as_steeply_as_that_says() {
    let (file, board) = (seeded_weights(), busy_board());
    let (mut parameters, moves) =
        (Parameters::of(Weights::new(&file).unwrap(), Side::Freestyle), few_moves(&board, &mut Random::new(1)));
    // So large a score is cut off at a constant, as the gradient has it for any.
    let targets = Targets {
        value: Some(0.9),
        played: Some(Played { score: 100.0, ..Played::default() }),
        policy: vec![(0, 0.7), (5, 0.3)],
    };
    // Sums of quantised weights often lie exactly on the corner of a ReLU or a maximum.
    let mut random = Random::new(2);
    parameters
        .list
        .iter_mut()
        .flat_map(Parameter::values_mut)
        .for_each(|weight| *weight += (random.unit() - 0.7) / 100.0);
    let mut worker = Worker::new(LOSS);
    let mut loss = |parameters: &Parameters| {
        worker.add(parameters, Sample { board: &board, moves, targets: targets.clone() });
        worker.flush(parameters);
        (std::mem::take(&mut worker.metrics).total as f32, worker.gradients.clone())
    };
    for (id, gradient) in loss(&parameters).1.iter().enumerate() {
        let length = gradient.iter().map(|slope| slope * slope).sum::<f32>().sqrt();
        let slopes = [4e-3, 1e-3, 2.5e-4, 6e-5].map(|step: f32| {
            let [above, below, _] = [step, -2.0 * step, step].map(|step| {
                let weights = parameters.list[id].values_mut().iter_mut();
                weights.zip(gradient.iter()).for_each(|(weight, slope)| *weight += step * slope / length);
                loss(&parameters).0
            });
            (above - below) / (2.0 * step)
        });
        // A long step may cross a corner, and a short one may be lost in rounding.
        assert!(
            slopes.iter().any(|slope| (slope / length - 1.0).abs() < 0.02),
            "{:?}: {slopes:?} and {length}",
            TENSORS.get(id)
        );
    }
}

#[test]
fn scales_flatten_the_policy_and_narrow_the_changes_that_the_loss_sees() {
    let (board, mut parameters) = (busy_board(), Parameters::new());
    // All is zero but the logit of one class of offsets, which the first move alone has.
    let mut moves = PointSet::default();
    ["h4", "a15"].iter().for_each(|cell| moves.insert(guzhi::game::parse_pos(cell).unwrap()[0].into()));
    parameters.list[guzhi::nnue::spec::OFFSET_BIAS.0].values_mut()[1] = 2.0;
    let total = |policy_scale, uncertainty_scale, targets: Targets| {
        let mut worker = Worker::new(Loss { policy_share: 1.0, policy_scale, uncertainty_scale });
        worker.add(&parameters, Sample { board: &board, moves, targets });
        worker.flush(&parameters);
        worker.metrics.total as f32
    };
    let both = || Targets { policy: vec![(0, 0.5), (1, 0.5)], ..Targets::default() };
    for scale in [0.5f32, 1.0] {
        assert!((total(scale, 1.0, both()) - (2.0 * scale.cosh()).ln()).abs() < 1e-5);
    }
    let risen =
        |score| Targets { value: Some(0.5), played: Some(Played { score, ..Played::default() }), ..Targets::default() };
    assert_eq!(total(1.0, 0.5, risen(3.0)), total(1.0, 1.0, risen(1.5)));
    assert!(total(1.0, 1.0, risen(3.0)) > total(1.0, 1.0, risen(1.5)) + 0.5);
}

#[test]
fn soft_targets_replace_those_of_the_search_and_turn_with_the_board() {
    let game: Game = include_str!("../../tests/selfplay-2.games").lines().nth(1).unwrap().parse().unwrap();
    for symmetry in 0..8 {
        let mut found = Vec::new();
        each_sample(&game, (symmetry, BLEND), (|step| step < 2, |_: &_| true), |Sample { board, moves, targets }| {
            let steps_from_last_stone = |&(index, probability): &(usize, f32)| {
                (moves.iter().nth(index).unwrap().way_to(board.recent(0)).unwrap().1.abs(), probability)
            };
            found
                .push((targets.value == Some(0.625), Vec::from_iter(targets.policy.iter().map(steps_from_last_stone))));
        });
        // The far move is none that the search would try, so the other two share its probability.
        assert_eq!(found, [(false, vec![(1, 1.0)]), (true, vec![(1, 0.75), (2, 0.25)])]);
    }
}

#[test]
fn a_step_blends_its_soft_targets_with_the_game_and_a_side_line_has_only_its_own() {
    let line = "1 freestyle 15x15 draw h8i9 g7:0 value=0.9 policy=g7:0.5,h7:0.5 after=h7g7 value=0.2 policy=i7:1";
    let (blend, mut found) = (Blend { soft_share: 0.5, ..BLEND }, Vec::new());
    each_sample(&line.parse().unwrap(), (0, blend), (|_| true, |_: &_| true), |Sample { board, moves, targets }| {
        let named = |&(index, probability)| format!("{}:{probability}", moves.iter().nth(index).unwrap().cell().pos());
        let policy = Vec::from_iter(targets.policy.iter().map(named)).join(",");
        found.push(format!("{} {:.2} {policy}", board.history().len(), targets.value.unwrap()));
        assert_eq!(targets.played.is_some(), board.history().len() == 2);
    });
    assert_eq!(found, ["4 0.20 i7:1", "2 0.70 g7:0.75,h7:0.25"]);
}

/// Trains on a few games with so many threads, and returns the loss on those same games.
fn train(optimiser: &mut Optimiser, folder: &Path, passes: u64, threads: usize) -> f64 {
    let path = folder.join("games");
    if !path.exists() {
        let lines = games(13).into_iter().map(|game| format!("{game}\n"));
        fs::write(&path, format!("guzhi-selfplay 1\n{}", String::from_iter(lines))).unwrap();
    }
    let (archive, recipe) = (Archive::of_files(&[path]).unwrap(), Recipe::with_rate(0.005));
    let mut training = TrainingLoop::new(&archive, archive.places(), &recipe).unwrap();
    training.held_out = training.games.clone();
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
        (0..passes).for_each(|pass| training.train(optimiser, 12, 0.0..0.0, &mut Random::new(pass)).unwrap());
        training.examine(Weights::new(&optimiser.export().unwrap()).unwrap()).unwrap().total
    })
}

#[test]
fn fitting_lowers_the_loss_alike_on_any_number_of_threads() {
    let (folder, start) = (tempfile::tempdir().unwrap(), seed::file());
    let [before, alone, together, later] = [(0, 1), (2, 1), (2, 3), (15, 2)].map(|(passes, threads)| {
        train(&mut Optimiser::new(Weights::new(&start).unwrap()), folder.path(), passes, threads)
    });
    assert!(((before - together) / (before - alone) - 1.0).abs() < 0.05, "{before}, {alone} and {together}");
    assert!(later < 0.5 * before, "{before} and {later}");
}

#[test]
fn a_checkpoint_goes_on_exactly_where_it_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint");
    let mut kept = Checkpoint { generation: 3, games: 500, optimiser: Optimiser::new(Weights::embedded()) };
    train(&mut kept.optimiser, folder.path(), 2, 2);
    kept.write(&path).unwrap();
    let (mut read, before) = (Checkpoint::read(&path).unwrap(), kept.optimiser.export().unwrap());
    assert_eq!((read.generation, read.games), (3, 500));
    let [kept, read] = [&mut kept, &mut read].map(|checkpoint| {
        train(&mut checkpoint.optimiser, folder.path(), 1, 2);
        checkpoint.optimiser.export().unwrap()
    });
    assert!(read == kept && kept != before);

    fs::File::options().write(true).open(&path).unwrap().set_len(100_000).unwrap();
    assert!(format!("{:#}", Checkpoint::read(&path).err().unwrap()).contains("damaged"));
}

#[test]
fn a_checkpoint_of_version_5_gives_the_weights_that_its_release_gave() {
    let (path, start, mut random) = (tempfile::NamedTempFile::new().unwrap(), version_6_file(), Random::new(1));
    let mut file = b"guzhi-checkpoint 5\n".to_vec();
    file.extend([3, 500, 70, start.len() as u64].map(u64::to_le_bytes).as_flattened());
    file.extend(start);
    file.extend((0..18_824_132).flat_map(|_| (random.between(0, 64) as f32 / 2048.0 - 0.015625).to_le_bytes()));
    file.extend(crc32fast::hash(&file).to_le_bytes());
    fs::write(&path, file).unwrap();
    let read = Checkpoint::read(path.path()).unwrap();
    assert_eq!(
        (read.generation, read.games, signature(&read.optimiser.export().unwrap())),
        (3, 500, 0xe7fbe21ad1fb2002)
    );
}

/// The file has starting weights with one tensor, and a shared delta of 0.5 for `value.bias`.
#[test]
fn state_that_a_checkpoint_lacks_starts_afresh() {
    let read = Checkpoint::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/checkpoint-6.bin")).unwrap();
    let file = read.optimiser.export().unwrap();
    let caro = Weights::new(&file).unwrap().side(Side::Caro);
    let [value_bias, trunk_bias] =
        ["value.bias", "trunk.bias"].map(|name| caro.numbers(TensorSpec::named(name).unwrap())[0]);
    assert_eq!((read.generation, read.games, value_bias, trunk_bias), (3, 500, 1024, 257));
}

#[test]
fn a_warm_start_leaves_the_play_of_old_weights_as_it_was() {
    let old = version_1_file();
    let new = Optimiser::new(Weights::new(&old).unwrap()).export().unwrap();
    let embedding = Weights::new(&new).unwrap().side(Side::Caro).numbers(EMBEDDING.spec());
    assert!(embedding.chunks(EMBEDDING.spec().shape[2]).any(|row| row[LOCAL] > 0));
    assert_eq!(signature(&new), signature(&old));
}
