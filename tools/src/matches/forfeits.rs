//! Forfeits, as a brain's author is told of them.

use std::collections::HashMap;

use guzhi_support::terminal::{self, harmless};

use super::played::Played;

#[derive(Default)]
pub struct Announcer {
    /// The game in which each end of stderr was shown, so that one traceback is not printed a hundred times.
    shown: HashMap<Vec<String>, usize>,
}

impl Announcer {
    /// Says nothing of a game that was played out.
    pub fn announce(&mut self, played: &Played) {
        let Some(loser) = played.forfeiter() else { return };
        let (number, name, opponent) = (played.number, played.name(loser), played.name(!loser));
        let mut lines = vec![format!("game {number}, {name} against {opponent}: {}", played.reason())];
        if let Some(stderr) = played.diagnosis.as_ref().map(|found| &found.stderr).filter(|lines| !lines.is_empty()) {
            match *self.shown.entry(stderr.clone()).or_insert(number) {
                first if first == number => lines.extend(stderr.iter().map(|line| format!("  stderr: {line}"))),
                first => lines.push(format!("  stderr as in game {first}")),
            }
        }
        terminal::warn(&lines.iter().map(|line| harmless(line)).collect::<Vec<_>>().join("\n"));
    }
}
