//! The link that Guzhi's page makes. All of it is in the fragment, which a browser sends to no host.

use guzhi::{
    game::{self, Colour, Rule, Size, parse_pos, write_pos},
    message::Message,
};

use super::{builder::Builder, typed};
use crate::{branch::Branch, error::Error, format::usual_size, record::Record, says};

const MARK: &str = "#guzhi=";
const VERSION: &str = "1";

/// The end of a link to Guzhi's page, from its `#` on, that holds the last position of `branch`.
///
/// It keeps the moves if they are in turn, and else only the stones. [`read_position`](crate::read_position) reads it.
///
/// ```
/// use guzhi::game::Rule;
/// use guzhi_study::{Branch, read_position, write_link};
///
/// let link = write_link(&Branch::main(&read_position("h8 i9", None)?), Rule::Renju)?;
/// assert_eq!(link, "#guzhi=1&rule=renju&size=15x15&moves=h8i9");
/// assert_eq!(read_position(&format!("file:///guzhi.html{link}"), None)?.rule, Some(Rule::Renju));
/// # Ok::<(), guzhi_study::Error>(())
/// ```
pub fn write(branch: &Branch, rule: Rule) -> Result<String, Error> {
    let (position, record) = (branch.end(rule)?.0, branch.record());
    let stones = |colour| {
        let cells = position.filled().iter().copied().filter(|&cell| position.at(cell).stone() == Some(colour));
        write_pos(&cells.collect::<Vec<_>>())
    };
    let is_played = branch.is_plain() && branch.plies().iter().all(|ply| record.played(ply.node) == Some(ply.played));
    let body = if is_played {
        format!("moves={}{}", write_pos(&branch.cells()), if record.is_continuous { "&continuous" } else { "" })
    } else {
        format!("black={}&white={}&turn={}", stones(Colour::Black), stones(Colour::White), position.to_move())
    };
    Ok(format!("{MARK}{VERSION}&rule={rule}&size={}&{body}", record.size))
}

pub fn is_link(text: &str) -> bool {
    text.split_once(MARK)
        .is_some_and(|(address, _)| !address.contains(|sign: char| sign == '#' || sign.is_whitespace()))
}

pub fn read(link: &str, size: Option<Size>) -> Result<Record, Message> {
    let fragment = link.split_once('#').map_or("", |(_, fragment)| fragment);
    let fields: Vec<_> = form_urlencoded::parse(fragment.as_bytes()).collect();
    let field = |wanted: &str| fields.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.trim());
    let wrong = |name: &'static str| move |error: game::Error| says::bad_link_field(name, error);
    if field("guzhi") != Some(VERSION) {
        return Err(says::later_link(VERSION));
    }
    let stated = field("size").map(str::parse).transpose().map_err(wrong("size"))?;
    let mut builder = Builder::new(stated.or(size).unwrap_or(usual_size()));
    builder.record.rule = field("rule").map(str::parse).transpose().map_err(wrong("rule"))?;
    builder.record.is_continuous = field("continuous").is_some();
    for (name, colour) in [("black", Colour::Black), ("white", Colour::White)] {
        for cell in parse_pos(field(name).unwrap_or_default()).map_err(wrong(name))? {
            let size = builder.record.size;
            if size.cell(cell.x.into(), cell.y.into()).is_err() || builder.is_occupied(cell) {
                return Err(says::bad_link_stone(cell.pos(), size));
            }
            builder.set_up(cell, Some(colour));
        }
    }
    if let Some(colour) = field("turn").map(str::parse).transpose().map_err(wrong("turn"))? {
        builder.details().to_move = Some(colour);
        builder.give_turn(colour);
    }
    typed::play(field("moves").unwrap_or_default(), &mut builder)?;
    Ok(builder.record)
}
