//! The parser must end on any bytes, and whatever it would echo must be one short printable line.
#![no_main]

use guzhi::protocol::{Command, Parser};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let commands: Vec<Command> = Parser::new(bytes).collect();
    assert!(matches!(commands.last(), Some(Command::End)) && commands.len() <= bytes.len() + 1);
    for command in commands {
        if let Command::Invalid(text) | Command::Unknown(text) | Command::Unoffered(text) = command {
            assert!(text.len() < 200 && text.bytes().all(|byte| (b' '..=b'~').contains(&byte)), "{text:?}");
        }
    }
});
