//! The teacher as a child process, which answers each batch of boards with their values and policies.

use std::{
    ffi::OsString,
    io::{Read, Write},
    process::{Child, Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use guzhi::game::Size;

use super::planes::{self, CELL_BYTES};

pub struct Server {
    child: Child,
    answers: Vec<f32>,
}

/// What the teacher says of one board.
pub struct Answer<'a> {
    /// The mover's expected result.
    pub value: f32,
    /// The probability of each cell, by its [`planes::place`].
    pub policy: &'a [f32],
}

impl Answer<'_> {
    fn is_valid(&self, cells: &[[u8; CELL_BYTES]]) -> bool {
        let is_possible = |(&probability, cell)| probability == 0.0 || (probability > 0.0 && planes::is_move(cell));
        let sum: f32 = self.policy.iter().sum();
        (0.0..=1.0).contains(&self.value) && (sum - 1.0).abs() < 0.01 && self.policy.iter().zip(cells).all(is_possible)
    }
}

impl Server {
    pub fn start(command: &[OsString]) -> Result<Self> {
        let child = Command::new(&command[0]).args(&command[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        Ok(Self { child: child.with_context(|| command[0].display().to_string())?, answers: Vec::new() })
    }

    /// `cells` is filled up to `count` boards, since a GPU is quickest on batches of one shape.
    pub fn ask(&mut self, size: Size, count: usize, mut cells: Vec<u8>) -> Result<impl Iterator<Item = Answer<'_>>> {
        let asked = cells.len() / (size.area() * CELL_BYTES);
        cells.resize(count * size.area() * CELL_BYTES, 0);
        self.answers.resize(count * (1 + size.area()), 0.0);
        let (input, output) = self.child.stdin.as_mut().zip(self.child.stdout.as_mut()).expect("both are piped");
        [&planes::header(size, count, false), &cells]
            .iter()
            .try_for_each(|part| input.write_all(part))
            .and_then(|()| output.read_exact(bytemuck::cast_slice_mut(&mut self.answers)))
            .context("the teacher has stopped answering")?;
        let answers = self.answers.chunks(1 + size.area()).take(asked);
        let answers = answers.map(|numbers| Answer { value: numbers[0], policy: &numbers[1..] });
        let mut boards = answers.clone().zip(cells.as_chunks().0.chunks(size.area()));
        let are_valid = boards.all(|(answer, cells)| answer.is_valid(cells));
        ensure!(are_valid, "the teacher's answer is not a value from 0 to 1 and probabilities of the board's moves");
        Ok(answers)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_must_be_probabilities_of_the_moves() {
        let cells = [1, 1, 2].map(|state| [state; CELL_BYTES]);
        let is_valid = |value, policy: [f32; 3]| Answer { value, policy: &policy }.is_valid(&cells);
        assert!(is_valid(1.0, [0.25, 0.75, 0.0]));
        assert!(!is_valid(f32::NAN, [0.25, 0.75, 0.0]));
        for policy in [[0.25, 0.5, 0.25], [0.25, 0.5, 0.0], [-0.5, 1.5, 0.0], [f32::NAN, 1.0, 0.0]] {
            assert!(!is_valid(0.5, policy), "{policy:?}");
        }
    }
}
