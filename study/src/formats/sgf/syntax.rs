//! SGF's tokens. It is lenient, as real files have lower-case names, digits in names, and several moves in a node.

use std::borrow::Cow;

use crate::{
    error::{Place, Result},
    formats::games::LineCounter,
    says,
};

pub enum Token<'a> {
    Open,
    Close,
    Node,
    /// One for each value.
    Property(Property<'a>),
}

pub struct Property<'a> {
    pub place: Place,
    pub name: Cow<'a, str>,
    /// Without its escapes.
    pub value: Cow<'a, str>,
}

pub struct Tokens<'a> {
    text: &'a str,
    rest: &'a str,
    lines: LineCounter<'a>,
    /// The name that a further value would belong to.
    name: Option<Cow<'a, str>>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, first_line: usize) -> Self {
        Self { text, rest: text, lines: LineCounter::new(text.as_bytes(), first_line), name: None }
    }

    /// Where the next token starts.
    pub fn place(&mut self) -> Place {
        Place::Line(self.lines.line_at(self.text.len() - self.rest.len()))
    }

    pub fn next(&mut self) -> Result<Option<Token<'a>>> {
        let rest = self.rest.trim_start();
        let Some(sign) = rest.chars().next() else { return Ok(None) };
        self.rest = rest;
        let token = match sign {
            '(' => Token::Open,
            ')' => Token::Close,
            ';' => Token::Node,
            _ => return self.property(sign).map(|property| Some(Token::Property(property))),
        };
        (self.rest, self.name) = (&rest[1..], None);
        Ok(Some(token))
    }

    fn property(&mut self, sign: char) -> Result<Property<'a>> {
        const LONGEST_NAME: usize = 40;
        let place = self.place();
        let after_name =
            self.rest.trim_start_matches(|sign: char| sign.is_ascii_alphanumeric() || sign.is_whitespace());
        let name = self.rest[..self.rest.len() - after_name.len()].trim_end();
        let name = match &self.name {
            Some(name) if sign == '[' => name.clone(),
            _ if name.is_empty() || name.len() > LONGEST_NAME => {
                return Err(place.error(says::out_of_place(format!("{sign:?}"))));
            }
            _ => short_name(name),
        };
        let inside = after_name.strip_prefix('[').ok_or_else(|| place.error(says::no_value(&name)))?;
        let length = value_length(inside.as_bytes()).ok_or_else(|| place.error(says::unclosed_value()))?;
        (self.rest, self.name) = (&inside[length + 1..], Some(name.clone()));
        Ok(Property { place, name, value: unescaped(&inside[..length]) })
    }
}

/// The bytes before the first `]` that is not escaped.
fn value_length(bytes: &[u8]) -> Option<usize> {
    let mut length = 0;
    loop {
        match bytes.get(length)? {
            b']' => return Some(length),
            b'\\' => length += 2,
            _ => length += 1,
        }
    }
}

fn unescaped(value: &str) -> Cow<'_, str> {
    if !value.contains('\\') {
        return value.into();
    }
    let (mut text, mut signs) = (String::new(), value.chars());
    while let Some(sign) = signs.next() {
        // An escaped line break only wraps a long line.
        text.extend(if sign == '\\' { signs.next().filter(|&sign| sign != '\n') } else { Some(sign) });
    }
    text.into()
}

/// Old files spell names out, as in `AddBlack`, and then only the capitals count.
fn short_name(name: &str) -> Cow<'_, str> {
    if name.bytes().all(|byte| byte.is_ascii_uppercase()) {
        return name.into();
    }
    let is_spelt_out = name.len() > 2 && name.contains(|sign: char| sign.is_ascii_uppercase());
    let signs = name.chars().filter(|sign| !(sign.is_whitespace() || is_spelt_out && sign.is_ascii_lowercase()));
    signs.map(|sign| sign.to_ascii_uppercase()).collect()
}
