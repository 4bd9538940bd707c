//! The bytes of a .db file, held to a plain writer.

use guzhi::{
    book::{Book, Key},
    engine::Score,
    game::{Cell, Colour, Content, Position, Rule, Size, Symmetry},
};

use crate::{edit, entry, position, set_comment};

type Fields = (Vec<u8>, Vec<u8>);

const CHARSET: (&[u8], &[u8]) = (b"\0\0\0", b"\0\0\0\0\0charset=\"UTF-8\"");

fn file(entries: &[(&[u8], &[u8])]) -> Vec<u8> {
    let mut bytes = (entries.len() as u32).to_le_bytes().to_vec();
    for (key, record) in entries {
        for field in if key.is_empty() { vec![key] } else { vec![key, record] } {
            bytes.extend((field.len() as u16).to_le_bytes());
            bytes.extend(*field);
        }
    }
    bytes
}

fn fields(book: &Book) -> Vec<Fields> {
    let mut book = book.clone();
    book.set_compressed(false);
    let bytes = book.to_bytes();
    let mut rest = &bytes[4..];
    let mut field = || {
        let (field, after) = rest[2..].split_at(u16::from_le_bytes([rest[0], rest[1]]).into());
        rest = after;
        field.to_vec()
    };
    (0..u32::from_le_bytes(*bytes.first_chunk().unwrap())).map(|_| (field(), field())).collect()
}

/// The key as the format defines it, for moves that alternate.
fn plain_key(position: &Position, rule: u8) -> Vec<u8> {
    let size = position.size();
    let keys = Symmetry::of_board(size).map(|symmetry| {
        let image = symmetry.apply(position).unwrap();
        let stones = |colour| size.cells().filter(|&cell| image.at(cell) == Content::Stone(colour)).collect::<Vec<_>>();
        let stones = Colour::BOTH.into_iter().flat_map(stones).flat_map(|cell| [cell.x, cell.y]);
        [rule, size.width(), size.height()].into_iter().chain(stones).collect::<Vec<u8>>()
    });
    keys.min().unwrap()
}

fn random_position(random: &mut fastrand::Rng, size: Size, rule: Rule) -> Position {
    let mut cells: Vec<Cell> = size.cells().collect();
    random.shuffle(&mut cells);
    Position::from_moves(size, rule, &cells[..random.usize(0..20)]).unwrap()
}

#[test]
fn keys_are_the_least_image_and_are_written_in_order() {
    let (mut random, mut book, mut keys) = (fastrand::Rng::with_seed(1), Book::new(), Vec::new());
    for _ in 0..300 {
        let (rule, size) = (random.usize(0..3), Size::new(random.i64(5..8), random.i64(6..8)).unwrap());
        let mut position = random_position(&mut random, size, Rule::ALL[rule]);
        let parent = position.clone();
        let cell = position.empty_cells().next().unwrap();
        position.play(cell).unwrap();
        book.edit(&position, |_| ()).unwrap();
        assert!(book.moves(&parent).iter().any(|&(known, _)| known == cell));
        keys.push(plain_key(&position, rule as u8));
    }
    keys.sort_by_key(|key| (key[..3].to_vec(), key.len(), key.clone()));
    keys.dedup();
    let written = fields(&book).into_iter().map(|(key, _)| key).filter(|key| (5..8).contains(&key[1]));
    assert_eq!((written.collect::<Vec<_>>(), book.len()), (keys.clone(), keys.len()));
}

