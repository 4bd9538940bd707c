//! The report on one player of a collection. It is made in parts, so that the page stays alive with any database.

use std::{cmp::Reverse, collections::BTreeMap};

use guzhi_study::{Branch, PlayerReport};
use guzhi_view::PlayerSummary;
use serde_json::{Value, json};

use crate::{desk::Desk, json::Result, opened::Opened, verdicts};

const GAMES_IN_A_PART: usize = 700;
const MOST_PLAYERS: usize = 100;

pub struct Report {
    games: Opened,
    /// By their names in lower case.
    players: BTreeMap<String, Player>,
    /// How many games the players are known of.
    named: usize,
    /// Empty for both sides. Until all players are known it may be open.
    player: Option<String>,
    work: Work,
}

struct Player {
    name: String,
    games: Vec<usize>,
}

/// What is done for the chosen player.
#[derive(Default)]
struct Work {
    games: Vec<usize>,
    /// How many of those have their results counted.
    counted: usize,
    /// Those that can be replayed, and how many of them have their reviews.
    sound: Vec<usize>,
    reviewed: usize,
    findings: PlayerReport,
}

impl Report {
    /// With no `player` it is about the one with the most games.
    pub fn new(games: &Opened, player: Option<String>) -> Self {
        Self { games: games.clone(), players: BTreeMap::new(), named: 0, player, work: Work::default() }
    }

    /// Starts afresh for `player`, or with an empty name for both sides.
    pub fn choose(&mut self, player: String) {
        let games = match player.as_str() {
            "" => (0..self.named).collect(),
            name => self.players.get(&name.to_lowercase()).map_or(Vec::new(), |player| player.games.clone()),
        };
        (self.player, self.work) = (Some(player), Work { games, ..Work::default() });
    }

    /// Reads the next part: first every game for its players, and then the chosen player's for their results.
    pub fn read_on(&mut self) {
        for _ in 0..GAMES_IN_A_PART {
            if self.named < self.games.count() {
                self.add_players();
            } else if let Some(&index) = self.work.games.get(self.work.counted) {
                self.add_result(index);
            }
        }
    }

    fn add_players(&mut self) {
        let index = self.named;
        for name in self.games.names(index).into_iter().filter(|name| !name.is_empty()) {
            let games =
                &mut self.players.entry(name.to_lowercase()).or_insert(Player { name, games: Vec::new() }).games;
            games.extend((games.last() != Some(&index)).then_some(index));
        }
        self.named += 1;
        if self.named == self.games.count() {
            let busiest = self.players.values().min_by_key(|player| Reverse(player.games.len()));
            self.choose(self.player.clone().or(busiest.map(|player| player.name.clone())).unwrap_or_default());
        }
    }

    fn add_result(&mut self, index: usize) {
        self.work.counted += 1;
        let Ok((record, _)) = self.games.record(index) else { return };
        let (branch, rule) = (Branch::main(&record), record.rule.unwrap_or_default());
        for colour in PlayerReport::colours(&record, self.name()) {
            self.work.findings.add_result(&branch, rule, colour);
        }
        self.work.sound.extend(branch.end(rule).is_ok().then_some(index));
    }

    fn name(&self) -> Option<&str> {
        self.player.as_deref().filter(|name| !name.is_empty())
    }

    /// The game whose review is to be added next.
    pub fn next_game(&self) -> Result<Option<Desk>> {
        self.work.sound.get(self.work.reviewed).map(|&index| self.games.desk(index)).transpose()
    }

    pub fn add_review(&mut self, found: &str) -> Result<()> {
        let Some(&index) = self.work.sound.get(self.work.reviewed) else { return Ok(()) };
        let (record, _) = self.games.record(index)?;
        let branch = Branch::main(&record);
        let review = verdicts::restore(&branch, record.rule.unwrap_or_default(), found)?;
        for colour in PlayerReport::colours(&record, self.name()) {
            self.work.findings.add_review(index, &branch, &review, colour)?;
        }
        self.work.reviewed += 1;
        Ok(())
    }

    /// `reading` has the games that are read and all that are to be, until that is done.
    pub fn progress(&self) -> Value {
        let Work { games, counted, sound, reviewed, .. } = &self.work;
        let parts = [(self.named, self.games.count()), (*counted, games.len())];
        json!({
            "player": self.player.as_deref().unwrap_or_default(),
            "reading": parts.into_iter().find(|(done, all)| done < all),
            "reviewed": reviewed,
            "games": sound.len(),
            "unsound": counted - sound.len(),
        })
    }

    /// Players with their numbers of games: the chosen one, those whose names have a word of `query`, and the busiest.
    pub fn players(&self, query: &str) -> Value {
        let (query, chosen) = (query.to_lowercase(), self.name().map(str::to_lowercase));
        let mut players: Vec<_> = self.players.iter().collect();
        players.sort_by_cached_key(|&(key, player)| {
            let words = query.split_whitespace().filter(|word| key.contains(word)).count();
            Reverse((Some(key) == chosen.as_ref(), words, player.games.len()))
        });
        players.iter().take(MOST_PLAYERS).map(|(_, player)| json!([player.name, player.games.len()])).collect()
    }

    pub fn summary(&self) -> Value {
        json!(PlayerSummary::new(&self.work.findings))
    }
}
