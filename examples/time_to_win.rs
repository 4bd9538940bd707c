//! Measures the time that a fresh search takes to show a proven win, on the positions of `won_positions.txt`.
//!
//! `cargo run --release --example time_to_win`

use std::time::Duration;

use anyhow::{Error, Result, bail};
use guzhi::{
    engine::{Engine, Limits, Report, Request, Score, Stop},
    game::{Position, Size},
};

const LIMIT: Duration = Duration::from_secs(10);

fn main() -> Result<()> {
    let mut times = Vec::new();
    for line in include_str!("won_positions.txt").lines().filter(|line| !line.starts_with('#')) {
        let [rule, side, moves] = line.split(' ').collect::<Vec<_>>()[..] else { bail!("not a position: {line}") };
        let position = Position::from_pos(Size::square(side.parse()?)?, rule.parse().map_err(Error::msg)?, moves)?;
        let time = time_to_win(&position)?;
        println!("{} ms: {line}", time.as_millis());
        times.push(time);
    }
    let mean = (times.iter().map(|time| time.as_secs_f64().ln()).sum::<f64>() / times.len() as f64).exp();
    let (sum, missed) = (times.iter().sum::<Duration>(), times.iter().filter(|&&time| time == LIMIT).count());
    println!("{} positions in {sum:.0?}, geometric mean {mean:.3} s; {missed} not shown in {LIMIT:?}", times.len());
    Ok(())
}

/// It is [`LIMIT`] if no win is shown by then.
fn time_to_win(position: &Position) -> Result<Duration> {
    let (stop, mut time) = (Stop::default(), LIMIT);
    let limits = Limits::time(LIMIT).with_stop(stop.clone());
    Engine::new().analyse(position, &limits, &Request::lines(1), &mut |report: &Report| {
        if matches!(report.best().score(), Score::Win(_)) {
            time = time.min(report.elapsed);
            stop.set();
        }
    })?;
    Ok(time)
}
