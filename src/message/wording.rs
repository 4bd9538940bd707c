//! A message, and how its facts are filled into a text.

use std::fmt;

/// One kind of message.
#[derive(Debug, PartialEq, Eq)]
pub struct Template {
    /// Its name, which no other kind has.
    pub code: &'static str,
    /// The names of its facts.
    pub facts: &'static [&'static str],
    /// Its text, with each fact's name in braces.
    pub english: &'static str,
}

/// What a message says of one case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    /// A number, a name or a piece of the input. A fact named `colour` or `rule` is one of those as it displays.
    Text(String),
    /// Another message, such as a cause.
    Message(Message),
}

/// An error or a note. It displays in English.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    template: &'static Template,
    facts: Vec<Fact>,
}

impl Message {
    /// The facts come in the template's order.
    pub fn new(template: &'static Template, facts: Vec<Fact>) -> Self {
        Self { template, facts }
    }

    /// A text that is the same in every language, such as a name, or that nothing more is known of.
    pub fn verbatim(text: impl fmt::Display) -> Self {
        static VERBATIM: Template = Template { code: "verbatim", facts: &["text"], english: "{text}" };
        Self::new(&VERBATIM, vec![Fact::Text(text.to_string())])
    }

    /// What kind of message it is. A later release may add kinds, so be ready to show the English.
    pub fn code(&self) -> &'static str {
        self.template.code
    }

    /// The fact with this name.
    pub fn fact(&self, name: &str) -> Option<&Fact> {
        self.facts.get(self.template.facts.iter().position(|&own| own == name)?)
    }

    /// Whether it has this code, or holds a message that has.
    pub fn contains(&self, code: &str) -> bool {
        self.code() == code || self.facts.iter().any(|fact| matches!(fact, Fact::Message(part) if part.contains(code)))
    }

    /// The message in another language. `text_of` gives the text for a code, in the form of [`Template::english`], or
    /// `None` to keep the English. `word_for` gets the name and the text of each plain fact, and may replace the text.
    pub fn translate(
        &self,
        text_of: &dyn Fn(&str) -> Option<&'static str>,
        word_for: &dyn Fn(&str, &str) -> Option<&'static str>,
    ) -> String {
        let mut pieces = text_of(self.code()).unwrap_or(self.template.english).split('{');
        let mut whole = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (name, rest) = piece.split_once('}').unwrap_or(("", piece));
            match self.fact(name) {
                Some(Fact::Text(text)) => whole += word_for(name, text).unwrap_or(text),
                Some(Fact::Message(part)) => whole += &part.translate(text_of, word_for),
                None => whole += name,
            }
            whole += rest;
        }
        whole
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.translate(&|_| None, &|_, _| None))
    }
}

impl std::error::Error for Message {}

/// Declares a function for each kind of message, and `TEMPLATES`. The facts after a `;` are messages themselves.
#[doc(hidden)]
#[macro_export]
macro_rules! messages {
    ($($code:ident($($text:ident),* $(; $($part:ident),*)?) $english:literal,)*) => {
        /// Every kind of message that this crate makes.
        pub static TEMPLATES: &[&$crate::message::Template] = &[$(&templates::$code),*];

        #[allow(non_upper_case_globals)]
        mod templates {
            $(pub static $code: $crate::message::Template = $crate::message::Template {
                code: stringify!($code),
                facts: &[$(stringify!($text),)* $($(stringify!($part),)*)?],
                english: $english,
            };)*
        }

        $(pub fn $code(
            $($text: impl ::std::fmt::Display,)*
            $($($part: impl Into<$crate::message::Message>,)*)?
        ) -> $crate::message::Message {
            let facts = vec![
                $($crate::message::Fact::Text($text.to_string()),)*
                $($($crate::message::Fact::Message($part.into()),)*)?
            ];
            $crate::message::Message::new(&templates::$code, facts)
        })*
    };
}
