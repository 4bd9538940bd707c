//! Game records of five in a row, and what the Guzhi engine makes of them.
//!
//! | to | use |
//! | --- | --- |
//! | read a file of any [`Format`] | [`Collection`] |
//! | read typed moves or a link | [`read_position`] |
//! | walk or change the tree of moves | [`Record`] |
//! | keep swaps and offers | [`Record::set_opening`], [`Record::opening`] |
//! | replay one line of it | [`Branch`] |
//! | get a position's best moves and its forced win | [`Verdict`] |
//! | find what each move gave away | [`Review`] |
//! | sum up a player's games | [`PlayerReport`] |
//! | judge one move of a puzzle | [`attempt()`] |
//! | find the moves that stop a forced win | [`Defences`] |
//! | see a move as the classic method scores it | [`Explanation`] |
//! | read a proof as a tree | [`Record::from_proof`] |
//! | write a file or a link | [`write_sgf`], [`write_psq`], [`write_renlib`], [`write_link`] |
//! | weigh the stones and swaps of an opening rule | [`OpeningTable`] |
//! | fill, grow and export a book | [`book`] |
//! | say an error or a note in another language | [`Error::message`], [`Record::note_messages`] |
//!
//! It does no input or output of its own: bytes go in, and text comes out. Positions, rules and the engine come from
//! the crate [`guzhi`], which a program needs beside this one.
//!
//! This reviews the last variation of a RenLib library on two threads, and writes it as annotated SGF:
//!
//! ```
//! use guzhi::engine::{Engine, Limits, Options};
//! use guzhi_study::{Branch, Collection, Hints, Review, write_sgf};
//!
//! // What `std::fs::read("study.lib")` would give: h8, then h9 or i9.
//! let bytes = [b"\xffRenLib\xff\x03\x00".as_slice(), &[0xff; 10], b"\x78\x00\x68\xc0\x69\x40"].concat();
//! let hints = Hints { extension: "lib".into(), ..Hints::default() };
//! let record = Collection::open(&bytes, &hints)?.record(0)?;
//! let branch = Branch::new(&record, record.leaves().last().expect("a tree has a leaf"));
//!
//! let mut engine = Engine::with_options(Options { threads: 2, ..Options::default() });
//! let review = Review::new(&branch, branch.likely_rule(), &mut engine, &Limits::nodes(2000))?;
//! assert_eq!(review.moves[1].ply.played.to_string(), "i9");
//! assert!(write_sgf(&review.annotate(&record)).contains("Win rate"));
//! # Ok::<(), guzhi_study::Error>(())
//! ```
#![warn(missing_docs)]

mod attempt;
pub mod book;
mod branch;
mod defences;
mod error;
mod explanation;
mod format;
mod formats;
mod mirror_moves;
mod opening;
mod opening_table;
mod player_report;
mod position_record;
mod proof_tree;
mod record;
mod review;
mod says;
mod scored_game;
mod search;
mod verdict;
mod winning_line;

pub use attempt::attempt;
pub use branch::{Branch, Ply};
pub use defences::Defences;
#[doc(no_inline)]
pub use encoding_rs::Encoding;
pub use error::{Error, Place};
pub use explanation::{ExplainedMove, Explanation, ScoredStone};
pub use format::{Format, Hints};
pub use formats::{
    Collection, LineReader, looks_like_position, read_position, write_link, write_psq, write_renlib, write_sgf,
};
pub use opening_table::{OpeningEffort, OpeningRow, OpeningTable, SwapAdvice};
pub use player_report::{GameError, OpeningResults, PlayerReport};
pub use record::{Details, GameResult, Move, NodeId, Record};
pub use review::{Grade, Mark, Review, ReviewedMove};
pub use says::TEMPLATES;
pub use verdict::{ForcedWin, Question, Verdict};
