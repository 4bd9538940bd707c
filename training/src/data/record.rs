//! Self-play files. After a header line that starts `guzhi-selfplay 1`, each line is one game:
//!
//! `NUMBER RULE SIZE WINNER OPENING STEP...`, as in `7 renju 15x15 white h8h9 i9:35 g7:-20>j7`.
//!
//! A step is the search's move and score, then any other move that was played instead. Version 2 is the same, but
//! a step may be followed by [`SoftTargets`]. Self-play writes version 1, and labelling version 2.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    str::FromStr,
};

use anyhow::{Context, Error, Result, bail, ensure};
use guzhi::game::{Cell, Colour, Position, parse_pos, write_pos};

use super::soft_targets::{self, SoftTargets};
use crate::{leagues::Leagues, time_control::TimeControl};

pub const FORMAT: &str = "guzhi-selfplay 1";
pub const FORMAT_WITH_SOFT_TARGETS: &str = "guzhi-selfplay 2";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub best: Cell,
    /// From the mover's view. It is 0 for a forced block.
    pub score: i32,
    pub played: Cell,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    pub number: u64,
    pub opening: Position,
    pub steps: Vec<Step>,
    pub winner: Option<Colour>,
    /// By the index of their step.
    pub soft_targets: BTreeMap<usize, Vec<SoftTargets>>,
}

impl Game {
    /// Those before its steps, and those of their side lines.
    pub fn positions(&self) -> usize {
        self.steps.len() + self.soft_targets.values().flatten().filter(|soft| !soft.side_line.is_empty()).count()
    }
}

/// The first line of a file. `weights` is their fingerprint.
pub fn header(seed: u64, time_control: TimeControl, weights: u32, leagues: Leagues) -> String {
    let time_control = match time_control {
        TimeControl::Nodes(nodes) => format!("nodes={nodes}"),
        TimeControl::Time(time) => format!("ms={}", time.as_millis()),
        TimeControl::Clock(nodes) => format!("clock={nodes}"),
        TimeControl::ClockTime(time) => format!("clock-ms={}", time.as_millis()),
    };
    let rule = leagues.rule.map(|rule| format!(" rule={rule}")).unwrap_or_default();
    let size = leagues.size.map(|size| format!(" size={size}")).unwrap_or_default();
    format!("{FORMAT} seed={seed} {time_control}{rule}{size} weights={weights:08x}")
}

/// A file goes on only with the settings that it was started with.
pub fn check_header(stored: &str, wanted: &str) -> Result<()> {
    let [stored, wanted] = [stored, wanted].map(|header| Vec::from_iter(header.split_whitespace()));
    ensure!(stored.len() >= 4 && stored[..2] == wanted[..2], "it is not a file of self-play games; name a new file");
    let [stored, mut wanted] = [stored, wanted].map(BTreeSet::from_iter);
    // Older files do not name their weights.
    let names_weights = |setting: &&str| setting.starts_with("weights=");
    wanted.retain(|setting| !names_weights(setting) || stored.iter().any(names_weights));
    let only_in = |these: &BTreeSet<&str>, those: &BTreeSet<&str>| {
        let settings = Vec::from_iter(these.difference(those).copied());
        if settings.is_empty() { "the default".into() } else { settings.join(" ") }
    };
    let (old, new) = (only_in(&stored, &wanted), only_in(&wanted, &stored));
    ensure!(stored == wanted, "it was started with {old}, not {new}; name a new file");
    Ok(())
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { number, opening, .. } = self;
        let winner = self.winner.map_or("draw".into(), |colour| colour.to_string());
        write!(f, "{number} {} {} {winner} {}", opening.rule(), opening.size(), write_pos(opening.filled()))?;
        self.steps.iter().enumerate().try_for_each(|(index, step)| {
            write!(f, " {}:{}", step.best.pos(), step.score)?;
            if step.played != step.best {
                write!(f, ">{}", step.played.pos())?;
            }
            self.soft_targets.get(&index).into_iter().flatten().try_for_each(|soft| write!(f, "{soft}"))
        })
    }
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        Self::read(line, |_| true)
    }
}

