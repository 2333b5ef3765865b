//! Shortens a tree. Each rewrite states the condition under which it cannot change any page.
//!
//! This file removes and merges statements. None moves past a statement that it could conflict with.

mod boxes;
mod calc;
mod colors;
mod properties;
mod selectors;
mod values;

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};

use super::lower::{Feature, Targets};
use super::selectors::get_portable_specificity;
use super::token::{Token, append_tokens, split_commas};
use super::tree::{AtRule, Node, NodeKind, Text, Tree};

struct Minifier<'a> {
    tree: &'a mut Tree,
    has_hex_alpha: bool,
    has_inset: bool,
    /// False if the file has `revert-rule`, whose result depends on which rule a declaration is in.
    can_merge_rules: bool,
}

pub(super) fn minify_rules(tree: &mut Tree, targets: &Targets, rules: &mut Vec<Node>) {
    let is_revert_rule =
        |&token: &Token| token.len() == "revert-rule".len() && tree.text.is_ident(token, "revert-rule");
    let mut minifier = Minifier {
        has_hex_alpha: targets.supports(Feature::HexAlpha),
        has_inset: targets.supports(Feature::Inset),
        can_merge_rules: !tree.tokens.iter().any(is_revert_rule),
        tree,
    };
    minifier.minify_block(rules, true);
}

#[inline]
fn hash_tokens(hasher: &mut FxHasher, text: &Text, tokens: &[Token]) {
    for &token in tokens {
        hasher.write(text.get_bytes(token));
    }
}

/// Removes each item that equals a later one. Only the items that have a hash are compared.
fn remove_duplicates<T>(items: &mut Vec<T>, get_hash: impl Fn(&T) -> Option<u32>, are_equal: impl Fn(&T, &T) -> bool) {
    const MAX_PAIRWISE_ITEMS: usize = 16;
    let mut duplicates = Vec::new();
    if items.len() <= MAX_PAIRWISE_ITEMS {
        for (index, item) in items.iter().enumerate().rev().skip(1) {
            if let hash @ Some(_) = get_hash(item)
                && items[index + 1..].iter().any(|later| get_hash(later) == hash && are_equal(item, later))
            {
                duplicates.push(index);
            }
        }
    } else {
        let mut later_items = FxHashMap::with_capacity_and_hasher(items.len(), Default::default());
        for (index, item) in items.iter().enumerate().rev() {
            if let Some(hash) = get_hash(item)
                && let Some(later) = later_items.insert(hash, item)
                && are_equal(item, later)
            {
                duplicates.push(index);
            }
        }
    }
    remove_indices(items, duplicates);
}

/// `indices` are in descending order.
fn remove_indices<T>(items: &mut Vec<T>, mut indices: Vec<usize>) {
    if !indices.is_empty() {
        let mut all_indices = 0..;
        items.retain(|_| {
            let index = all_indices.next();
            indices.pop_if(|removed| Some(*removed) == index).is_none()
        });
    }
}

