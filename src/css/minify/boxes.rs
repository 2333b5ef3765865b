//! Merges the declarations that set all four margins, paddings or insets into one shorthand.
//!
//! These shorthands reset nothing but their four longhands. Each merged value must be valid in every browser, because
//! one invalid value would invalidate all four, and a valid one may be the fallback for a later one.

use super::values::count_required_sides;
use super::{Minifier, remove_indices};
use crate::css::numbers::is_portable_length;
use crate::css::token::{Flags, Token};
use crate::css::tree::{Node, NodeKind, SIDES, expand_sides};

/// Declarations of one shorthand and its longhands, with no conflicting statement between them.
#[derive(Default)]
struct Run {
    indices: Vec<usize>,
    sides: [Option<Token>; 4],
}

impl Minifier<'_> {
    pub(super) fn merge_box_declarations(&mut self, nodes: &mut Vec<Node>) {
        let mut removed = Vec::new();
        for shorthand in ["margin", "padding", "inset"] {
            if shorthand == "inset" && !self.has_inset {
                continue;
            }
            let mut run = Run::default();
            for index in 0..nodes.len() {
                let node = &nodes[index];
                if !self.may_conflict(node, shorthand) {
                    continue;
                }
                let sides = self.get_sides(node, shorthand);
                if sides.is_none()
                    || run.indices.last().is_some_and(|&last| nodes[last].is_important != node.is_important)
                {
                    self.merge_run(std::mem::take(&mut run), shorthand, nodes, &mut removed);
                }
                if let Some(sides) = sides {
                    run.indices.push(index);
                    run.sides = std::array::from_fn(|side| sides[side].or(run.sides[side]));
                }
            }
            self.merge_run(run, shorthand, nodes, &mut removed);
        }
        removed.sort_unstable_by(|left, right| right.cmp(left));
        remove_indices(nodes, removed);
    }

    /// Includes logical and prefixed properties, hacks such as `*margin`, and nested rules.
    fn may_conflict(&self, node: &Node, shorthand: &str) -> bool {
        if node.kind != NodeKind::Declaration || node.name.flags.contains(Flags::NEEDS_ESCAPING) {
            return true;
        }
        let name = self.tree.text.decode_lowercase(node.name);
        !name.starts_with("--")
            && (name == "all" || name.contains(shorthand) || shorthand == "inset" && SIDES.contains(&&*name))
    }

    /// The sides that `node` sets, if it is a declaration that can be merged.
    fn get_sides(&self, node: &Node, shorthand: &str) -> Option<[Option<Token>; 4]> {
        let (text, value) = (&self.tree.text, &self.tree[node.tokens]);
        let is_valid = |&token: &Token| match shorthand {
            "padding" => is_portable_length(text, token) && !text.get(token).starts_with('-'),
            _ => is_portable_length(text, token) || text.get(token) == "auto",
        };
        if node.kind != NodeKind::Declaration || !value.iter().all(is_valid) {
            return None;
        }
        let name = text.get(node.name);
        if name == shorthand {
            return expand_sides(value).map(|sides| sides.map(Some));
        }
        let side = if shorthand == "inset" { name } else { name.strip_prefix(shorthand)?.strip_prefix('-')? };
        let &[token] = value else { return None };
        SIDES.contains(&side).then(|| SIDES.map(|name| (name == side).then_some(token)))
    }

    fn merge_run(&mut self, run: Run, shorthand: &str, nodes: &mut [Node], removed: &mut Vec<usize>) {
        if let ([first, later @ ..], [Some(top), Some(right), Some(bottom), Some(left)]) = (&run.indices[..], run.sides)
            && !later.is_empty()
        {
            let sides = [top, right, bottom, left].map(|side| side.with_space_before(true));
            let count = count_required_sides(&self.tree.text, &sides);
            nodes[*first] = self.tree.create_declaration(&nodes[*first], shorthand, &sides[..count]);
            removed.extend(later);
        }
    }
}
