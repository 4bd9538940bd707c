//! Errors and notes in the pages' two languages.

use guzhi::message::Message;
use serde::{Deserialize, Serialize};

use crate::chinese::CHINESE;

/// Where the library names an option of the command line, and the page has a field or asks by itself.
const ENGLISH: &[(&str, &str)] = &[
    ("size_advice", "“Board size” under Open sets another"),
    ("undecodable", "some bytes are not {encoding} text"),
    ("unknown_encoding", "its encoding, {encoding}, is not known"),
    ("may_be_utf8", "CA names {encoding}, but the text may be UTF-8"),
];

/// A message in English and in Chinese. In JSON it is a pair, which the scripts' `t` chooses from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Worded(pub String, pub String);

impl Worded {
    pub fn new(message: &Message) -> Self {
        let english = message.translate(&|code| text_in(ENGLISH, code), &|_, _| None);
        Self(english, message.translate(&|code| text_in(CHINESE, code), &chinese_word))
    }
}

fn text_in(table: &[(&str, &'static str)], code: &str) -> Option<&'static str> {
    table.iter().find(|&&(own, _)| own == code).map(|&(_, text)| text)
}

fn chinese_word(fact: &str, word: &str) -> Option<&'static str> {
    match (fact, word) {
        ("colour", "black") => Some("黑方"),
        ("colour", "white") => Some("白方"),
        ("rule", "freestyle") => Some("无禁手"),
        ("rule", "standard") => Some("标准"),
        ("rule", "renju") => Some("连珠"),
        ("reply", "pass") => Some("停着"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use guzhi::message::Template;
    use guzhi_study::{Collection, Hints};

    use super::*;

    fn templates() -> Vec<&'static Template> {
        [guzhi::message::TEMPLATES, guzhi_study::TEMPLATES, crate::says::TEMPLATES].concat()
    }

    fn facts_in(text: &str) -> BTreeSet<&str> {
        text.split('{').skip(1).map(|piece| piece.split_once('}').expect("a brace is closed").0).collect()
    }

    #[test]
    fn every_code_is_said_once_in_each_language_with_all_its_facts() {
        let codes: BTreeSet<&str> = templates().iter().map(|template| template.code).collect();
        assert_eq!((codes.len(), CHINESE.len()), (templates().len(), templates().len()));
        assert!(ENGLISH.iter().all(|(code, _)| codes.contains(code)));
        for Template { code, facts, english } in templates() {
            let chinese = text_in(CHINESE, code).unwrap_or_else(|| panic!("{code} has no Chinese"));
            assert!(english.is_ascii() && !english.is_empty() && !chinese.is_ascii(), "{code}");
            for text in [english, chinese].into_iter().chain(text_in(ENGLISH, code)) {
                assert_eq!(facts_in(text), facts.iter().copied().collect(), "{code}: {text}");
            }
        }
    }

    #[test]
    fn nested_causes_are_translated_and_a_users_text_is_not() {
        let sgf = b"(;SZ[15];B[hh])\n(;SZ[15]RU[{text}];B[hh];B[ii](;W[aa])(;W[black]))";
        let record = Collection::open(sgf, &Hints::default()).unwrap().record(1).unwrap();
        let chinese: Vec<String> = record.note_messages().map(|note| Worded::new(&note).1).collect();
        let expected = [
            "无法识别它的规则 `{text}`",
            "第 2 行：第 3 手是 `black`，不是两个字母；该变化的其余部分已略去",
            "第 2 行：黑方连下了第 1 手和第 2 手",
        ];
        assert_eq!(chinese, expected);
    }
}
