//! The Yixin-Board commands that we know of but do not offer.

use super::words::quote;

/// The GUI sends it for each key that is typed in its comment box.
pub const COMMENT_COMMAND: &str = "YXEDITTEXTDATABASE";

/// What follows a command's own line.
#[derive(Clone, Copy)]
pub enum Tail {
    Nothing,
    /// One line.
    Path,
    /// Lines up to `DONE`.
    Body,
}

/// The GUI sends these unasked after a move, and loses nothing if they are ignored.
const ROUTINE: [&str; 2] = ["YXQUERYDATABASEALLT", "YXBLOCKPATHRESET"];

const DATABASE: &str = "database";
const TABLE_FILES: &str = "hash files";
const PATH_BANS: &str = "bans of paths";

/// The start of a name, the command's tail, and what we lack. The first match counts.
const COMMANDS: [(&str, Tail, &str); 21] = [
    ("YXQUERYDATABASE", Tail::Body, DATABASE),
    ("YXDELETEDATABASE", Tail::Body, DATABASE),
    ("YXEDIT", Tail::Body, DATABASE),
    ("YXSETBESTMOVEDATABASE", Tail::Body, DATABASE),
    ("YXCLEARBESTMOVEDATABASE", Tail::Body, DATABASE),
    ("YXSETDATABASE", Tail::Path, DATABASE),
    ("YXDBTO", Tail::Path, DATABASE),
    ("YXTXTTODB", Tail::Path, DATABASE),
    ("YXLIBTODB", Tail::Path, DATABASE),
    ("YXDBMERGE", Tail::Path, DATABASE),
    ("YXDBSPLIT", Tail::Path, DATABASE),
    ("YXSAVEDATABASE", Tail::Nothing, DATABASE),
    ("YXDBCHECK", Tail::Nothing, DATABASE),
    ("YXDBFIX", Tail::Nothing, DATABASE),
    ("YXHASHDUMP", Tail::Path, TABLE_FILES),
    ("YXHASHLOAD", Tail::Path, TABLE_FILES),
    ("YXSHOWHASHUSAGE", Tail::Nothing, "count of hash usage"),
    ("YXBLOCKPATHRESET", Tail::Nothing, PATH_BANS),
    ("YXBLOCKPATH", Tail::Body, PATH_BANS),
    ("YXDRAW", Tail::Nothing, "draws by agreement"),
    ("YXRESIGN", Tail::Nothing, "resignations"),
];

/// If `word` names such a command: its tail, and what to tell the user.
pub fn find(word: &str) -> Option<(Tail, Option<String>)> {
    let &(_, tail, lack) = COMMANDS.iter().find(|(start, ..)| word.starts_with(start))?;
    let notice = format!("{} is ignored: Guzhi has no {lack}", quote(word));
    Some((tail, (!ROUTINE.contains(&word)).then_some(notice)))
}
