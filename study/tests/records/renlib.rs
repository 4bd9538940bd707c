//! RenLib's binary formats.

use encoding_rs::GBK;
use guzhi_study::{Branch, Collection, Hints, NodeId};

use crate::{has_note, main_line, one, refusal, variations};

pub fn library(nodes: &[u8]) -> Vec<u8> {
    [b"\xffRenLib\xff\x03\x04".as_slice(), &[0xff; 10], nodes].concat()
}

#[test]
fn the_flags_shape_the_tree() {
    for (nodes, lines) in [
        (&b"\x78\x00\x68\x00\x5a\x40\n"[..], &["h8 h9 j10"][..]),
        // An empty root, a pass, and the corners.
        (b"\x00\x00\x01\x00\x00\x00\xef\x40", &["a15 pass o1"]),
        (b"\x78\x80\x68\x80\x69\x40\x69\xc0\x67\x40\x01\x40", &["h8 h9 i9", "h8 i9", "h8 g9", "a15"]),
        // A sibling that never comes.
        (b"\x78\x00\x68\xc0", &["h8 h9"]),
        (b"", &[""]),
    ] {
        let record = one("", library(nodes));
        assert_eq!((variations(&record), record.notes), (lines.iter().map(|line| line.to_string()).collect(), vec![]));
    }
    assert_eq!(main_line(&one("LIB", b"\x78\x00\x68\x40")), "h8 h9");
}

#[test]
fn comments_labels_and_marks_are_kept() {
    let bytes = library(b"\x78\x08T\x08\xba\xc3\r\nx\0\x01\xc3\x00\x01ab\0\0\x68\x19\x00\x01hi\0\0A\0\x69\x60old\xa1");
    let hints = Hints { encoding: Some(GBK), ..Hints::default() };
    let record = Collection::open(&bytes, &hints).unwrap().record(0).unwrap();
    let plies = Branch::main(&record).plies().to_vec();
    assert_eq!(variations(&record), ["h8 h9 i9"]);
    assert_eq!(plies.iter().map(|ply| &*ply.comment).collect::<Vec<_>>(), ["T\n好\nx", "hi", "old!"]);
    let labels = record.details(plies[0].node).labels.iter().map(|(cell, text)| format!("{}:{text}", cell.pos()));
    assert_eq!(labels.collect::<Vec<_>>(), ["a15:ab", "h9:A"]);
    assert_eq!(record.details(plies[1].node).properties, [("HO".into(), "1".into())]);
    assert!(record.notes.is_empty() && has_note(&one("lib", bytes), "--encoding"));
}

#[test]
fn an_old_comment_keeps_its_last_letter() {
    for (nodes, comment) in
        [(&b"\x78\x20Black win\xf3\x68\x40"[..], "Black wins"), (b"\x78\x20wi\xee\0\x68\x40", "win")]
    {
        let record = one("lib", nodes);
        assert_eq!((&*Branch::main(&record).plies()[0].comment, &*main_line(&record)), (comment, "h8 h9"));
    }
}

#[test]
fn damage_is_told_with_its_byte() {
    assert_eq!(
        refusal("lib", library(b"\x78\x00\x68\x48no end")),
        "RenLib library, byte 22: the file ends inside a node"
    );
    assert!(refusal("lib", b"!<arch>\n").contains("starts with RenLib's header"));
    assert!(has_note(&one("lib", library(b"\x78\x00\x68\x00\x69")), "cut short"));
    assert!(has_note(&one("lib", library(b"\x78\x40\x68\x40")), "byte 22: the tree ends here"));
    let record = one("lib", library(b"\x78\x00\x78\x80\x01\xc0\x02\x40\x68\x40"));
    assert!(variations(&record) == ["h8 h9"] && has_note(&record, "byte 22: move 2 is on h8"));
}

#[test]
fn a_library_of_a_million_nodes_is_read_whole() {
    let record = one("lib", library(&b"\x78\x80\x68\x00\x69\x00\x01\x40".repeat(250_000)));
    assert_eq!((record.nodes().count(), record.children(NodeId::ROOT).count()), (1_000_001, 250_000));
}

#[test]
fn a_pos_file_counts_its_moves() {
    assert_eq!(main_line(&one("pos", [4, 112, 0, 0xf0, 224])), "h8 a15 pass o1");
    assert!(refusal("pos", [3, 112]).contains("a binary .pos has the number of its moves"));
    assert_eq!(refusal("pos", [2, 112, 112]), "binary .pos, byte 2: move 2 is on h8, which is occupied");
}
