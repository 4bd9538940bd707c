//! A coarse name for what one colour has in a window, gaps allowed.

use guzhi::{eval::window::LENGTH, threats::EMPTY};

pub const OWN: u64 = 1;
pub const ENEMY: u64 = 2;
pub const CENTRE: usize = LENGTH / 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outline {
    /// The most stones in a span of five that holds the centre and no obstacle.
    pub stones: usize,
    /// How many such spans have that many. Two or more make the shape open.
    pub spans: usize,
}

pub fn outline(cells: [u64; LENGTH], colour: u64) -> Outline {
    let live = cells.windows(5).filter(|span| span.iter().all(|&code| code == colour || code == EMPTY));
    let counts: Vec<usize> = live.map(|span| span.iter().filter(|&&code| code == colour).count()).collect();
    let stones = counts.iter().copied().max().unwrap_or(0);
    Outline { stones, spans: counts.iter().filter(|&&count| count == stones).count() }
}
