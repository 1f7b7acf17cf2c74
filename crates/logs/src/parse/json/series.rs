//! Finds the parts of a JSON value that are boards, and those that are series of steps or games.

use tileproof_core::Size;
use tileproof_record::names::{Certainty, Name, Role};

use super::tape::{Node, NodeKind, Tape};
use crate::parse::cell::CellParser;

/// The four cells of the smallest board, with a space between each two.
const SHORTEST: usize = 7;

pub(super) struct Document<'a> {
    pub text: &'a str,
    pub tape: &'a Tape,
    flat_size: Option<Size>,
}

/// A list of steps or games, and the object that it is a member of.
pub(super) struct Series {
    pub list: Node,
    pub owner: Option<Node>,
}

/// The text of a string that has escapes.
pub(super) fn unescaped(source: &str) -> String {
    serde_json::from_str(&format!("\"{source}\"")).unwrap_or_else(|_| source.replace("\\n", "\n"))
}

impl<'a> Document<'a> {
    pub(super) fn new(text: &'a str, tape: &'a Tape, flat_size: Option<Size>) -> Self {
        Self { text, tape, flat_size }
    }

    pub(super) fn key(&self, node: &Node) -> &'a str {
        &self.text[node.key()]
    }

    pub(super) fn source(&self, node: &Node) -> &'a str {
        &self.text[node.source()]
    }

    pub(super) fn is_board(&self, node: &Node) -> bool {
        let is_board = |(shape, numbers): (crate::parse::Shape, &[f64])| {
            shape.is_board(numbers.iter().copied(), self.flat_size)
        };
        match node.kind {
            NodeKind::String | NodeKind::EscapedString if node.source().len() >= SHORTEST => {
                CellParser::default().array(&unescaped(self.source(node))).is_some_and(is_board)
            }
            _ => self.tape.array(node).is_some_and(is_board),
        }
    }

    /// Whether there is a board at or under a node. Only the start of a list is looked at.
    #[inline]
    fn has_board(&self, node: &Node) -> bool {
        let most = match node.kind {
            _ if node.source().len() < SHORTEST => return false,
            NodeKind::List => 4,
            NodeKind::Object if self.has_board_in_numbers(node) => return true,
            NodeKind::Object => 64,
            _ => return self.is_board(node),
        };
        self.tape.children(node).take(most).any(|child| self.has_board(&child))
    }

    /// Whether an object has a packed board, or a member for each cell of one.
    fn has_board_in_numbers(&self, object: &Node) -> bool {
        const FEWEST_CELLS: usize = 9;
        let members = self.tape.children(object).filter(|member| !member.is_container());
        let is_cell = |member: &Node| {
            member.kind == NodeKind::Word
                && self.key(member).ends_with(|c: char| c.is_ascii_digit())
        };
        let is_packed = |member: Node| {
            let source = self.source(&member);
            let is_number = source.len() > 1 && source.bytes().all(|byte| byte.is_ascii_hexdigit());
            source.starts_with("0x")
                || is_number && Name::of(self.key(&member)).is(Role::Board, Certainty::Sure)
        };
        members.clone().filter(is_cell).count() >= FEWEST_CELLS || members.take(64).any(is_packed)
    }

    /// Whether a node lists steps or games: a list, or an object with numbered keys.
    fn is_series(&self, node: &Node) -> bool {
        let children = self.tape.children(node);
        match node.kind {
            NodeKind::Object => {
                let is_numbered = |member| self.key(member).ends_with(|c: char| c.is_ascii_digit());
                self.tape.members(node).take(3).all(is_numbered)
                    && children.take(2).filter(|child| self.has_board(child)).count() == 2
            }
            NodeKind::List => self.has_board(node) && !self.is_tuple(node),
            _ => false,
        }
    }

    /// Whether a list is one step, such as `[board, move, reward, next board]`.
    fn is_tuple(&self, node: &Node) -> bool {
        const MOST_PARTS: usize = 12;
        let parts = self.tape.children(node).take(MOST_PARTS + 1);
        let boards = parts.clone().filter(|part| self.is_board(part)).count();
        let is_single = |part: Node| {
            !self.is_board(&part) && (part.kind != NodeKind::List || !self.has_board(&part))
        };
        (1..=2).contains(&boards)
            && parts.clone().count() <= MOST_PARTS
            && parts.clone().any(is_single)
    }

    /// The longest series at or under a node.
    pub(super) fn steps_in(&mut self, node: &Node) -> Option<Series> {
        /// A step may list a board for each of its moves.
        const MOVES: usize = 4;
        if self.is_series(node) {
            return Some(Series { list: *node, owner: None });
        }
        let mut longest: Option<Series> = None;
        for member in self.tape.members(node) {
            if matches!(member.kind, NodeKind::List | NodeKind::Object)
                && let Some(Series { list, owner }) = self.steps_in(member)
                && longest
                    .as_ref()
                    .is_none_or(|other| list.source().len() > 2 * other.list.source().len())
            {
                longest = Some(Series { list, owner: owner.or(Some(*node)) });
            }
        }
        let series = longest?;
        let is_own_board = |member: Node| {
            let name = Name::of(self.key(&member));
            self.is_board(&member)
                && ![Role::FirstBoard, Role::FinalBoard]
                    .iter()
                    .any(|&role| name.is(role, Certainty::Likely))
        };
        let is_aside = self.tape.children(&series.list).nth(MOVES).is_none()
            && self.tape.children(node).any(is_own_board);
        (!is_aside).then_some(series)
    }
}
