//! Files that are no records.

use fastrand::Rng;

use crate::{gzip::packed, open};

const EXTENSIONS: [&str; 10] = ["", "txt", "sgf", "psq", "lib", "pos", "rec", "sav", "rif", "bdt"];

#[track_caller]
fn assert_refused(extension: &str, bytes: &[u8]) {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(80)]);
    let Err(error) = open(extension, bytes) else { panic!("{start:?} opens as .{extension}") };
    let message = error.to_string();
    let is_plain = message.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    assert!(is_plain && message.starts_with("it is no game record"), "{start:?}: {message}");
}

#[test]
fn pictures_archives_and_programs_are_refused_whatever_their_names() {
    let headers: [&[u8]; 11] = [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        b"\xff\xd8\xff\xe0\0\x10JFIF\0",
        b"GIF89a",
        b"%PDF-1.7\n1 0 obj\n<< /Length 9 >>\nstream\n",
        b"PK\x03\x04\x14\0\0\0\x08\0",
        b"\x7fELF\x02\x01\x01\0\0\0\0\0",
        b"MZ\x90\0\x03\0\0\0",
        b"!<arch>\n",
        b"\x04\x22\x4d\x18",
        b"\x78\x9c",
        b"",
    ];
    let mut random = Rng::with_seed(1);
    for header in headers.into_iter().cycle().take(110) {
        let mut noise = |length| (0..length).map(|_| random.u8(..)).collect::<Vec<u8>>();
        // A record inside such a file does not make it one.
        let bytes = [header, &noise(600), b"\n(;SZ[15];B[hh])\nh8h9j10\n", &noise(3000)].concat();
        EXTENSIONS.into_iter().for_each(|extension| assert_refused(extension, &bytes));
        assert_refused("gz", &packed("a.tar", &bytes));
    }
    assert_refused("tar", &[b"a.sgf".as_slice(), &[0; 507], b"(;B[hh])\n(;B[aa])\n"].concat());
}

#[test]
fn prose_source_and_tables_are_refused() {
    let diagram = (1..=15).rev().map(|row| format!("{row:02} + + o + x + +\n")).collect::<String>() + "Answer\n1 J8\n";
    for text in [
        "Dear reader,\n\nA4 paper is 210 by 297 mm.\nPress F1\nfor help.\n",
        "Piskvorky is the Czech name of the game.\n",
        "(defun square (x)\n  (* x x))\n",
        "(module\n(;0;) (func))\n",
        "# nothing yet\npass\n",
        "sizes = [1, 2, 3, 44, 5, 6, 7]\n",
        "draw(\n    x1,\n)\n",
        "start:\n  push r4\n  mov r0, #1\n  bl exit\n",
        "year,count\n2020,17\n2021,170\n",
        "1\n2\n3\n4\n",
        "{\"a1\": [1, 2]}\n",
        "<!DOCTYPE html>\n<html><p>h8h9</p></html>\n",
        "<?xml version=\"1.0\"?>\n<svg><game/></svg>\n",
        "[Event \"?\"]\n[Black \"one\"]\n\n1. e4 e5 2. d4 d5 1-0\n",
        "3da541559918a808c2402bba5012f6c60b27661c  a.txt\n",
        &diagram,
        &diagram.repeat(2),
    ] {
        for extension in ["", "txt", "psq", "lib", "pos", "sav", "rif", "bdt"] {
            assert_refused(extension, text.as_bytes());
        }
    }
}
