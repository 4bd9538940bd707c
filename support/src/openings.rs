//! Guzhi's own openings for matches and gates. `docs/training.md` tells how they are chosen.

/// The rule, the size and the moves of each, as in `["renju", "15x15", "h8i9"]`.
pub fn all() -> impl Iterator<Item = [&'static str; 3]> {
    let fields = |line: &'static str| Vec::from_iter(line.split(' ')).try_into().expect("a test reads the list");
    include_str!("openings.txt").lines().map(fields)
}
