//! Renju fouls on the fast board. The tables flag suspects; only a double three needs a closer look.

use super::{Board, Point, Shape, Threats};
use crate::game::Colour::Black;

impl Board {
    /// Whether the side to move may play this empty point.
    #[inline]
    pub fn is_legal(&mut self, point: Point) -> bool {
        !self.threats(self.to_move(), point).any(Threats::SUSPECT) || !self.is_foul(point)
    }

    /// Whether this empty point is forbidden to black.
    pub fn is_foul(&mut self, point: Point) -> bool {
        let threats = self.threats(Black, point);
        if !threats.any(Threats::SUSPECT) {
            return false;
        }
        if threats == Threats::SUSPECT {
            return true;
        }
        let lines = self.lines_around(point);
        let shapes: [Shape; 4] = std::array::from_fn(|direction| self.shape(Black, point, direction));
        self.place(point, Black);
        let real_threes = (0..4).filter(|&direction| shapes[direction] == Shape::Three).filter(|&direction| {
            let mut promoters = self.table(Black).facts(lines[direction]).promoters.iter();
            promoters.any(|steps| self.opens_four(point.step(direction, steps), direction))
        });
        let foul = real_threes.take(2).count() == 2;
        self.lift();
        foul
    }

    /// The judge counts neither a foul nor a five as a way to make the open four.
    fn opens_four(&mut self, point: Point, direction: usize) -> bool {
        self.shape(Black, point, direction) == Shape::OpenFour
            && !self.threats(Black, point).any(Threats::FIVE)
            && !self.is_foul(point)
    }
}