impl Game {
    /// Soft targets are slow to read, so it keeps only those of the steps that are `wanted`.
    pub fn read(line: &str, wanted: impl Fn(usize) -> bool) -> Result<Self> {
        let words: Vec<&str> = line.split_ascii_whitespace().collect();
        let [number, rule, size, winner, opening, steps @ ..] = &words[..] else { bail!("it has under five fields") };
        let mut game = Self {
            number: number.parse().context("bad game number")?,
            opening: Position::from_pos(size.parse()?, rule.parse()?, opening)?,
            steps: Vec::with_capacity(steps.len()),
            soft_targets: BTreeMap::new(),
            winner: match *winner {
                "black" => Some(Colour::Black),
                "white" => Some(Colour::White),
                "draw" => None,
                other => bail!("bad winner {other:?}"),
            },
        };
        let size = game.opening.size();
        for word in steps {
            let equals = word.bytes().position(|byte| byte == b'=');
            if let Some((equals, index)) = equals.zip(game.steps.len().checked_sub(1)) {
                if !wanted(index) {
                    continue;
                }
                let (key, text) = (&word[..equals], &word[equals + 1..]);
                soft_targets::read(game.soft_targets.entry(index).or_default(), key, text, size)
                    .with_context(|| format!("bad target {word:?}"))?;
            } else {
                game.steps.push(step(word).with_context(|| format!("bad step {word:?}"))?);
            }
        }
        let opening = game.opening.filled();
        let moves = Vec::from_iter(opening.iter().copied().chain(game.steps.iter().map(|step| step.played)));
        Position::from_moves(size, game.opening.rule(), &moves)?;
        for (index, targets) in &game.soft_targets {
            for SoftTargets { side_line, .. } in targets {
                for (at, cell) in side_line.iter().enumerate() {
                    let is_taken = moves[..opening.len() + index].contains(cell) || side_line[..at].contains(cell);
                    ensure!(!is_taken, "{} is occupied in a side line of step {}", cell.pos(), index + 1);
                }
            }
        }
        game.steps.iter().try_for_each(|step| size.cell(step.best.x.into(), step.best.y.into()).map(drop))?;
        Ok(game)
    }
}

fn step(word: &str) -> Option<Step> {
    let cell = |text| <[Cell; 1]>::try_from(parse_pos(text).ok()?).ok().map(|[cell]| cell);
    let (best, rest) = word.split_once(':')?;
    let (score, played) = rest.split_once('>').unwrap_or((rest, best));
    Some(Step { best: cell(best)?, score: score.parse::<i16>().ok()?.into(), played: cell(played)? })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_1_game_reads_back() {
        let line = "7 renju 15x15 white h8h9 i9:35 g7:-20>j7";
        let game: Game = line.parse().unwrap();
        assert_eq!(game.steps[1], Step { best: Cell::new(6, 6), score: -20, played: Cell::new(9, 6) });
        assert_eq!(game.to_string(), line);
    }

    #[test]
    fn soft_targets_and_side_lines_read_back() {
        let line = "7 renju 15x15 draw h8 i9:35 value=0.62 policy=i9:0.7,g7:0.3 after=g7i9 value=1 g7:0 after=a1";
        let game: Game = line.parse().unwrap();
        assert_eq!((game.positions(), game.to_string()), (4, line.into()));
    }

    #[test]
    fn a_broken_game_names_its_fault() {
        for (line, cause) in [
            ("7 renju 15", "five fields"),
            ("7 renju 15 grey h8", "winner"),
            ("7 renju 15 draw h8 i9", "step"),
            ("7 renju 15 draw h8 h8:0", "occupied"),
            ("7 renju 15 draw h8 z9:0>a1", "off the"),
            ("7 renju 15 draw h8 value=0.5 i9:0", "bad step"),
            ("7 renju 15 draw h8 i9:0 value=nan", "from 0 to 1"),
            ("7 renju 15 draw h8 i9:0 policy=i9:0.5,z9:0.5", "off the"),
            ("7 renju 15 draw h8 i9:0 policy=i9", "CELL:PROBABILITY"),
            ("7 renju 15 draw h8 i9:0 after=", "needs a move"),
            ("7 renju 15 draw h8 i9:0 after=z9", "off the"),
            ("7 renju 15 draw h8 i9:0 a1:0 after=i9", "i9 is occupied in a side line of step 2"),
            ("7 renju 15 draw h8 i9:0 after=a1a1", "a1 is occupied"),
            ("7 renju 15 draw h8 i9:0 value=1 value=1", "one `value` and one `policy`"),
            ("7 renju 15 draw h8 i9:0 score=3", "one `value` and one `policy`"),
        ] {
            assert!(format!("{:#}", line.parse::<Game>().unwrap_err()).contains(cause), "{line}");
        }
    }
}
