//! A record: a tree of moves, and what is known about the game.

use std::{fmt, iter};

use guzhi::{
    game::{Cell, Colour, Position, Rule, Size},
    message::Message,
};

/// A game, a puzzle or a library of variations, whatever format it came from.
///
/// Its nodes form a tree. A node holds a [`Move`], or only [`Details`] as the root does. A node's first child
/// continues the main line, and any others are variations.
///
/// ```
/// use guzhi::game::{Colour, Size};
/// use guzhi_study::{Move, NodeId, Record};
///
/// let mut record = Record::new(Size::square(15)?);
/// let first = record.add(NodeId::ROOT, Some(Move::new(Colour::Black, "h8".parse()?)));
/// record.add(first, Some(Move::new(Colour::White, "h9".parse()?)));
/// let other = record.add(first, Some(Move::new(Colour::White, "i9".parse()?)));
/// record.details_mut(other).comment = "The indirect opening".into();
/// assert_eq!((record.children(first).count(), record.leaves().last()), (2, Some(other)));
/// # Ok::<(), guzhi::game::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Record {
    /// The size of the board.
    pub size: Size,
    /// The rule that the file states or hints at.
    pub rule: Option<Rule>,
    /// Whether this is Piskvork's continuous game, in which a five uses up its cells and play goes on.
    pub is_continuous: bool,
    /// Black's name, then white's. They may be empty.
    pub names: [String; 2],
    /// Whether the names are those of Gomocup brains, which a .psq file stores apart from people's.
    pub names_are_brains: bool,
    /// The result that the file states.
    pub result: Option<GameResult>,
    /// A remark on the whole game, such as why it ended.
    pub remark: String,
    /// How many of the first moves were dealt, or set under an opening rule, and so are no player's fault.
    pub dealt: usize,
    /// What had to be assumed or left out in reading. Show these to the user.
    pub notes: Vec<String>,
    /// Those of the notes whose code and facts are known.
    coded_notes: Vec<Message>,
    nodes: Vec<Node>,
}

/// Names a node of one [`Record`]. With any other record it may name another node, or cause a panic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

impl NodeId {
    /// The node before the first move.
    pub const ROOT: Self = Self(0);

    /// The root is no node's child or sibling, so a link to it stands for no link.
    fn linked(self) -> Option<Self> {
        (self != Self::ROOT).then_some(self)
    }
}

/// Nodes lie side by side and link by index, so that a tree of millions is small and needs no recursion.
#[derive(Clone, Debug)]
struct Node {
    parent: NodeId,
    first_child: NodeId,
    last_child: NodeId,
    next_sibling: NodeId,
    played: Option<Move>,
    details: Option<Box<Details>>,
}

impl Node {
    fn new(parent: NodeId, played: Option<Move>) -> Self {
        let none = NodeId::ROOT;
        Self { parent, first_child: none, last_child: none, next_sibling: none, played, details: None }
    }
}

/// A stone played, or a pass. It displays as `h8` or `pass`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// Who moves.
    pub colour: Colour,
    /// Where the stone goes, or `None` for a pass.
    pub cell: Option<Cell>,
}

impl Move {
    /// A stone of `colour` on `cell`.
    pub const fn new(colour: Colour, cell: Cell) -> Self {
        Self { colour, cell: Some(cell) }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.cell.map_or("pass".into(), Cell::pos))
    }
}

/// All that a node holds beside its move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Details {
    /// The comment, with `\n` between its lines.
    pub comment: String,
    /// Stones that are put on the board, or with `None` taken off it, before the node's move.
    pub set_up: Vec<(Cell, Option<Colour>)>,
    /// Who is to move after the set-up, if the record says.
    pub to_move: Option<Colour>,
    /// Short texts to show on the board.
    pub labels: Vec<(Cell, String)>,
    /// The time that the move took, or 0 if that is not known.
    pub milliseconds: u64,
    /// Other SGF properties as names and values, such as `DT` for the date. They are kept for writing.
    pub properties: Vec<(String, String)>,
}

impl Details {
    /// Adds `text` to the comment, on a new line.
    pub fn add_comment(&mut self, text: &str) {
        if !self.comment.is_empty() && !text.is_empty() {
            self.comment.push('\n');
        }
        self.comment.push_str(text);
    }
}

/// How a record says that the game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GameResult {
    /// Nobody won.
    Draw,
    /// This colour won, on the board or in a way that is not told.
    Win(Colour),
    /// This colour won, as the other resigned.
    WinByResignation(Colour),
    /// This colour won, as the other ran out of time.
    WinOnTime(Colour),
    /// This colour won, as the other broke a rule or crashed.
    WinByForfeit(Colour),
}

impl GameResult {
    /// The colour that won, in whatever way. A draw has none.
    pub fn winner(self) -> Option<Colour> {
        use GameResult::{Draw, Win, WinByForfeit, WinByResignation, WinOnTime};
        match self {
            Draw => None,
            Win(colour) | WinByResignation(colour) | WinOnTime(colour) | WinByForfeit(colour) => Some(colour),
        }
    }
}

