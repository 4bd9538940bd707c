//! Chooses the moves that are re-ranked.

use super::estimate::POLICY_SCALE;
use crate::threats::POINTS;

/// The most moves of a position. One under threat has none, as its few defences gain little.
pub const TOP_K: usize = 12;
/// A chosen move's logit is less than this below the best.
const GAP: i32 = 4 * POLICY_SCALE;

/// Room for the work, which is kept to spare clearing it.
pub struct TopK(Box<[(i32, u32); POINTS]>);

impl Default for TopK {
    fn default() -> Self {
        Self(Box::new([(0, 0); POINTS]))
    }
}

impl TopK {
    /// Each chosen move's logit and index. Moves that tie for the last place are all left out, for symmetry's sake.
    #[inline(always)]
    pub fn select(&mut self, logits: &[i32]) -> &[(i32, u32)] {
        let top = logits.iter().fold(i32::MIN / 2, |top, &logit| top.max(logit));
        let (list, mut count) = (&mut *self.0, 0);
        for (index, &logit) in (0..).zip(logits) {
            list[count % POINTS] = (logit, index);
            count += usize::from(logit > top - GAP);
        }
        if count > TOP_K {
            let floor = list[..count].select_nth_unstable_by(TOP_K, |a, b| b.0.cmp(&a.0)).1.0;
            count = 0;
            for at in 0..TOP_K {
                list[count % POINTS] = list[at];
                count += usize::from(list[at].0 > floor);
            }
        }
        &list[..count]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn they_are_the_moves_near_the_best_that_few_others_equal() {
        let (mut random, mut top_k) = (Random::new(1), TopK::default());
        for _ in 0..300 {
            let logits = Vec::from_iter((0..random.below(60)).map(|_| 64 * random.between(-20, 20)));
            let is_chosen = |logit: i32| {
                logits.iter().all(|&other| other - logit < GAP)
                    && logits.iter().filter(|&&other| other >= logit).count() <= TOP_K
            };
            let mut chosen = Vec::from_iter(top_k.select(&logits).iter().map(|&(_, index)| index as usize));
            chosen.sort_unstable();
            assert_eq!(chosen, Vec::from_iter((0..logits.len()).filter(|&index| is_chosen(logits[index]))));
        }
    }
}