impl Minifier<'_> {
    /// `is_cascaded` is false inside an at-rule whose contents follow other rules than the cascade's.
    fn minify_block(&mut self, nodes: &mut Vec<Node>, is_cascaded: bool) {
        let (mut rule_count, mut box_count) = (0, 0);
        for node in nodes.iter_mut() {
            match node.kind {
                NodeKind::Declaration => box_count += usize::from(self.minify_declaration(node)),
                NodeKind::StyleRule => self.minify_selectors(node),
                NodeKind::Keyframe => self.minify_keyframe_selectors(node),
                NodeKind::AtBlock(AtRule::Media) => self.minify_numbers(node.tokens),
                _ => {}
            }
            rule_count += usize::from(node.has_block());
        }
        if is_cascaded && box_count > 1 {
            self.merge_box_declarations(nodes);
        }
        if is_cascaded && rule_count > 1 {
            nodes.dedup_by(|next, previous| self.merge_equal_preludes(previous, next));
        }
        nodes.retain_mut(|node| self.finish_node(node));
        if is_cascaded && nodes.len() > 1 {
            // The later of two equal statements overrides the earlier, except that the first `@layer` orders layers.
            let get_hash = |node: &Node| Some(node.hash).filter(|&hash| hash != 0);
            remove_duplicates(nodes, get_hash, |left, right| self.are_nodes_equal(left, right));
            if rule_count > 1 && self.can_merge_rules {
                self.merge_equal_blocks(nodes);
            }
        }
    }

    /// Minifies the block of `node` and sets its hash, which is 0 if the node must not be removed as a duplicate.
    /// Returns false if the node has no effect.
    #[inline]
    fn finish_node(&mut self, node: &mut Node) -> bool {
        let is_removable = match node.kind {
            NodeKind::Declaration | NodeKind::StyleRule => true,
            NodeKind::AtBlock(rule) => rule.is_group() && rule != AtRule::Layer || rule == AtRule::Scope,
            _ => false,
        };
        if node.has_block() {
            let is_cascaded = is_removable || node.is_layer() || node.kind == NodeKind::Keyframe;
            self.minify_block(&mut node.children, is_cascaded);
            if is_removable && node.children.is_empty() {
                return false;
            }
        }
        let mut hasher = FxHasher::default();
        if node.kind == NodeKind::Declaration {
            hasher.write(self.tree.text.get_bytes(node.name));
        }
        hash_tokens(&mut hasher, &self.tree.text, &self.tree[node.tokens]);
        for child in &node.children {
            hasher.write_u32(child.hash);
        }
        let is_removable = is_removable
            && node.children.iter().all(|child| child.hash != 0)
            && (self.can_merge_rules || !node.has_block());
        node.hash = if is_removable { hasher.finish() as u32 | 1 } else { 0 };
        true
    }

    fn are_heads_equal(&self, left: &Node, right: &Node) -> bool {
        let text = &self.tree.text;
        (left.kind, left.is_important) == (right.kind, right.is_important)
            && text.are_equal(&self.tree[left.tokens], &self.tree[right.tokens])
            && (left.kind == NodeKind::StyleRule || text.are_equal(&[left.name], &[right.name]))
    }

    fn are_nodes_equal(&self, left: &Node, right: &Node) -> bool {
        left.hash == right.hash && self.are_heads_equal(left, right) && self.are_blocks_equal(left, right)
    }

    fn are_blocks_equal(&self, left: &Node, right: &Node) -> bool {
        left.children.len() == right.children.len()
            && left.children.iter().zip(&right.children).all(|(left, right)| self.are_nodes_equal(left, right))
    }

    /// `a{x}a{y}` → `a{x;y}`, and the same for adjacent conditional rules and blocks of one named layer.
    fn merge_equal_preludes(&self, previous: &mut Node, next: &mut Node) -> bool {
        let is_mergeable = match previous.kind {
            NodeKind::AtBlock(AtRule::Layer) if previous.tokens.is_empty() => false,
            NodeKind::AtBlock(rule) => rule.is_group(),
            kind => kind == NodeKind::StyleRule,
        };
        // Some browsers move a declaration that follows a nested rule before that rule.
        let keeps_order = || {
            previous.children.last().is_none_or(|last| last.kind == NodeKind::Declaration)
                || next.children.iter().all(Node::has_block)
        };
        let is_merged = is_mergeable && self.can_merge_rules && self.are_heads_equal(previous, next) && keeps_order();
        if is_merged {
            previous.children.append(&mut next.children);
        }
        is_merged
    }

    /// `a{x}b{x}` → `a,b{x}` for adjacent rules, if every browser accepts every selector. A nested rule prevents it,
    /// because `&` has the highest specificity in its parent's list.
    fn merge_equal_blocks(&mut self, nodes: &mut Vec<Node>) {
        let mut selectors = Vec::new();
        let mut output = Vec::with_capacity(nodes.len());
        let mut input = std::mem::take(nodes).into_iter().peekable();
        while let Some(mut rule) = input.next() {
            while let Some(next) = input.next_if(|next| {
                (rule.kind, next.kind) == (NodeKind::StyleRule, NodeKind::StyleRule)
                    && self.are_blocks_equal(&rule, next)
                    && self.has_portable_selectors(next)
                    && (!selectors.is_empty() || !rule.has_nested_rules() && self.has_portable_selectors(&rule))
            }) {
                if selectors.is_empty() {
                    selectors.extend_from_slice(&self.tree[rule.tokens]);
                }
                selectors.push(self.tree.text.create_comma(next.name));
                append_tokens(&mut selectors, &self.tree[next.tokens], true);
            }
            if !selectors.is_empty() {
                rule.tokens = self.tree.add_tokens(&std::mem::take(&mut selectors));
                self.remove_duplicate_selectors(&mut rule);
            }
            output.push(rule);
        }
        *nodes = output;
    }

    fn has_portable_selectors(&self, rule: &Node) -> bool {
        split_commas(&self.tree[rule.tokens])
            .all(|selector| get_portable_specificity(&self.tree.text, selector).is_some())
    }
}