impl Record {
    /// A record with only its root.
    pub fn new(size: Size) -> Self {
        Self {
            size,
            rule: None,
            is_continuous: false,
            names: Default::default(),
            names_are_brains: false,
            result: None,
            remark: String::new(),
            dealt: 0,
            notes: Vec::new(),
            coded_notes: Vec::new(),
            nodes: vec![Node::new(NodeId::ROOT, None)],
        }
    }

    /// A record whose moves are the stones of `position`, oldest first.
    pub fn from_position(position: &Position) -> Self {
        let mut record = Self { rule: Some(position.rule()), ..Self::new(position.size()) };
        let stones = position.filled().iter().filter_map(|&cell| Some(Move::new(position.at(cell).stone()?, cell)));
        stones.fold(NodeId::ROOT, |parent, played| record.add(parent, Some(played)));
        record
    }

    /// Adds to the [`notes`](Self::notes), and keeps the code and the facts of each.
    pub fn add_notes(&mut self, notes: impl IntoIterator<Item = Message>) {
        for note in notes {
            self.notes.push(note.to_string());
            self.coded_notes.push(note);
        }
    }

    /// The [`notes`](Self::notes) as codes and facts. One that was pushed as text is [verbatim](Message::verbatim).
    pub fn note_messages(&self) -> impl Iterator<Item = Message> + '_ {
        self.notes.iter().map(|note| {
            let coded = self.coded_notes.iter().find(|coded| coded.to_string() == *note);
            coded.cloned().unwrap_or_else(|| Message::verbatim(note))
        })
    }

    /// Adds a node as the last child of `parent`. Its move is checked only when a [`Branch`](crate::Branch) is replayed.
    pub fn add(&mut self, parent: NodeId, played: Option<Move>) -> NodeId {
        let id = NodeId(self.nodes.len().try_into().expect("a record has fewer than 2^32 nodes"));
        self.nodes.push(Node::new(parent, played));
        match std::mem::replace(&mut self.node_mut(parent).last_child, id).linked() {
            Some(sibling) => self.node_mut(sibling).next_sibling = id,
            None => self.node_mut(parent).first_child = id,
        }
        id
    }

    /// Takes a node out of the tree with all that follows it. Their ids are of no more use. The root stays.
    pub fn remove(&mut self, id: NodeId) {
        let Some(parent) = self.parent(id) else { return };
        let kept = self.children(parent).filter(|&child| child != id).collect();
        self.set_children(parent, kept);
    }

    /// Makes a node the first child of its parent.
    pub fn promote(&mut self, id: NodeId) {
        let Some(parent) = self.parent(id) else { return };
        let mut children: Vec<NodeId> = self.children(parent).collect();
        children.sort_by_key(|&child| child != id);
        self.set_children(parent, children);
    }

    fn set_children(&mut self, parent: NodeId, children: Vec<NodeId>) {
        self.node_mut(parent).last_child = children.last().copied().unwrap_or(NodeId::ROOT);
        let mut next = NodeId::ROOT;
        for child in children.into_iter().rev() {
            self.node_mut(child).next_sibling = std::mem::replace(&mut next, child);
        }
        self.node_mut(parent).first_child = next;
    }

    /// The node's move, if it has one.
    pub fn played(&self, id: NodeId) -> Option<Move> {
        self.node(id).played
    }

    /// The node's comment, set-up stones and the rest.
    pub fn details(&self, id: NodeId) -> &Details {
        static NONE: Details = Details {
            comment: String::new(),
            set_up: Vec::new(),
            to_move: None,
            labels: Vec::new(),
            milliseconds: 0,
            properties: Vec::new(),
        };
        self.node(id).details.as_deref().unwrap_or(&NONE)
    }

    /// The node's details, to change them.
    pub fn details_mut(&mut self, id: NodeId) -> &mut Details {
        self.node_mut(id).details.get_or_insert_default()
    }

    /// The node that this one follows. Only the root has none.
    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        id.linked().map(|id| self.node(id).parent)
    }

    /// The nodes that follow this one, the main line first.
    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        iter::successors(self.node(id).first_child.linked(), |&child| self.next_sibling(child))
    }

    /// Every node, depth first from the root.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> + '_ {
        iter::successors(Some(NodeId::ROOT), |&id| {
            self.children(id).next().or_else(|| self.ancestry(id).find_map(|id| self.next_sibling(id)))
        })
    }

    /// The last node of each variation. That of the main line comes first.
    pub fn leaves(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.nodes().filter(|&id| self.children(id).next().is_none())
    }

    /// A copy with only the line from the root to `last`, and no other variation.
    pub fn only_line_to(&self, last: NodeId) -> Self {
        let mut line = Self { nodes: vec![Node::new(NodeId::ROOT, None)], ..self.clone() };
        let mut tip = NodeId::ROOT;
        for id in self.ancestry(last).collect::<Vec<_>>().into_iter().rev() {
            if id != NodeId::ROOT {
                tip = line.add(tip, self.played(id));
            }
            line.node_mut(tip).details.clone_from(&self.node(id).details);
        }
        line
    }

    /// The node, its parent, and so on to the root.
    pub fn ancestry(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        iter::successors(Some(id), |&id| self.parent(id))
    }

    pub(crate) fn next_sibling(&self, id: NodeId) -> Option<NodeId> {
        self.node(id).next_sibling.linked()
    }

    fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }

    fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0 as usize]
    }
}
