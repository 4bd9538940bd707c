//! A brain whose rating is given.

use std::str::FromStr;

use anyhow::{Context, Result};
use guzhi_support::ratings::Anchor;

use super::entrant::Entrant;

/// `--pin NAME=ELO`.
#[derive(Clone)]
pub struct Pin {
    name: String,
    elo: f64,
}

impl FromStr for Pin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let pin = text.rsplit_once('=').and_then(|(name, elo)| {
            Some(Self { name: name.trim().into(), elo: elo.trim().parse().ok().filter(|elo: &f64| elo.is_finite())? })
        });
        pin.ok_or("a pin is a brain's name and its rating, such as rapfi=2400")
    }
}

impl Pin {
    pub fn anchor(&self, brains: &[Entrant]) -> Result<Anchor> {
        let names: Vec<&str> = brains.iter().map(|brain| brain.name.as_str()).collect();
        let player = names.iter().position(|&name| name == self.name);
        let unknown = || format!("--pin: no brain is named {}; the names are {}", self.name, names.join(", "));
        Ok(Anchor { player: player.with_context(unknown)?, elo: self.elo })
    }
}
