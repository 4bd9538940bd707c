//! Records of every format, read and written through the public API.

mod damage;
mod editing;
mod encodings;
mod formats;
mod gzip;
mod lists;
mod openings;
mod recognition;
mod renlib;
mod resaved;
mod review;
mod round_trip;
mod rules;
mod sgf;
mod verdict;

use guzhi_study::{Branch, Collection, Error, Hints, Record};

const JUDGE: &str = "Piskvorky 15x15, 11:11, 0\n8,8,0\n8,9,0\n10,10,1520\n估值.zip\nЛис.zip\n-1\n1,Renju\n";
const PLAYOK: &str =
    "[Event \"?\"]\n[Black \"估值\"]\n[White \"two\"]\n[GameType \"61,15\"]\n\n1. h8 h9 2.\nj10 black 1-0\n";
const RENJUNET: &str = "<?xml version=\"1.0\"?>\n<database>\n<games><game id=\"7\" rule=\"3\" black=\"1\" white=\"2\" \
    bresult=\"0\">\n<move>h8 h9 j10</move><info>a &lt; b</info></game></games>\n<rules><rule id=\"3\" category=\"1\"/></rules>\n\
    <players><player id=\"1\" name=\"估\" surname=\"&amp; 值\"/><player id=\"2\" name=\"Two\"/></players>\n</database>\n";

/// Each holds h8 h9 j10.
const TEXTS: [(&str, &str); 19] = [
    ("psq", JUDGE),
    ("psq", "Piskvorky 20x15, 7:7, 1\n8,8\n8,9\n10,10\nsecond.exe\n2nd, black.exe\n-2\n"),
    ("rec", "first\nsecond\n7,7,10\n7,8,20\n9,9,30\n0\n"),
    ("sgf", "(;FF[4]GM[4]SZ[15]RU[4]\nPB[a\\]b]AB[hh];W[hg]C[估(;B[aa\\])]\n(;B[jf])(;B[aa];W[bb]))\n"),
    ("txt", PLAYOK),
    ("rif", RENJUNET),
    ("sav", "15\n15\n3\n7 7\n6 7\n5 9\n"),
    ("bdt", "Cup, 2020=[估值,two,+,8889AA,,,a, b]\n"),
    ("txt", "Our openings\n# for renju\nh8h9j10\n"),
    ("pos", "h8, h9, j10\n"),
    ("txt", "1. h8 h9\n2. j10 1-0\n"),
    ("txt", "0,0, 0,1, 2,2\n"),
    ("txt", "https://www.gomocalc.com/#/h8h9j10\n"),
    ("txt", "renjuportal.com/board/?x=1&mv=777695\n"),
    ("txt", "https://v1.renjuportal.com/board?mvs=777695\n"),
    ("txt", "D3: h8h9j10\n"),
    ("txt", "{[C5][估值][two][先手胜][2020.01.02 10:00 X][Cup];B(H,8)MARK[1];\nW(H,9);B(J,10)}\n"),
    ("psq", "Piskvorky 15x15, 11:11, 0\n8,8,0\n8,9,0\n10,10,0\na\nb\n0\nguzhi-psq 2 dealt=3 rule=renju\n"),
    ("txt", "https://www.playok.com/p/?g=gm+h8h9j10#2\n"),
];

fn open(extension: &str, bytes: impl AsRef<[u8]>) -> Result<Collection, Error> {
    Collection::open(bytes.as_ref(), &Hints { extension: extension.into(), ..Hints::default() })
}

#[track_caller]
fn one(extension: &str, bytes: impl AsRef<[u8]>) -> Record {
    let collection = open(extension, bytes).unwrap();
    assert_eq!(collection.count(), 1);
    collection.record(0).unwrap()
}

/// The first error in a file.
#[track_caller]
fn refusal(extension: &str, bytes: impl AsRef<[u8]>) -> String {
    open(extension, bytes)
        .and_then(|games| games.records().try_for_each(|game| game.map(drop)))
        .unwrap_err()
        .to_string()
}

fn moves(branch: &Branch) -> String {
    branch.plies().iter().map(|ply| ply.played.to_string()).collect::<Vec<_>>().join(" ")
}

fn main_line(record: &Record) -> String {
    moves(&Branch::main(record))
}

fn variations(record: &Record) -> Vec<String> {
    record.leaves().map(|leaf| moves(&Branch::new(record, leaf))).collect()
}

/// The main line of each game, or `error`.
fn games(extension: &str, text: &str) -> Vec<String> {
    open(extension, text).unwrap().records().map(|game| game.map_or("error".into(), |game| main_line(&game))).collect()
}

fn has_note(record: &Record, words: &str) -> bool {
    record.notes.iter().any(|note| note.contains(words))
}
