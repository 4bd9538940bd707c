//! `guzhi book`.

mod exchange;
mod grow;
mod inputs;
mod report;
mod show;

use anyhow::Result;
use clap::{Parser, Subcommand};

#[derive(Parser)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Show what the book knows of a position and its moves
    Show(show::Args),
    /// Add libraries, games and collections, with their comments and labels, or proofs
    Import(exchange::ImportArgs),
    /// Add other books
    Merge(exchange::MergeArgs),
    /// Write the book's variations as SGF or a RenLib library
    Export(exchange::ExportArgs),
    /// Analyse what the book holds, and then add the most promising moves until stopped
    Grow(grow::Args),
    /// List refuted lines, missing defences and disputed labels
    Report(report::Args),
}

pub fn run(args: &Args) -> Result<()> {
    match &args.command {
        Command::Show(args) => show::run(args),
        Command::Import(args) => exchange::import(args),
        Command::Merge(args) => exchange::merge(args),
        Command::Export(args) => exchange::export(args),
        Command::Grow(args) => grow::run(args),
        Command::Report(args) => report::run(args),
    }
}
