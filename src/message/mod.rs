//! Errors and notes as a code and its facts, so that a program can say them in any language.
//!
//! The errors of [`game`](crate::game), [`book`](crate::book) and [`proof`](crate::proof) convert to a [`Message`], and
//! display as its English.
//!
//! ```
//! use guzhi::{game::Size, message::{Fact, Message}};
//!
//! let message = Message::from(Size::square(4).unwrap_err());
//! assert_eq!(message.to_string(), "side 4 is not from 5 to 26");
//! assert_eq!((message.code(), message.fact("side")), ("unsupported_side", Some(&Fact::Text("4".into()))));
//! ```

pub(crate) mod says;
mod wording;

pub use says::TEMPLATES;
pub use wording::{Fact, Message, Template};
