//! What a book knows of one position.

use super::{error::Error, text::Text};
use crate::{
    engine::{Score, WIN_RATE_SCALE},
    message::says,
    nnue::{MAX_VALUE, scaled_win_rate},
};

/// A stored value is this many times the log-odds of winning, as is Rapfi's default.
const VALUE_SCALE: i32 = 200;
/// A win in `p` plies is stored as this less `p`.
const MATE: i32 = 30_000;
const LONGEST_MATE: i32 = 499;
/// The label, the value, and the depth with the bound.
const NUMBER_BYTES: usize = 5;
const MOST_TEXT_BYTES: usize = u16::MAX as usize - NUMBER_BYTES;
/// The plies by which a bound must be deeper than an exact value to outrank it.
const EXACT_BONUS: i32 = 4;

/// A character's code, which speaks for the player who has just moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub i8);

impl Label {
    /// The entry counts as empty.
    pub const NOTHING: Self = Self(0);
    /// No result is known.
    pub const UNDECIDED: Self = Self(-1);
    /// `w`: the move wins.
    pub const WIN: Self = Self(b'w' as i8);
    /// `l`: the move loses.
    pub const LOSS: Self = Self(b'l' as i8);
    /// `d`: the move draws.
    pub const DRAW: Self = Self(b'd' as i8);
    /// `x`: never play the move.
    pub const NEVER: Self = Self(b'x' as i8);
    /// `!`: always play the move.
    pub const ALWAYS: Self = Self(b'!' as i8);

    /// The label as a small letter, to compare with those above.
    pub fn lowercase(self) -> Self {
        Self((self.0 as u8).to_ascii_lowercase() as i8)
    }

    /// The character, unless the code stands for none.
    pub fn sign(self) -> Option<char> {
        (self.0 > 0).then_some(char::from(self.0 as u8))
    }

    /// The label that goes with a score of the side to move.
    fn of(score: Score) -> Self {
        match score {
            Score::Win(_) => Self::LOSS,
            Score::Loss(_) => Self::WIN,
            Score::Value(_) => Self::UNDECIDED,
        }
    }
}

/// What a stored value says of the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// Nothing.
    None,
    /// The true value is at most this.
    Upper,
    /// The true value is at least this.
    Lower,
    /// It is the true value.
    Exact,
}

/// The record of one position. The default is a blank one, which only says that the position is in the book.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The result or the advice.
    pub label: Label,
    /// For the side to move, on Rapfi's scale. [`Entry::score`] has it on Guzhi's.
    pub value: i16,
    /// Of the search that gave the value.
    pub depth: i16,
    /// How far the value holds.
    pub bound: Bound,
    pub(super) text: Vec<u8>,
}

impl Default for Entry {
    fn default() -> Self {
        Self { label: Label::UNDECIDED, value: 0, depth: 0, bound: Bound::None, text: Vec::new() }
    }
}

impl Entry {
    /// The score of the side to move, if a proof or an exact value is stored. A label alone is no proof.
    pub fn score(&self) -> Option<Score> {
        let score = match (self.mate(), self.bound) {
            (Some(mate), _) if Label::of(mate) == self.label.lowercase() => mate,
            (Some(mate), Bound::Exact)
            | (Some(mate @ Score::Win(_)), Bound::Lower)
            | (Some(mate @ Score::Loss(_)), Bound::Upper) => mate,
            // Yixin-Board sends these numbers with a label that is set by hand.
            (None, Bound::Exact) if (self.value, self.depth) == (0, 0) && self.label != Label::UNDECIDED => {
                return None;
            }
            (None, Bound::Exact) => {
                Score::Value(rescaled(self.value.into(), VALUE_SCALE, WIN_RATE_SCALE).clamp(-MAX_VALUE, MAX_VALUE))
            }
            _ => return None,
        };
        (self.label != Label::NOTHING).then_some(score)
    }

    /// The score of the move that led here, for the side that made it.
    pub fn move_score(&self) -> Option<Score> {
        self.score().map(Score::one_ply_earlier)
    }

    /// Whether the score is a proven win or loss.
    pub fn is_proven(&self) -> bool {
        matches!(self.score(), Some(Score::Win(_) | Score::Loss(_)))
    }

    /// The label in lower case, if it is someone's word and does not follow from a proof.
    pub fn claim(&self) -> Option<Label> {
        let label = self.label.lowercase();
        (label.0 > 0 && self.score().map(Label::of) != Some(label)).then_some(label)
    }

    /// Stores the score of the side to move. A [claim](Entry::claim) stays, even if the score disputes it.
    pub fn set_score(&mut self, score: Score, depth: u32) {
        if self.claim().is_none() {
            self.label = Label::of(score);
        }
        let mate = |plies: u32| MATE - plies.min(LONGEST_MATE as u32) as i32;
        self.value = match score {
            Score::Win(plies) => mate(plies),
            Score::Loss(plies) => -mate(plies),
            Score::Value(value) => rescaled(value.clamp(-MAX_VALUE, MAX_VALUE), WIN_RATE_SCALE, VALUE_SCALE),
        } as i16;
        (self.depth, self.bound) = (depth.min(i16::MAX as u32 / 4) as i16, Bound::Exact);
    }

