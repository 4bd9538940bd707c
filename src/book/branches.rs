//! Removing and copying all that follows a position.

use super::{entry::Entry, key::Key, store::Book, tree::Tree};
use crate::game::{Cell, Content, Position};

impl Book {
    /// Removes the moves from `position` that `selects` picks by their entries, and returns how many entries go.
    ///
    /// What follows such a move goes too, unless another line of the book leads to it. With `goes_on`, moves are also
    /// picked after those that stay. The marks on removed moves are cleared.
    pub fn remove_moves(&mut self, position: &Position, selects: impl Fn(&Entry) -> bool, goes_on: bool) -> usize {
        #[derive(Clone, Copy, PartialEq)]
        enum Fate {
            PickedFrom,
            Kept,
            Removed,
        }
        let Some(tree) = Tree::new(self, position) else { return 0 };
        let mut fates = vec![Fate::PickedFrom];
        for node in 1..tree.count() {
            let parents = || tree.parents(node).iter().map(|&parent| fates[parent]);
            let is_judged = parents().any(|fate| fate == Fate::PickedFrom);
            let is_picked = is_judged && self.get(tree.key(node)).is_some_and(|entry| selects(&entry));
            let is_cut_off = parents().all(|fate| fate == Fate::Removed) && !self.has_parent(&tree.position(node));
            fates.push(match () {
                () if is_picked || is_cut_off => Fate::Removed,
                () if is_judged && goes_on => Fate::PickedFrom,
                () => Fate::Kept,
            });
            if fates[node] == Fate::Removed {
                self.remove(tree.key(node));
            }
        }
        for node in (0..tree.count()).filter(|&node| fates[node] != Fate::Removed) {
            let removed = tree.edges(node).iter().filter(|edge| fates[edge.child] == Fate::Removed);
            let has_entry = self.get(tree.key(node)).is_some();
            for cell in removed.filter_map(|edge| edge.cell).filter(|_| has_entry) {
                self.set_mark(&tree.position(node), cell, "").expect("a text may always shrink");
            }
        }
        fates.iter().filter(|&&fate| fate == Fate::Removed).count()
    }

    /// A book of the line that `position` was reached by, and of all that follows it.
    pub fn branch(&self, position: &Position) -> Self {
        let (mut keys, mut earlier) = (Vec::new(), position.clone());
        while let Some(&last) = earlier.filled().last() {
            earlier.take_back(last).expect("the cell is filled");
            keys.extend(Key::of(&earlier));
        }
        if let Some(tree) = Tree::new(self, position) {
            keys.extend((0..tree.count()).map(|node| tree.key(node).clone()));
        }
        let mut branch = Self::new();
        for key in &keys {
            self.get(key).inspect(|entry| branch.set(key, entry));
        }
        branch
    }

    /// Whether any entry is one move before `position`.
    fn has_parent(&self, position: &Position) -> bool {
        let could_be_last = |&&cell: &&Cell| position.at(cell) == Content::Stone(!position.to_move());
        position.filled().iter().filter(could_be_last).any(|&cell| {
            let mut parent = position.clone();
            parent.take_back(cell).is_ok() && self.entry(&parent).is_some()
        })
    }
}
