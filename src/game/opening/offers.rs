//! When two offered moves are the same.

use crate::game::{Cell, Position};

/// The other cells on which the next stone makes the same shape as on `cell`.
///
/// Shapes are compared by the reflections and the half turn about the stones' own middle, whatever the edges. After
/// four stones that includes every symmetry of the board, so offers that differ here differ for any referee.
///
/// ```
/// use guzhi::game::{Position, Rule, Size, twin_offers};
/// let position = Position::from_pos(Size::square(15)?, Rule::Renju, "h8h9i8i9")?;
/// assert_eq!(twin_offers(&position, "g8".parse()?), ["j8".parse()?]);
/// # Ok::<(), guzhi::game::Error>(())
/// ```
pub fn twin_offers(position: &Position, cell: Cell) -> Vec<Cell> {
    type Map = fn(i64, i64) -> (i64, i64);
    const MAPS: [Map; 5] = [|x, y| (-x, y), |x, y| (x, -y), |x, y| (y, x), |x, y| (-y, -x), |x, y| (-x, -y)];
    let stones = position.filled();
    // The middle may lie between cells, so all coordinates are multiplied by the number of stones.
    let scale = stones.len() as i64;
    let (sum_x, sum_y) = stones.iter().fold((0, 0), |(x, y), stone| (x + i64::from(stone.x), y + i64::from(stone.y)));
    let twin_under = |map: Map| {
        let image = |cell: Cell| {
            let (x, y) = map(scale * i64::from(cell.x) - sum_x, scale * i64::from(cell.y) - sum_y);
            let unscaled = |scaled: i64| (scaled.checked_rem(scale)? == 0).then(|| scaled / scale);
            position.size().cell(unscaled(x + sum_x)?, unscaled(y + sum_y)?).ok()
        };
        let is_kept = |&stone: &Cell| image(stone).is_some_and(|image| position.at(image) == position.at(stone));
        image(cell).filter(|&twin| twin != cell && stones.iter().all(is_kept))
    };
    let mut twins: Vec<Cell> = MAPS.into_iter().filter_map(twin_under).collect();
    twins.sort_unstable();
    twins.dedup();
    twins
}

/// The empty cells to leave out, so that one of each set of [twins](twin_offers) remains: that nearest the centre.
pub fn redundant_offers(position: &Position) -> Vec<Cell> {
    let centre = position.size().centre();
    let rank =
        |cell: Cell| (u32::from(cell.x.abs_diff(centre.x)).pow(2) + u32::from(cell.y.abs_diff(centre.y)).pow(2), cell);
    let is_redundant = |&cell: &Cell| twin_offers(position, cell).into_iter().any(|twin| rank(twin) < rank(cell));
    position.empty_cells().filter(is_redundant).collect()
}
