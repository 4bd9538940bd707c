//! Moves that a symmetry of the position takes to each other. Only one of them is searched, so they get one score.

use guzhi::{
    engine::Line,
    game::{Cell, Position, Symmetry},
};

pub struct MirrorMoves<'a> {
    position: &'a Position,
    symmetries: Vec<Symmetry>,
}

impl<'a> MirrorMoves<'a> {
    pub fn of(position: &'a Position) -> Self {
        Self { position, symmetries: Symmetry::all_of(position) }
    }

    /// The empty cells that have an earlier image.
    pub fn duplicates(&self) -> Vec<Cell> {
        let size = self.position.size();
        let is_duplicate = |&cell: &Cell| self.symmetries.iter().any(|symmetry| symmetry.image(cell, size) < cell);
        self.position.empty_cells().filter(is_duplicate).collect()
    }

    /// `line` itself, and then an image of it for each other cell that its move can be taken to.
    pub fn images(&self, line: &Line) -> Vec<Line> {
        let mut images: Vec<Line> = Vec::new();
        for symmetry in &self.symmetries {
            let moves: Vec<Cell> =
                line.moves().iter().map(|&cell| symmetry.image(cell, self.position.size())).collect();
            if images.iter().all(|image| image.cell() != moves[0]) {
                images.push(Line::new(line.score(), moves[0], &moves[1..]));
            }
        }
        images
    }

    /// The image of `line` whose move is none of the [duplicates](Self::duplicates).
    pub fn first_image(&self, line: &Line) -> Line {
        self.images(line).into_iter().min_by_key(Line::cell).expect("the identity is a symmetry")
    }
}
