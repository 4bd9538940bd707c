//! The first weights: the article's table in one channel, and noise to learn from in the others.

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use guzhi::{
    article::LINE_SCORES,
    game::Colour,
    nnue::{
        SideWeights, Weights,
        layout::{self, CHANNELS, HEAD_LENGTH, HOT, SECOND, SHAPES, SIGNALS, TRUNK, VIEW, WEIGHT_ONE},
        links,
        pairings::Pairing,
        window::{self, CENTRE, ENEMY, LENGTH, OWN, REACH, outline},
    },
    random::Random,
    threats::EMPTY,
};

use crate::files;

#[derive(Parser)]
pub struct Args {
    /// The weights file to write
    out: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    files::ensure_room_for_weights(&args.out)?;
    files::replace(&args.out, file())
}

pub fn file() -> Vec<u8> {
    Weights::file(|_| SideWeights { rows: window::windows().map(row).collect(), head: head() })
}

/// Gives noise to learn from to the parts that weights of an older design have as zeros. Their play stays the same,
/// since nothing reads those parts yet.
pub fn sprout(weights: &mut SideWeights) {
    if weights.rows.iter().all(|view| view[SHAPES..].iter().all(|&entry| entry == 0)) {
        for (view, cells) in weights.rows.iter_mut().zip(window::windows()) {
            view[SHAPES..].copy_from_slice(&row(cells)[SHAPES..]);
        }
    }
    let parts = [
        (layout::TRUNK_WEIGHTS, TRUNK),
        (layout::SECOND_WEIGHTS, SECOND),
        (layout::LINK_WEIGHTS, HOT),
        (layout::FINALIST_LAYER.weights, HOT),
        (layout::FINALIST_LINK_WEIGHTS, HOT),
        (layout::ARM_WEIGHTS, CHANNELS),
    ];
    let noise = head();
    for (part, outputs) in parts.into_iter().chain(layout::HOT_LAYERS.map(|layer| (layer.weights, HOT))) {
        for output in 0..outputs {
            let inputs = part.clone().skip(output).step_by(outputs);
            if inputs.clone().all(|input| weights.head[input] == 0) {
                inputs.for_each(|input| weights.head[input] = noise[input]);
            }
        }
    }
}

fn row(cells: [u64; LENGTH]) -> [i8; VIEW] {
    if !window::has_stones(cells) {
        return [0; VIEW];
    }
    let (own, enemy) = (outline(cells, OWN), outline(cells, ENEMY));
    // The noise depends on the outlines alone, so that fitting can undo it even in rare rows.
    let mut random =
        Random::new([own.stones, enemy.stones].iter().fold(cells[CENTRE], |seed, &count| 8 * seed + count as u64));
    let mut row = [0; VIEW].map(|_| random.between(-6, 6) as i8);
    // Signals and gates start out stronger on empty cells whose line is worth more.
    if cells[CENTRE] == EMPTY {
        let (signals, gates) = row[SHAPES..].split_at_mut(SIGNALS / 2);
        signals.iter_mut().for_each(|signal| *signal += 3 * own.stones as i8);
        gates.iter_mut().for_each(|gate| *gate = *gate / 2 + 6 * own.stones.min(3) as i8);
    }
    let open_ends = if cells[CENTRE] == EMPTY { own.spans.min(2) } else { 0 };
    row[0] =
        if open_ends == 0 || own.stones == 0 { 0 } else { (LINE_SCORES[own.stones][open_ends] / 25).min(127) as i8 };
    row
}

fn head() -> Vec<i16> {
    let one = WEIGHT_ONE as i16;
    let mut random = Random::new(1);
    let mut head = vec![0; HEAD_LENGTH];
    let dense = [layout::REGION_WEIGHTS, layout::TRUNK_WEIGHTS, layout::POLICY_WEIGHTS, layout::SECOND_WEIGHTS];
    let hot = layout::HOT_LAYERS.into_iter().chain([layout::FINALIST_LAYER]).map(|layer| layer.weights);
    for part in dense.into_iter().chain(hot) {
        let spread = if part == layout::POLICY_WEIGHTS { WEIGHT_ONE / 64 } else { WEIGHT_ONE / 5 };
        head[part].fill_with(|| random.between(-spread, spread) as i16);
    }
    for part in [layout::LINK_WEIGHTS, layout::FINALIST_LINK_WEIGHTS] {
        for (link, weights) in head[part].chunks_mut(HOT).enumerate() {
            let usual = WEIGHT_ONE / if links::is_on_line(link) { 3 } else { 10 };
            weights.fill_with(|| (usual + random.between(-WEIGHT_ONE / 10, WEIGHT_ONE / 10)) as i16);
        }
    }
    seed_arms(&mut head);
    head[layout::SWING_BIASES].fill(one);
    // Trunk outputs 0 and 1 pass on the totals of the mover's and the enemy's scores.
    for (output, channel, value, policy) in [(0, 0, 4, 8), (1, SHAPES, -3, 6)] {
        for (input, weights) in head[layout::TRUNK_WEIGHTS].chunks_mut(TRUNK).enumerate() {
            weights[output] = if input == channel { one } else { 0 };
        }
        head[layout::VALUE_WEIGHTS][output] = value * one;
        head[layout::POLICY_BIASES][channel] = policy * one;
    }
    head
}

/// A colour's channels of a cell count the more, the more that colour would make of the pair.
fn seed_arms(head: &mut [i16]) {
    let blacks_channels = (0..SHAPES).chain(2 * SHAPES..2 * SHAPES + SIGNALS / 2);
    for (pairing, distance) in Pairing::all().into_iter().flat_map(|pairing| (1..=REACH).map(move |at| (pairing, at))) {
        for (start, colour) in layout::arm_weights(pairing, Colour::Black, distance as usize).iter().zip(Colour::BOTH) {
            let Some(start) = start else { continue };
            for channel in blacks_channels.clone() {
                head[start + layout::channel(channel, colour)] =
                    pairing.grade(colour) as i16 * (WEIGHT_ONE / 12) as i16;
            }
        }
    }
}
