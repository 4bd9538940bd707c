//! Files of search parameters: the line `guzhi-params 2`, then a name and a value on each line.
//!
//! A parameter that a file leaves out has its built-in value. Version 1 differs only in its names.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use guzhi::search::Params;

use crate::files;

const FORMAT: &str = "guzhi-params 2";
const FORMAT_1: &str = "guzhi-params 1";

/// The names of version 1 that have changed.
const RENAMED: &[(&str, &str)] = &[
    ("aspiration_swing", "aspiration_uncertainty"),
    ("parent_percent_per_swing", "parent_percent_per_uncertainty"),
    ("forecast_percent", "predictor_percent"),
    ("forecast_floor", "predictor_floor"),
    ("forecast_rate_context", "predictor_rate_key"),
    ("forecast_rate_stone", "predictor_rate_stone"),
    ("forecast_rate_class", "predictor_rate_bucket"),
    ("defence_surcharge", "defence_extra_cost"),
    ("three_surcharge", "three_extra_cost"),
    ("four_surcharge", "four_extra_cost"),
    ("unknown_node_reduction", "iir_reduction"),
    ("unknown_node_depth", "iir_depth"),
    ("table_slack", "tt_depth_slack"),
    ("temper_percent", "blend_percent"),
    ("temper_per_trim", "blend_per_reduction"),
    ("temper_table", "blend_tt"),
    ("temper_futility", "blend_futility"),
    ("known_depth_percent", "tt_depth_percent"),
    ("swing_floor", "uncertainty_floor"),
    ("trim_surplus", "node_reduce_above_beta"),
    ("trim_deficit", "node_reduce_below_beta"),
    ("trim_deficit_deep", "node_reduce_below_beta_deep"),
    ("trim_calm", "node_reduce_quiet"),
    ("trim_calm_deep", "node_reduce_quiet_deep"),
    ("gap_most_deficit", "gap_max_deficit"),
    ("gap_most_surplus", "gap_max_surplus"),
    ("count_base", "lmp_base"),
    ("count_per_ply", "lmp_per_ply"),
    ("reduce_less_on_past_pv", "reduce_less_on_tt_pv"),
    ("singular_table_slack", "singular_tt_slack"),
    ("singular_margin_swing", "singular_margin_uncertainty"),
    ("win_bonus_same_threats", "mate_killer_same_threats"),
    ("win_bonus_same_fours", "mate_killer_same_fours"),
    ("key_point_bonus", "enemy_killer_bonus"),
    ("win_depth", "mate_killer_depth"),
    ("win_hope", "mate_killer_rise"),
    ("time_per_fall", "time_per_score_drop"),
    ("time_per_rivalry", "time_per_other_nodes"),
    ("time_per_swing", "time_per_uncertainty"),
];

/// The built-in parameters, with those that a file names replaced.
pub fn read(path: Option<&Path>) -> Result<Params> {
    path.map_or(Ok(Params::TUNED), |path| Ok(rounded(read_values(path)?)))
}

/// The unrounded values, in the order of [`Params::fields`].
pub fn read_values(path: &Path) -> Result<Vec<f32>> {
    let parse = || -> Result<_> {
        let text = fs::read_to_string(path)?;
        let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).filter(|line| !line.is_empty());
        ensure!(matches!(lines.next(), Some(FORMAT | FORMAT_1)), "the first line is not `{FORMAT}` or `{FORMAT_1}`");
        let mut values = built_in_values();
        for line in lines {
            let (name, value) = name_and_value(line).with_context(|| format!("{line:?} is not a name and a number"))?;
            // A retired parameter must not keep an old file from opening.
            match index_of(name) {
                Ok(index) => values[index] = value,
                Err(error) => eprintln!("{}: {error}, so its value is ignored", path.display()),
            }
        }
        Ok(values)
    };
    parse().with_context(|| path.display().to_string())
}

fn name_and_value(line: &str) -> Option<(&str, f32)> {
    let (name, value) = line.split_once(char::is_whitespace)?;
    Some((name, value.trim().parse().ok().filter(|value: &f32| value.is_finite())?))
}

pub fn write_values(path: &Path, values: &[f32]) -> Result<()> {
    let mut params = Params::TUNED;
    let lines = params.fields().into_iter().zip(values).map(|((name, ..), value)| format!("{name} {value:.2}\n"));
    files::replace(path, format!("{FORMAT}\n{}", lines.collect::<String>()).as_bytes())
}

pub fn built_in_values() -> Vec<f32> {
    { Params::TUNED }.fields().into_iter().map(|(_, value, _)| *value as f32).collect()
}

/// A parameter's place in [`Params::fields`].
pub fn index_of(name: &str) -> Result<usize> {
    let name = RENAMED.iter().find(|(old, _)| *old == name).map_or(name, |(_, new)| new);
    let index = { Params::TUNED }.fields().iter().position(|(field, ..)| *field == name);
    index.with_context(|| format!("the search has no parameter {name:?}"))
}

pub fn rounded(values: impl IntoIterator<Item = f32>) -> Params {
    let mut params = Params::TUNED;
    params.fields().into_iter().zip(values).for_each(|((_, field, _), value)| *field = value.round() as i32);
    params
}
