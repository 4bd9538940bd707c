//! A certificate beside the record, and what it says of the desk's position. The worker checks it.

use guzhi::{
    game::{Cell, Colour},
    proof::{Certificate, Cursor},
    prover::Checkpoint,
};
use guzhi_study::{Record, write_sgf};
use guzhi_view::says;
use serde_json::{Value, json};

use crate::{
    desk::Desk,
    json::{Result, names},
};

pub struct OpenProof {
    certificate: Certificate,
    /// Its position, with no move after that.
    start: Record,
}

impl OpenProof {
    /// Whether a file is meant as a proof, finished or not.
    pub fn is_start_of_file(bytes: &[u8]) -> bool {
        Certificate::is_start_of_file(bytes) || Checkpoint::is_start_of_file(bytes)
    }

    pub fn new(bytes: &[u8]) -> Result<Self> {
        if Checkpoint::is_start_of_file(bytes) {
            return Err(says::unfinished_proof());
        }
        let certificate = Certificate::from_bytes(bytes)?;
        let start = Record::up_to(certificate.position())?;
        Ok(Self { certificate, start })
    }

    pub fn winner(&self) -> Colour {
        self.certificate.winner()
    }

    pub fn desk(&self) -> Desk {
        Desk::of(self.start.clone(), false)
    }

    /// The strategy in the shown position, or with `is_for_game` after the game's last move.
    pub fn look_up(&self, desk: &Desk, is_for_game: bool) -> Value {
        let (cursor, last_depth) = desk.follow_proof(&self.certificate, is_for_game);
        json!({ "strategy": cursor.as_ref().map(strategy), "last_depth": last_depth })
    }

    /// The strategy from the shown position on, as deep as fits a file that other programs open.
    pub fn sgf(&self, desk: &Desk) -> Result<String> {
        let cursor = desk.follow_proof(&self.certificate, false).0.ok_or_else(says::outside_proof)?;
        Ok(write_sgf(&Record::from_proof(&cursor, None)?))
    }
}

fn strategy(cursor: &Cursor) -> Value {
    let defence = |cells: &[Cell]| {
        let after = cursor.after(cells.first().copied())?;
        let answer = after.attack()?.pos();
        Some(json!({ "cells": names(cells.iter().copied()), "answer": answer, "plies": 1 + after.plies() }))
    };
    json!({
        "plies": cursor.plies(),
        "attack": cursor.attack().map(Cell::pos),
        "defences": cursor.defences().iter().filter_map(|cells| defence(cells)).collect::<Vec<_>>(),
        "rest": defence(&[]),
    })
}
