//! The solver's hash maps, and whether the system lets them grow.

use std::{
    collections::HashMap,
    hash::{BuildHasherDefault, Hasher},
};

use crate::search::has_room;

/// Kept free for the small allocations, which abort the process if they fail.
pub const SPARE_BYTES: usize = 8 << 20;

/// A map from the keys of positions, which are hashes already.
pub type ByKey<T> = HashMap<u64, T, BuildHasherDefault<KeyHasher>>;

/// Whether the system has the memory for one more entry.
pub fn can_insert<T>(map: &ByKey<T>) -> bool {
    // A full map moves to a block that is a little over twice as large.
    map.len() < map.capacity() || has_room(map.capacity() * (size_of::<(u64, T)>() + 1) * 5 / 2 + SPARE_BYTES)
}

#[derive(Default)]
pub struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
