//! Changing a tree, setting stones up, and the page's link.

use guzhi::game::{Colour, Outcome, Rule, Size};
use guzhi_study::{Branch, Move, NodeId, Record, read_position, write_link};

use crate::{one, refusal};

#[test]
fn removing_and_promoting_match_a_plain_list() {
    let mut random = fastrand::Rng::with_seed(3);
    let (mut record, mut plain) = (Record::new(Size::square(15).unwrap()), Vec::<NodeId>::new());
    for _ in 0..2000 {
        match (random.u8(..3), random.usize(..plain.len().max(1))) {
            (0, index) if !plain.is_empty() => record.remove(plain.remove(index)),
            (1, index) if !plain.is_empty() => {
                record.promote(plain[index]);
                plain[..=index].rotate_right(1);
            }
            _ => plain.push(record.add(NodeId::ROOT, Some(Move { colour: Colour::Black, cell: None }))),
        }
        assert_eq!(record.nodes().skip(1).collect::<Vec<_>>(), plain);
    }
}

#[test]
fn the_order_of_set_up_stones_ends_no_game() {
    // Played in this order, h8 would be a double three.
    let record = one("sgf", "(;SZ[15]AB[fh][gh][hg][hf][hh][oo]AW[aa][ac][ae][ag][ai][ak])");
    assert_eq!(Branch::main(&record).end(Rule::Renju).unwrap().1, None);
    let record = one("sgf", "(;SZ[15]AB[aa:ea][oo]AW[ac][ae][ag][ai][ak][am])");
    assert_eq!(Branch::main(&record).end(Rule::Renju).unwrap().1, Some(Outcome::Five(Colour::Black)));
}

#[test]
fn links_of_version_1_open_whole_and_are_written_alike() {
    let links = include_str!("old/links-1.txt");
    let facts = [(Rule::Renju, 15, 3, Colour::White), (Rule::Caro9, 20, 4, Colour::White)];
    assert_eq!(links.lines().count(), facts.len());
    for (link, facts) in links.lines().zip(facts) {
        let record = one("", link);
        let (branch, rule) = (Branch::main(&record), record.rule.unwrap());
        let position = branch.end(rule).unwrap().0;
        assert_eq!((rule, position.size().width(), position.filled().len(), position.to_move()), facts);
        assert!(link.ends_with(&write_link(&branch, rule).unwrap()), "{link}");
    }
}

#[test]
fn a_line_with_a_pass_links_to_its_stones() {
    let link = write_link(&Branch::main(&read_position("h8 pass i9", None).unwrap()), Rule::Standard).unwrap();
    assert!(link.ends_with("&black=h8i9&white=&turn=white"), "{link}");
}

#[test]
fn a_bad_link_gets_its_cause() {
    for (fragment, cause) in [
        ("2&moves=h8", "only version 1"),
        ("1&size=99", "size is wrong"),
        ("1&rule=go", "rule is wrong"),
        ("1&black=h8&white=h8", "h8 is set twice"),
        ("1&black=z40", "outside 15x15"),
        ("1&moves=h8h8", "occupied"),
    ] {
        let found = refusal("", format!("guzhi.html#guzhi={fragment}"));
        assert!(found.contains(cause), "{found}");
    }
}
