use std::{collections::HashMap, num::NonZeroUsize};

use super::{Checkpoint, Prover, ResumeError, Status};
use crate::{
    engine::Limits,
    game::{Colour, Position, Rule, Size},
    proof::plain::{minimax, nearly_full, promising},
    random::Random,
};

const ENDLESS: u64 = u64::MAX;

/// White is to move, and loses, though black threatens no four yet.
fn lost_opening(rule: Rule) -> Position {
    Position::from_pos(Size::square(13).unwrap(), rule, "g7 a1 h8 m13 g9").unwrap()
}

fn through_a_file(checkpoint: &Checkpoint) -> Checkpoint {
    Checkpoint::from_bytes(&checkpoint.to_bytes()).unwrap()
}

#[test]
fn exactly_the_wins_and_losses_of_minimax_are_proven() {
    let mut random = Random::new(21);
    for rule in Rule::ALL {
        // Wins of the side to move, its losses, and draws.
        let mut counts = [0; 3];
        for number in 0..120 {
            let position =
                if number % 3 == 0 { promising(rule, 11, &mut random) } else { nearly_full(rule, 8, &mut random) };
            let winner = Colour::BOTH.into_iter().find(|&side| minimax(&position, side, &mut HashMap::new()));
            let prover = Prover::new(&position, 1).unwrap();
            let status = prover.run(&Limits::nodes(ENDLESS));
            let certificate = prover.certificate();
            assert_eq!(certificate.as_ref().map(|certificate| certificate.winner()), winner, "{position:?}");
            assert_eq!(status, if winner.is_some() { Status::Proven } else { Status::Exhausted });
            certificate.iter().for_each(|certificate| certificate.verify().unwrap());
            counts[winner.map_or(2, |winner| usize::from(winner != position.to_move()))] += 1;
        }
        assert!(counts.iter().all(|&count| count >= 5), "{rule}: {counts:?}");
    }
}

#[test]
fn a_win_with_quiet_moves_is_proven_under_every_rule_and_on_several_threads() {
    for (rule, threads) in Rule::ALL.into_iter().zip([1, 3].into_iter().cycle()) {
        let prover = Prover::new(&lost_opening(rule), threads).unwrap();
        assert_eq!(prover.run(&Limits::nodes(ENDLESS)), Status::Proven);
        let certificate = prover.certificate().unwrap();
        assert_eq!((certificate.verify(), certificate.winner()), (Ok(()), Colour::Black));
    }
}

#[test]
fn a_resumed_prover_keeps_the_answers_that_it_had() {
    let position = lost_opening(Rule::Renju);
    let first = Prover::new(&position, 1).unwrap();
    let all = first.progress().open.len();
    while first.run(&Limits::nodes(20)) == Status::Unfinished && first.progress().open.len() > all / 2 {}
    let open = first.progress().open.len();
    assert!((1..=all / 2).contains(&open));

    let checkpoint = through_a_file(&first.checkpoint());
    let mut second = Prover::new(&position, 1).unwrap();
    second.resume(&checkpoint).unwrap();
    // Saving again at once loses nothing.
    assert_eq!(second.checkpoint().to_bytes(), checkpoint.to_bytes());
    assert_eq!(second.run(&Limits::nodes(ENDLESS)), Status::Proven);
    assert_eq!(second.certificate().unwrap().verify(), Ok(()));
    let fresh = Prover::new(&position, 1).unwrap();
    fresh.run(&Limits::nodes(ENDLESS));
    assert!(second.progress().nodes < fresh.progress().nodes);

    let other = Prover::new(&lost_opening(Rule::Standard), 1).unwrap().resume(&checkpoint);
    assert_eq!(other, Err(ResumeError::OtherPosition));
}

#[test]
fn shards_share_the_replies_and_their_checkpoints_join() {
    let lost = lost_opening(Rule::Freestyle);
    let won = Position::from_pos(lost.size(), lost.rule(), "g7 a1 h8 m13").unwrap();
    for position in [lost, won] {
        let (mut whole, mut nodes) = (Prover::new(&position, 1).unwrap(), 0);
        for index in 0..3 {
            let shard = Prover::for_shard(&position, 1, index, NonZeroUsize::new(3).unwrap()).unwrap();
            assert_eq!(shard.run(&Limits::nodes(ENDLESS)), Status::ShardProven);
            assert!(!shard.progress().open.is_empty() && shard.certificate().is_none());
            whole.resume(&through_a_file(&shard.checkpoint())).unwrap();
            nodes += shard.progress().nodes;
        }
        assert_eq!(whole.run(&Limits::nodes(ENDLESS)), Status::Proven);
        assert_eq!(whole.certificate().unwrap().verify(), Ok(()));
        assert!(whole.progress().nodes < nodes / 2, "{} of {nodes}", whole.progress().nodes);
    }
}

#[test]
fn a_damaged_checkpoint_is_refused_or_still_leads_to_a_valid_proof() {
    let position = Position::from_pos(Size::square(11).unwrap(), Rule::Renju, "f6 a1 g7 k1 e7 f1 f8").unwrap();
    let shard = Prover::for_shard(&position, 1, 0, NonZeroUsize::new(2).unwrap()).unwrap();
    shard.run(&Limits::nodes(ENDLESS));
    let (bytes, mut random, mut flaws) = (shard.checkpoint().to_bytes(), Random::new(22), 0);
    for _ in 0..40 {
        let mut damaged = bytes.clone();
        damaged[random.below(bytes.len())] ^= 1 << random.below(8);
        let (Ok(checkpoint), mut prover) = (Checkpoint::from_bytes(&damaged), Prover::new(&position, 1).unwrap())
        else {
            continue;
        };
        match prover.resume(&checkpoint) {
            Err(error) => flaws += usize::from(matches!(error, ResumeError::Flaw(_))),
            Ok(()) => {
                prover.run(&Limits::nodes(ENDLESS));
                assert_eq!(prover.certificate().unwrap().verify(), Ok(()));
            }
        }
    }
    assert!(flaws > 0);
}
