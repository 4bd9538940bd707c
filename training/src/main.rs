//! Makes Guzhi's weights from its own games. See `docs/training.md`.

mod calibrate;
mod data;
mod files;
mod fit;
mod gate;
mod init;
mod leagues;
mod learn;
mod loss;
mod model;
mod openings;
mod ops;
mod optim;
mod parameters;
mod params_file;
mod player;
mod playout;
mod quantise;
mod seed;
mod selfplay;
mod settings;
mod spsa;
mod teacher;
mod time_control;

use clap::Parser;

/// Self-play, fitting and tuning for Guzhi's weights.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Play, fit, gate and promote on every core, in a folder; run it again to resume
    Learn(learn::Args),
    /// Write untrained weights: random values, and the article's shape scores in one channel
    Seed(seed::Args),
    /// Print openings for matches, in pos notation
    Openings(openings::Args),
    /// Play games and append them to a file; run it again to resume
    Selfplay(selfplay::Args),
    /// Fit weights to self-play games
    Fit(fit::Args),
    /// Stream boards and their targets to teacher/train.py
    Feed(teacher::feed::Args),
    /// Have a teacher add its targets to self-play games; run it again to resume
    Label(teacher::label::Args),
    /// Test new weights or search parameters against the old; exits with 1 unless they pass
    Gate(gate::Args),
    /// Measure the win rates that users are shown against the results of new games
    Calibrate(calibrate::Args),
}

fn main() -> std::process::ExitCode {
    guzhi_support::terminal::exit_code(match Command::parse() {
        Command::Learn(args) => learn::run(&args),
        Command::Seed(args) => seed::run(&args),
        Command::Openings(args) => openings::run(&args),
        Command::Selfplay(args) => selfplay::run(&args),
        Command::Fit(args) => fit::run(&args),
        Command::Feed(args) => teacher::feed::run(&args),
        Command::Label(args) => teacher::label::run(&args),
        Command::Gate(args) => gate::run(&args),
        Command::Calibrate(args) => calibrate::run(&args),
    })
}