#[test]
fn numbers_marks_and_passes_have_their_bytes() {
    let mut book = Book::new();
    edit(&mut book, "h8 h9", |entry| entry.set_score(Score::Loss(28), 12));
    set_comment(&mut book, "h8 h9", "one\ntwo");
    book.set_mark(&position("h8 h9"), "a2".parse().unwrap(), "A1").unwrap();
    let mut passed = position("h8");
    passed.pass();
    book.edit(&passed, |_| ()).unwrap();
    let written = fields(&book);
    assert_eq!((&written[0].0[..], &written[0].1[..]), CHARSET);
    let record = [&b"w"[..], &(-29_972_i16).to_le_bytes(), &[12 * 4 + 3, 0], b"@BTXT@D0A1\x08one\ntwo"].concat();
    let pass = (vec![2, 15, 15, 7, 7, 255, 255], vec![255, 0, 0, 0, 0]);
    assert_eq!(written[2..], [(vec![2, 15, 15, 7, 7, 6, 7], record), pass]);
    let marks: Vec<String> = book.marks(&position("h8 h7")).iter().map(|(cell, mark)| cell.pos() + mark).collect();
    assert_eq!(marks, ["a14A1", "o14A1"]);
}

#[test]
fn what_rapfi_would_refuse_is_wrapped_in_what_it_keeps() {
    let (mut random, mut book, mut positions) = (fastrand::Rng::with_seed(2), Book::new(), Vec::new());
    for rule in Rule::ALL {
        for side in [15, 22, 23, 26] {
            let position = random_position(&mut random, Size::square(side).unwrap(), rule);
            book.edit(&position, |entry| entry.set_comment(&format!("{rule} {side}"))).unwrap().unwrap();
            positions.push(position);
        }
    }
    for (key, record) in &fields(&book)[1..] {
        assert!(key[0] <= 2 && key[1] <= 22 && key[3..].iter().all(|&index| index < key[1]) && record[0] != 0);
    }
    let copy = Book::from_bytes(book.to_bytes()).unwrap();
    assert_eq!((copy.len(), copy.games().len()), (20, 20));
    for position in positions {
        assert_eq!(
            copy.entry(&position).unwrap().comment(),
            format!("{} {}", position.rule(), position.size().width())
        );
    }
    let size = Size::square(20).unwrap();
    let has_key =
        |moves| Key::of(&Position::from_moves(size, Rule::Caro9, &Vec::from_iter(size.cells().take(moves))).unwrap());
    assert!(has_key(239).is_some() && has_key(240).is_none());
}

#[test]
fn what_is_not_understood_survives_a_save() {
    let strange: [(&[u8], &[u8]); 7] = [
        (b"\0\0\0", b"\0\0\0\0\0charset=\"UTF-8\" more=\"1\""),
        (&[1, 3, 3], b"\xff\0\0\0\0a board that nobody plays"),
        (&[2, 15, 15, 1, 1], b""),
        (&[2, 15, 15, 2, 2], b"W\x05"),
        (&[2, 15, 15, 3, 3], b"?\x01\x02\xfd\xff@BTXT@\nZ\x08\xbb\xa8\x08\0"),
        (&[2, 15, 15, 13, 13], b"\xff\0\0\0\0not the least image"),
        (&[7, 15, 15, 99, 99], b"\xff\0\0\0\0a later rule"),
    ];
    let mut shuffled = strange.to_vec();
    shuffled.reverse();
    shuffled.push((b"", b""));
    let mut book = Book::from_bytes(file(&shuffled)).unwrap();
    set_comment(&mut book, "h8", "new");
    book.set_compressed(true);
    let written = fields(&Book::from_bytes(book.to_bytes()).unwrap());
    assert!(strange.iter().all(|(key, record)| written.contains(&(key.to_vec(), record.to_vec()))), "{written:?}");
    assert_eq!((entry(&book, "c3").tag(), entry(&book, "d4").depth), ("W*".into(), -1));
}

#[test]
fn an_old_code_page_is_kept_until_it_is_converted() {
    let mut book = Book::from_bytes(file(&[(&[2, 15, 15, 7, 7], b"\xff\0\0\0\0\xbb\xa8")])).unwrap();
    assert!(book.edit(&position("h8"), |entry| entry.set_comment("\u{fffd}!")).unwrap().is_err());
    book.set_mark(&position("h8"), Cell::new(0, 0), "A").unwrap();
    assert!(fields(&book).iter().all(|(key, _)| key != CHARSET.0) && !book.is_utf8());
    book.convert_texts(|bytes| String::from_utf8_lossy(bytes).replace("\u{fffd}\u{fffd}", "花"));
    assert_eq!((entry(&book, "h8").comment(), book.marks(&position("h8")).len()), ("花".into(), 4));
}

