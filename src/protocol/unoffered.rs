//! The Yixin-Board commands that we know of but do not offer.

use super::words::quote;

/// What follows a command's own line.
#[derive(Clone, Copy)]
pub enum Tail {
    Nothing,
    /// One line.
    Path,
    /// Lines up to `DONE`.
    Body,
}

/// The GUI sends it unasked after a move, and loses nothing if it is ignored.
const ROUTINE: &str = "YXBLOCKPATHRESET";

const BEST_MOVES: &str = "best moves in its database; the label ! asks for a move";
const REPAIRS: &str = "repairs of a database";
const TABLE_FILES: &str = "hash files";
const PATH_BANS: &str = "bans of paths";

/// The start of a name, the command's tail, and what we lack. The first match counts.
const COMMANDS: [(&str, Tail, &str); 13] = [
    ("YXSETBESTMOVEDATABASE", Tail::Body, BEST_MOVES),
    ("YXCLEARBESTMOVEDATABASE", Tail::Body, BEST_MOVES),
    ("YXDBTOPOS", Tail::Path, "export of a database as positions"),
    ("YXTXTTODB", Tail::Path, "import of a database from text"),
    ("YXDBCHECK", Tail::Nothing, REPAIRS),
    ("YXDBFIX", Tail::Nothing, REPAIRS),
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
    Some((tail, (word != ROUTINE).then_some(notice)))
}
