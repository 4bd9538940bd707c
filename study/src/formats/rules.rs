//! What a file says or shows of its rule, and of how many stones its opening dealt.

use guzhi::game::{Colour, OpeningRule, Outcome, Rule};

use crate::{
    branch::Branch,
    record::{GameResult, Record},
};

/// Each of renju's opening rules ends with the fifth stone, which is offered or may be swapped.
pub const RENJU_OPENING: NamedRule = NamedRule { rule: Rule::Renju, dealt: 5 };

/// What the name of a rule or of an opening rule implies.
#[derive(Clone, Copy)]
pub struct NamedRule {
    pub rule: Rule,
    /// The most stones that may have been set before the players knew their colours.
    pub dealt: usize,
}

impl NamedRule {
    /// Reads our names and numbers, or any text that names a rule, an opening rule, or both.
    pub fn parse(text: &str) -> Option<Self> {
        let lower = text.to_lowercase();
        let words =
            || lower.split(|sign: char| !sign.is_alphanumeric()).filter(|word| word.starts_with(char::is_alphabetic));
        // Among other words, as in `Swap 1`, a bare `swap` or `pro` may be another rule.
        let opening = opening_named(&lower.replace("gomoku", ""))
            .or_else(|| words().filter(|word| !["swap", "pro"].contains(word)).find_map(opening_named));
        let rule_named =
            |word: &str| word.parse().ok().or(["连珠", "連珠", "рэндзю"].contains(&word).then_some(Rule::Renju));
        let rule = text.parse().ok().or_else(|| words().find_map(rule_named)).or(opening.map(|opening| opening.rule))?;
        Some(Self { rule, dealt: opening.map_or(0, |opening| opening.dealt) })
    }

    pub fn apply_to(self, record: &mut Record) {
        (record.rule, record.dealt) = (Some(self.rule), self.dealt);
    }
}

fn opening_named(name: &str) -> Option<NamedRule> {
    const RENJU: [&str; 9] =
        ["rif", "soosyrv", "soosõrv", "soosorv", "taraguchi", "yamaguchi", "tarannikov", "sakata", "jonsson"];
    if RENJU.contains(&name.trim_end_matches(char::is_numeric)) {
        return Some(RENJU_OPENING);
    }
    let opening: OpeningRule = name.parse().ok()?;
    let dealt = match opening {
        _ if !opening.has_swaps() => 0,
        OpeningRule::Swap => 3,
        _ => 5,
    };
    Some(NamedRule { rule: opening.usual_rule(), dealt })
}

/// A game that states no rule is renju if white won it by black's foul.
pub fn recognise_renju(record: &mut Record) {
    if record.rule.is_none()
        && matches!(record.result, Some(GameResult::Win(Colour::White) | GameResult::WinByForfeit(Colour::White)))
        && matches!(Branch::main(record).end(Rule::Renju), Ok((_, Some(Outcome::Foul))))
    {
        record.rule = Some(Rule::Renju);
    }
}

/// How many moves a manager dealt, by their times: it puts its opening down at once.
pub fn dealt_by_times(record: &Record) -> usize {
    /// Piskvork bills a few milliseconds for drawing a dealt stone.
    const INSTANT: u64 = 9;
    /// No stone is drawn so slowly, and a brain that thinks so long made no instant move before it.
    const THOUGHT: u64 = 100;
    let branch = Branch::main(record);
    let times: Vec<u64> = branch.plies().iter().map(|ply| record.details(ply.node).milliseconds).collect();
    let within = |most: u64| times.iter().take_while(|&&time| time <= most).count();
    let (untimed, instant) = (within(0), within(INSTANT));
    let count = match times.get(instant) {
        _ if untimed == times.len() => 0,
        Some(&time) if time >= THOUGHT => instant,
        // A quick brain's moves are instant too, so only the zeros tell.
        _ if untimed > 1 => untimed,
        Some(_) => instant,
        // Either a brain never answered the opening, or two quick ones played to the end.
        None if matches!(branch.end(Rule::Freestyle), Ok((_, None))) => instant,
        None => 0,
    };
    // A lone first move is as likely a brain's own.
    if count > 1 { count } else { 0 }
}
