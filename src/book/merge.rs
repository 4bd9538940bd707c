//! One entry from two that were changed apart, field by field.

use super::{
    entry::Entry,
    text::{self, Text},
};

/// `base` is what both started from: a blank entry, if they have nothing in common.
pub fn entries(base: &Entry, ours: Entry, theirs: Entry) -> Entry {
    let numbers = |entry: &Entry| (entry.value, entry.depth, entry.bound);
    let takes_theirs =
        numbers(&theirs) != numbers(base) && (numbers(&ours) == numbers(base) || theirs.authority() > ours.authority());
    let claim = changed(base.claim(), ours.claim(), theirs.claim(), Option::or);
    let text = changed(base.text.clone(), ours.text.clone(), theirs.text.clone(), |ours, theirs| {
        texts(&Text::parse(&base.text), Text::parse(&ours), Text::parse(&theirs)).into_bytes()
    });
    let (valued, other) = if takes_theirs { (theirs, ours) } else { (ours, theirs) };
    // Without a claim, the label is the one that goes with the value.
    let label = match claim {
        Some(claim) if valued.claim() != Some(claim) => claim,
        None if valued.claim().is_some() => Entry::default().label,
        _ if valued.label.0 == 0 && other.label.0 != 0 => Entry::default().label,
        _ => valued.label,
    };
    Entry { label, text, ..valued }
}

fn texts(base: &Text, mut ours: Text, theirs: Text) -> Text {
    for mark in base.marks.iter().chain(&theirs.marks) {
        let Some(&place) = mark.first_chunk() else { continue };
        let [old, own, other] = [base, &ours, &theirs].map(|text| text.mark(place).to_vec());
        let merged = changed(old, own.clone(), other, |own, other| text::join_marks(&own, &other));
        if merged != own {
            ours.set_mark(place, &merged);
        }
    }
    let join = |ours: Vec<u8>, theirs: Vec<u8>| text::join_comments(&ours, &theirs);
    Text { comment: changed(base.comment.clone(), ours.comment, theirs.comment, join), marks: ours.marks }
}

/// The one that differs from `base`, or `both` of them.
fn changed<T: PartialEq>(base: T, ours: T, theirs: T, both: impl FnOnce(T, T) -> T) -> T {
    match () {
        () if theirs == base || theirs == ours => ours,
        () if ours == base => theirs,
        () => both(ours, theirs),
    }
}
