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
    ("forecast_percent", "predictor_percent"),
    ("forecast_rate_context", "predictor_rate_key"),
    ("forecast_rate_stone", "predictor_rate_stone"),
    ("unknown_node_reduction", "iir_reduction"),
    ("unknown_node_depth", "iir_depth"),
    ("table_slack", "tt_depth_slack"),
    ("temper_percent", "blend_percent"),
    ("temper_futility", "blend_futility"),
    ("known_depth_percent", "tt_depth_percent"),
    ("swing_floor", "uncertainty_floor"),
    ("trim_surplus", "node_reduce_above_beta"),
    ("trim_deficit", "node_reduce_below_beta"),
    ("trim_calm", "node_reduce_quiet"),
    ("gap_most_deficit", "gap_max_deficit"),
    ("gap_most_surplus", "gap_max_surplus"),
    ("count_base", "lmp_base"),
    ("count_per_ply", "lmp_per_ply"),
    ("reduce_less_on_past_pv", "reduce_less_on_tt_pv"),
    ("singular_table_slack", "singular_tt_slack"),
    ("singular_margin_swing", "singular_margin_uncertainty"),
    ("time_per_fall", "time_per_score_drop"),
    ("time_per_rivalry", "time_per_other_nodes"),
    ("time_per_swing", "time_per_uncertainty"),
];

/// The built-in parameters, with those that a file names replaced.
pub fn read(path: Option<&Path>) -> Result<Params> {
    path.map_or(Ok(Params::TUNED), |path| Ok(rounded(ParamsFile::open(path)?.values)))
}

pub struct ParamsFile {
    /// Unrounded, in the order of [`Params::fields`].
    pub values: Vec<f32>,
    /// Parameters that the search no longer has. They are written back, so that no tuned value is lost.
    retired: Vec<(String, f32)>,
}

impl ParamsFile {
    pub fn built_in() -> Self {
        let values = { Params::TUNED }.fields().into_iter().map(|(_, value, _)| *value as f32).collect();
        Self { values, retired: Vec::new() }
    }

    /// Reads a file, and tells which of its values have no effect.
    pub fn open(path: &Path) -> Result<Self> {
        let file = Self::read(path)?;
        if !file.retired.is_empty() {
            let names = Vec::from_iter(file.retired.iter().map(|(name, _)| format!("{name:?}")));
            eprintln!("{}: ignored, as the search has no such parameter: {}", path.display(), names.join(", "));
        }
        Ok(file)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let parse = || Self::parse(&fs::read_to_string(path)?);
        parse().with_context(|| path.display().to_string())
    }

    fn parse(text: &str) -> Result<Self> {
        let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).filter(|line| !line.is_empty());
        ensure!(matches!(lines.next(), Some(FORMAT | FORMAT_1)), "the first line is not `{FORMAT}` or `{FORMAT_1}`");
        let mut file = Self::built_in();
        for line in lines {
            let (name, value) = name_and_value(line).with_context(|| format!("{line:?} is not a name and a number"))?;
            match index_of(name) {
                Ok(index) => file.values[index] = value,
                Err(_) => file.retired.push((name.into(), value)),
            }
        }
        Ok(file)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let names = Vec::from_iter({ Params::TUNED }.fields().into_iter().map(|(name, ..)| name));
        let retired = self.retired.iter().map(|(name, value)| (name.as_str(), value));
        let lines =
            names.into_iter().zip(&self.values).chain(retired).map(|(name, value)| format!("{name} {value:.2}\n"));
        files::replace(path, format!("{FORMAT}\n{}", lines.collect::<String>()).as_bytes())
    }
}

fn name_and_value(line: &str) -> Option<(&str, f32)> {
    let (name, value) = line.split_once(char::is_whitespace)?;
    Some((name, value.trim().parse().ok().filter(|value: &f32| value.is_finite())?))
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