    /// [`Entry::set_score`], unless a shorter proof or a deeper value is stored.
    pub fn improve_score(&mut self, score: Score, depth: u32) {
        let mut new = Self::default();
        new.set_score(score, depth);
        if new.authority() >= self.authority() {
            self.set_score(score, depth);
        }
    }

    /// [`Entry::improve_score`], from the score and the depth that a search gave the move that led here.
    pub fn improve_move_score(&mut self, score: Score, depth: u32) {
        let score = match score {
            Score::Value(value) => Score::Value(-value),
            Score::Win(plies) => Score::Loss(plies.saturating_sub(1)),
            Score::Loss(plies) => Score::Win(plies.saturating_sub(1)),
        };
        self.improve_score(score, depth.saturating_sub(1));
    }

    /// The moves that are left, the last one included, if the label is a result and the value gives its distance.
    pub fn steps(&self) -> Option<u32> {
        match self.mate().filter(|&mate| Label::of(mate) == self.label.lowercase())? {
            Score::Win(plies) | Score::Loss(plies) => Some(plies + 1),
            Score::Value(_) => None,
        }
    }

    /// What a board shows on the move that leads here: `w7`, `l*`, `53%`, another label, or nothing.
    pub fn tag(&self) -> String {
        match (self.label.sign(), self.label.lowercase()) {
            (Some(sign), Label::WIN | Label::LOSS) => {
                self.steps().map_or(format!("{sign}*"), |steps| format!("{sign}{steps}"))
            }
            (Some(sign), _) => if sign.is_control() { '?' } else { sign }.into(),
            (None, Label::UNDECIDED) if self.bound == Bound::Exact => {
                format!("{}%", ((100.0 * scaled_win_rate(-i32::from(self.value), VALUE_SCALE)) as u8).min(99))
            }
            (None, _) => String::new(),
        }
    }

    /// The comment, with `\n` between its lines. Bytes that are not UTF-8 show as U+FFFD.
    pub fn comment(&self) -> String {
        String::from_utf8_lossy(&Text::parse(&self.text).comment).into()
    }

    /// Replaces the comment. It fails if that and the marks exceed 64 KB, or if the old one could not be shown whole.
    pub fn set_comment(&mut self, comment: &str) -> Result<(), Error> {
        let text = Text::parse(&self.text);
        if str::from_utf8(&text.comment).is_err() {
            return Err(Error::new(says::comment_not_utf8()));
        }
        self.set_text(Text { comment: comment.replace('\0', "").into(), ..text })
    }

    pub(super) fn set_text(&mut self, text: Text) -> Result<(), Error> {
        let bytes = text.into_bytes();
        if bytes.len() > MOST_TEXT_BYTES {
            return Err(Error::new(says::comment_too_long()));
        }
        self.text = bytes;
        Ok(())
    }

    /// Of two values of one position, the one with more is kept.
    pub(super) fn authority(&self) -> (u8, i32) {
        match self.score() {
            Some(Score::Win(_) | Score::Loss(_)) => (2, i32::from(self.value).abs()),
            Some(Score::Value(_)) => (1, i32::from(self.depth) + EXACT_BONUS),
            None => (u8::from(matches!(self.bound, Bound::Upper | Bound::Lower)), self.depth.into()),
        }
    }

    fn mate(&self) -> Option<Score> {
        let plies = MATE - i32::from(self.value).abs();
        let side = if self.value > 0 { Score::Win } else { Score::Loss };
        (0..=LONGEST_MATE).contains(&plies).then(|| side(plies as u32))
    }

    /// A record may end after any of its fields.
    pub(super) fn from_record(record: &[u8]) -> Self {
        let number = |at: usize| record.get(at..at + 2).map_or(0, |bytes| i16::from_le_bytes([bytes[0], bytes[1]]));
        Self {
            label: Label(record.first().map_or(0, |&byte| byte as i8)),
            value: number(1),
            depth: number(3) >> 2,
            bound: [Bound::None, Bound::Upper, Bound::Lower, Bound::Exact][(number(3) & 3) as usize],
            text: text_of(record).into(),
        }
    }

    /// Only two long texts that were merged can be too long, and then their end is cut off.
    pub(super) fn to_record(&self) -> Vec<u8> {
        let packed = self.depth.clamp(i16::MIN / 4, i16::MAX / 4) * 4 + self.bound as i16;
        let starts_character = |&at: &usize| self.text.get(at).is_none_or(|byte| byte & 0xc0 != 0x80);
        let length = (0..=self.text.len().min(MOST_TEXT_BYTES)).rev().find(starts_character).unwrap_or(0);
        [&[self.label.0 as u8][..], &self.value.to_le_bytes(), &packed.to_le_bytes(), &self.text[..length]].concat()
    }
}

pub fn text_of(record: &[u8]) -> &[u8] {
    record.get(NUMBER_BYTES..).unwrap_or_default()
}

/// The same win rate on another scale.
fn rescaled(value: i32, from: i32, to: i32) -> i32 {
    (value * to + value.signum() * (from / 2)) / from
}