#[test]
fn a_key_that_comes_twice_loses_neither_record() {
    let key = [2, 15, 15, 7, 7];
    let book = Book::from_bytes(file(&[(&key, b"\xff\0\0\0\0one"), (&key, b"w\0\0\0\0two")])).unwrap();
    assert_eq!(
        (book.len(), entry(&book, "h8").comment(), entry(&book, "h8").tag()),
        (1, "one\ntwo".into(), "w*".into())
    );
}

#[test]
fn damage_is_refused() {
    let mut book = Book::new();
    set_comment(&mut book, "h8 h9 i9", "a comment");
    let compressed = book.to_bytes();
    book.set_compressed(false);
    for bytes in [compressed.clone(), book.to_bytes()] {
        assert!((1..bytes.len()).all(|length| Book::from_bytes(bytes[..length].into()).is_err()));
        assert!(Book::from_bytes([&bytes[..], b"\0"].concat()).unwrap_err().to_string().contains("1 bytes follow"));
    }
    for index in 0..compressed.len() {
        let mut changed = compressed.clone();
        changed[index] ^= 0x10;
        assert!(Book::from_bytes(changed).is_err(), "byte {index}");
    }
    for key in [&[2, 15][..], &[2, 15, 15, 7], &[2, 15, 15, 15, 0]] {
        assert!(Book::from_bytes(file(&[CHARSET, (key, b"")])).unwrap_err().to_string().contains("entry 2"));
    }
    assert!(Book::from_bytes(vec![0; 4096]).is_err());
    let later = file(&[(&[0, 22, 22, 0, 0, 0, 0], b"\xff\0\0\0\0guzhi-book 2")]);
    assert_eq!(Book::from_bytes(later).unwrap_err().to_string(), "it is guzhi-book 2, which needs a later Guzhi");
}

#[test]
fn version_1_opens() {
    let book = Book::from_bytes(include_bytes!("version-1.db").to_vec()).unwrap();
    let (won, even) = (entry(&book, "h8 h9 i9"), entry(&book, "h8 h9 h6"));
    assert_eq!((won.score(), won.comment()), (Some(Score::Loss(40)), "花月\nblack wins".into()));
    assert_eq!((even.value, even.depth, even.tag()), (-35, 12, "54%".into()));
    assert_eq!(book.marks(&position("h8 h9")), [("h6".parse().unwrap(), "A".into())]);
    let caro = Position::from_pos(Size::square(15).unwrap(), Rule::Caro9, "h8 i9").unwrap();
    assert_eq!((book.entry(&caro).unwrap().comment(), book.len()), ("caro".into(), 4));
}

#[test]
fn many_changes_keep_every_entry() {
    let (mut book, size) = (Book::new(), Size::new(20, 19).unwrap());
    let cells: Vec<Cell> = size.cells().collect();
    let pairs = || (0..120).flat_map(|one| (120..380).map(move |other| [one, other]));
    let after = |pair: [usize; 2]| Position::from_moves(size, Rule::Standard, &pair.map(|index| cells[index])).unwrap();
    let mut keys = std::collections::HashSet::new();
    for pair in pairs() {
        book.edit(&after(pair), |entry| entry.depth += 1).unwrap();
        keys.insert(Key::of(&after(pair)).unwrap());
    }
    let copy = Book::from_bytes(book.to_bytes()).unwrap();
    assert_eq!(copy.len(), keys.len());
    assert_eq!(keys.iter().map(|key| copy.get(key).unwrap().depth as usize).sum::<usize>(), pairs().count());
}
