//! The runner with `pbrain-guzhi` itself.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use guzhi::game::Rule;
use guzhi_study::{Branch, Collection, GameResult, Hints};
use serde_json::json;

use crate::Arena;

/// The brain belongs to another package, so only a test of the whole workspace has built it already.
pub fn brain() -> PathBuf {
    let path = Path::new(env!("CARGO_BIN_EXE_guzhi")).with_file_name("pbrain-guzhi");
    if !path.exists() {
        let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
        let arguments = ["build", "--quiet", "--package", "guzhi", "--profile", profile];
        assert!(Command::new(env!("CARGO")).args(arguments).status().unwrap().success());
    }
    path
}

#[test]
fn both_engines_play_a_match_to_the_end_and_its_records_replay() {
    let (arena, brain) = (Arena::new(), brain());
    let brains = format!("'{0},name=full' '{0},name=article,info.engine=article'", brain.display());
    let summary = arena.play(&format!("{brains} --rule renju --nodes 300 --games 2 --save games")).json();
    assert_eq!(summary["forfeits"], json!([]));
    for (number, names) in [["full", "article"], ["article", "full"]].into_iter().enumerate() {
        let [sgf, psq] = ["sgf", "psq"].map(|extension| {
            let text = arena.read(&format!("games/game-{number:04}.{extension}"));
            Collection::open(text.as_bytes(), &Hints::default()).unwrap().record(0).unwrap()
        });
        assert!(sgf.names == names && psq.names == names && sgf.dealt == 1);
        assert_eq!(Branch::main(&sgf).cells(), Branch::main(&psq).cells());
        let outcome = Branch::main(&sgf).end(Rule::Renju).unwrap().1.unwrap();
        assert_eq!(sgf.result, Some(outcome.winner().map_or(GameResult::Draw, GameResult::Win)));
    }
}
