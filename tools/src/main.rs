//! `guzhi`: play, analyse, solve, prove, convert, and run matches.

mod analyse;
mod board;
mod book;
mod composition;
mod convert;
mod files;
mod interrupt;
mod matches;
mod play;
mod proofs;
mod prove;
mod solution;
mod solve;
mod source;
mod subject;
mod verify;

use std::process::ExitCode;

use clap::Parser;

/// Play and study five-in-a-row with Guzhi, and run matches between Gomocup brains.
#[derive(Parser)]
#[command(name = "guzhi", version)]
enum Command {
    /// Play against Guzhi in the terminal
    Play(play::Args),
    /// Show the best moves of a position, or review a game
    Analyse(analyse::Args),
    /// Look for a forced win
    Solve(solve::Args),
    /// Prove who wins, against every defence, and write a certificate
    Prove(prove::Args),
    /// Check a certificate
    Verify(verify::Args),
    /// Write a record of any format, or a proof, as SGF, RenLib or .psq
    Convert(convert::Args),
    /// Keep, grow and share a book of analysed positions
    Book(book::Args),
    /// Play brains against each other
    Match(matches::Args),
    /// Add up the results files of one match
    Merge(matches::MergeArgs),
}

fn main() -> ExitCode {
    guzhi_support::terminal::exit_code(match Command::parse() {
        Command::Play(args) => play::run(&args),
        Command::Analyse(args) => analyse::run(args),
        Command::Solve(args) => solve::run(&args),
        Command::Prove(args) => prove::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Book(args) => book::run(&args),
        Command::Match(args) => matches::run(&args),
        Command::Merge(args) => matches::merge(&args),
    })
}
