//! Joint ratings of any number of players: a Bradley-Terry fit in which a draw is half a win.

use std::{f64::consts::LN_10, mem};

use crate::elo::{quantile_95, score_of};

const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

/// All games between two players.
#[derive(Clone, Debug)]
pub struct Encounter {
    pub players: [usize; 2],
    pub rounds: Vec<Round>,
}

/// The games from one opening. They are not independent, so the intervals take them as one sample.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    pub games: f64,
    /// The first player's.
    pub points: f64,
}

/// A player whose rating is known.
#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    pub player: usize,
    pub elo: f64,
}

/// Each player's Elo and the ends of its 95% interval, all finite. They are relative to the anchor, or else to the
/// mean, which is 0. The encounters must link all players, but need hold no games.
pub fn fit(players: usize, encounters: &[Encounter], anchor: Option<Anchor>) -> Vec<[f64; 3]> {
    let mut links: Vec<Link> = encounters.iter().map(Link::new).collect();
    let logits = maximise_likelihood(players, &mut links);
    let inverse = inverse_information(players, &links);
    let rounds: usize = encounters.iter().map(|encounter| encounter.rounds.len()).sum();
    let quantile = quantile_95(rounds as f64 / (players - 1) as f64);
    let origin = |other| anchor.map_or(1.0 / players as f64, |anchor| f64::from(other == anchor.player));
    let rating = |player| {
        let contrast: Vec<f64> = (0..players).map(|other| f64::from(other == player) - origin(other)).collect();
        // The sandwich estimate: how much each link's points scatter, times how far they move this rating.
        let influence = times(&inverse, &contrast);
        let variance = |link: &Link| link.difference(&influence).powi(2) * link.information() * link.dispersion();
        let (logit, margin) = (dot(&contrast, &logits), quantile * links.iter().map(variance).sum::<f64>().sqrt());
        [logit, logit - margin, logit + margin].map(|logit| ELO_PER_LOGIT * logit + anchor.map_or(0.0, |at| at.elo))
    };
    (0..players).map(rating).collect()
}

/// An encounter as the fit sees it.
struct Link<'a> {
    encounter: &'a Encounter,
    games: f64,
    points: f64,
    /// They keep a perfect score finite. There is one for each free rating, and as in Firth's method they go to the
    /// links that the ratings hang on. Spread evenly, they would pull the best and the worst together.
    imagined_draws: f64,
    expected_score: f64,
}

impl<'a> Link<'a> {
    fn new(encounter: &'a Encounter) -> Self {
        let games = encounter.rounds.iter().map(|round| round.games).sum();
        let points = encounter.rounds.iter().map(|round| round.points).sum();
        Self { encounter, games, points, imagined_draws: 1.0, expected_score: 0.5 }
    }

    fn difference(&self, values: &[f64]) -> f64 {
        values[self.encounter.players[0]] - values[self.encounter.players[1]]
    }

    /// Of one game that cannot be drawn.
    fn variance(&self) -> f64 {
        self.expected_score * (1.0 - self.expected_score)
    }

    fn information(&self) -> f64 {
        (self.games + self.imagined_draws) * self.variance()
    }

    /// How the rounds' real scatter compares with that of independent, decisive games.
    fn dispersion(&self) -> f64 {
        /// Until the rounds say otherwise it is 1, with the weight of four even pairs.
        const PRIOR: f64 = 2.0;
        let square = |round: &Round| (round.points - round.games * self.expected_score).powi(2);
        (self.encounter.rounds.iter().map(square).sum::<f64>() + PRIOR) / (self.games * self.variance() + PRIOR)
    }
}

/// The players' logits, by Newton's method.
fn maximise_likelihood(players: usize, links: &mut [Link]) -> Vec<f64> {
    let mut logits = vec![0.0; players];
    for _ in 0..1000 {
        let (inverse, mut gradient) = (inverse_information(players, links), vec![0.0; players]);
        for link in links.iter_mut() {
            let [first, second] = link.encounter.players;
            let spread = link.difference(&inverse[first]) - link.difference(&inverse[second]);
            link.imagined_draws = link.information() * spread;
            let (games, points) = (link.games + link.imagined_draws, link.points + link.imagined_draws / 2.0);
            gradient[first] += points - games * link.expected_score;
            gradient[second] -= points - games * link.expected_score;
        }
        let steps = times(&inverse, &gradient);
        let longest = steps.iter().fold(0.0, |longest, step| step.abs().max(longest));
        // A long step can overshoot where the likelihood is flat.
        logits.iter_mut().zip(steps).for_each(|(logit, step)| *logit += step / longest.max(1.0));
        links.iter_mut().for_each(|link| link.expected_score = score_of(ELO_PER_LOGIT * link.difference(&logits)));
        if longest < 1e-7 {
            break;
        }
    }
    logits
}

fn inverse_information(players: usize, links: &[Link]) -> Vec<Vec<f64>> {
    // Results fix only differences. The 1 in every entry holds the sum of the logits at 0.
    let mut matrix = vec![vec![1.0; players]; players];
    for link in links {
        let [first, second] = link.encounter.players;
        for (row, other) in [(first, second), (second, first)] {
            matrix[row][row] += link.information();
            matrix[row][other] -= link.information();
        }
    }
    invert(matrix)
}

/// Gauss-Jordan elimination in place. The matrix is positive definite, so any pivot will do.
fn invert(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for pivot in 0..matrix.len() {
        let divisor = mem::replace(&mut matrix[pivot][pivot], 1.0);
        let pivot_row: Vec<f64> = matrix[pivot].iter().map(|entry| entry / divisor).collect();
        for row in &mut matrix {
            let factor = mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
        }
        matrix[pivot] = pivot_row;
    }
    matrix
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

fn times(matrix: &[Vec<f64>], vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encounter(players: [usize; 2], won: usize, lost: usize) -> Encounter {
        let rounds = [vec![Round { games: 1.0, points: 1.0 }; won], vec![Round { games: 1.0, points: 0.0 }; lost]];
        Encounter { players, rounds: rounds.concat() }
    }

    #[test]
    fn a_chain_adds_up_from_its_anchor() {
        // With the imagined draw, the odds are 3 to 1 and then 9 to 1.
        let chain = [encounter([0, 1], 7, 2), encounter([1, 2], 4, 0)];
        let ratings = fit(3, &chain, Some(Anchor { player: 1, elo: 2000.0 }));
        assert_eq!([0, 2].map(|player| ratings[player][0].round()), [2191.0, 1618.0]);
        assert_eq!(ratings[1], [2000.0; 3]);
        assert!(fit(3, &chain, None).iter().map(|rating| rating[0]).sum::<f64>().abs() < 1e-6);
    }

    #[test]
    fn perfect_scores_and_unplayed_encounters_stay_finite() {
        let league = [encounter([0, 1], 100_000, 0), encounter([1, 2], 100_000, 0), encounter([2, 3], 0, 0)];
        let ratings = fit(4, &league, None);
        assert!(ratings.iter().all(|&[elo, low, high]| low < elo && elo < high && (high - low).is_finite()));
        assert_eq!((ratings[0][0] - ratings[1][0]).round(), (400.0 * 200_001f64.log10()).round());
    }
}
