//! Fixed searches under every rule: a measure of speed, and a signature of the engine's play.

use std::time::Duration;

use crate::{
    engine::{Engine, Limits, Request},
    game::{Position, Rule, Size},
    random::mix,
};

/// Sides and even positions.
const POSITIONS: [(i64, &str); 4] =
    [(15, "c3d5f4"), (15, "h8i9g10i7i8j8h6h10k9"), (15, "m6k7l9j9n8k11j5"), (20, "d10f11e13c12g14")];

/// The sums over all searches of a bench.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Totals {
    /// The nodes searched.
    pub nodes: u64,
    /// The time that they took.
    pub elapsed: Duration,
    /// A hash of every node count, score and line.
    pub signature: u64,
}

/// Searches each position for about `nodes` nodes. On one thread, the signature is the same on every machine.
///
/// ```
/// use guzhi::{bench, engine::Engine};
/// assert_eq!(bench::run(Engine::new(), 200).signature, bench::run(Engine::new(), 200).signature);
/// ```
pub fn run(mut engine: Engine, nodes: u64) -> Totals {
    let mut totals = Totals { nodes: 0, elapsed: Duration::ZERO, signature: 0 };
    for (rule, (side, moves)) in Rule::ALL.into_iter().flat_map(|rule| POSITIONS.map(|position| (rule, position))) {
        let position = Size::square(side).and_then(|size| Position::from_pos(size, rule, moves));
        engine.forget();
        let request = Request::lines(1);
        let report =
            position.and_then(|position| engine.analyse(&position, &Limits::nodes(nodes), &request, &mut |_| ()));
        let report = report.expect("the positions are valid");
        totals.nodes += report.nodes;
        totals.elapsed += report.elapsed;
        let cells = report.best().moves().iter().flat_map(|cell| [cell.x, cell.y]);
        let facts = format!("{} {} {}", report.nodes, report.depth, report.best().score());
        totals.signature = facts.bytes().chain(cells).fold(totals.signature, |hash, byte| mix(hash ^ u64::from(byte)));
    }
    totals
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Options;

    #[test]
    fn the_signature_does_not_depend_on_the_instructions_used() {
        let signature =
            |portable, nodes| run(Engine::with_options(Options { portable, ..Options::default() }), nodes).signature;
        let fastest = signature(false, 3000);
        assert_eq!(signature(true, 3000), fastest);
        assert_ne!(signature(false, 2000), fastest);
    }
}
