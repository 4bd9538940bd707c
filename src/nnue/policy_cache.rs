//! The policies of the latest positions. A search comes back to a node at each new depth, and for each re-search.

/// What fills four cache lines. Few positions have more moves near their stones.
const MOST_MOVES: usize = 124;
/// The cache starts small, as most of a short search would go into clearing it.
const FEWEST_SLOTS: usize = 64;
const MOST_SLOTS: usize = 2048;

#[derive(Clone)]
#[repr(C, align(64))]
struct Slot {
    key: u64,
    policies: [i16; MOST_MOVES],
}

impl Slot {
    const EMPTY: Self = Self { key: 0, policies: [0; MOST_MOVES] };
}

pub struct PolicyCache {
    slots: Vec<Slot>,
    /// Since it last grew.
    stores: usize,
}

impl PolicyCache {
    pub fn new() -> Self {
        Self { slots: vec![Slot::EMPTY; FEWEST_SLOTS], stores: 0 }
    }

    #[inline(always)]
    fn place(&self, key: u64) -> usize {
        key as usize & (self.slots.len() - 1)
    }

    /// Fills `policies`, if they are known.
    #[inline(always)]
    pub fn recall(&self, key: u64, policies: &mut [i32]) -> bool {
        let slot = &self.slots[self.place(key)];
        let is_known = slot.key == key;
        if is_known {
            policies.iter_mut().zip(&slot.policies).for_each(|(policy, &stored)| *policy = stored.into());
        }
        is_known
    }

    /// Policies that do not fit a slot are left out.
    #[inline(always)]
    pub fn store(&mut self, key: u64, policies: &[i32]) {
        if policies.len() > MOST_MOVES {
            return;
        }
        self.stores += 1;
        if self.stores > 2 * self.slots.len() && self.slots.len() < MOST_SLOTS {
            self.grow();
        }
        let place = self.place(key);
        let (slot, mut fits) = (&mut self.slots[place], true);
        for (stored, &policy) in slot.policies.iter_mut().zip(policies) {
            *stored = policy as i16;
            fits &= i32::from(*stored) == policy;
        }
        slot.key = if fits { key } else { 0 };
    }

    /// Every slot is then in both of the places where its key may now be sought.
    #[cold]
    fn grow(&mut self) {
        self.slots.extend_from_within(..);
        self.stores = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn recalled(cache: &PolicyCache, key: u64, count: usize) -> Option<Vec<i32>> {
        let mut policies = vec![0; count];
        cache.recall(key, &mut policies).then_some(policies)
    }

    #[test]
    fn growing_forgets_nothing() {
        let mut cache = PolicyCache::new();
        let keys = [1, 2 + FEWEST_SLOTS as u64, 3 + MOST_SLOTS as u64 / 2];
        keys.iter().for_each(|&key| cache.store(key, &[key as i32, -7]));
        (0..10 * MOST_SLOTS).for_each(|_| cache.store(4, &[0]));
        assert_eq!(cache.slots.len(), MOST_SLOTS);
        for key in keys {
            assert_eq!(recalled(&cache, key, 2), Some(vec![key as i32, -7]));
            assert_eq!(recalled(&cache, key + MOST_SLOTS as u64, 2), None);
        }
    }

    #[test]
    fn what_does_not_fit_is_not_recalled() {
        let mut cache = PolicyCache::new();
        cache.store(1, &[5; MOST_MOVES]);
        cache.store(2, &[5; MOST_MOVES + 1]);
        cache.store(3, &[5, i32::from(i16::MIN) - 1]);
        assert_eq!(recalled(&cache, 1, MOST_MOVES), Some(vec![5; MOST_MOVES]));
        assert_eq!(recalled(&cache, 2, MOST_MOVES + 1), None);
        assert_eq!(recalled(&cache, 3, 2), None);
    }
}
