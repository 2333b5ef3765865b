//! Flattens nested rules. `&` means `:is()` of the parent's selectors, and becomes that unless it can be inlined.

use super::Lowerer;
use super::selectors::{Fit, get_fit, is_well_formed};
use crate::base::diagnostics::Diagnostic;
use crate::css::selectors::has_pseudo_element;
use crate::css::token::{
    Kind, KindSet, Token, append_tokens, contains_kind, get_arguments, get_first_component, split_commas,
};
use crate::css::tree::{AtRule, Node, NodeKind};

/// How many of the source's selectors can be combined into those of one rule.
const MAX_EXPANSION: usize = 1 << 16;

struct Parent {
    name: Token,
    selectors: Vec<Token>,
    /// A browser ignores an invalid rule with all of its nested rules.
    is_valid: bool,
    is_inlinable: bool,
    /// `:is()` ignores a selector that the browser does not know. `:not()` is invalid then, as the parent rule is.
    wrapper: &'static str,
    expansion: usize,
}

impl Lowerer<'_, '_> {
    /// `nodes` are not inside a style rule.
    pub(super) fn flatten_rules(&mut self, nodes: Vec<Node>) -> Result<Vec<Node>, Diagnostic> {
        let mut output = Vec::with_capacity(nodes.len());
        for mut node in nodes {
            if node.kind == NodeKind::StyleRule && node.has_nested_rules() {
                let selectors = self.compilation.tree[node.tokens].to_vec();
                let expansion = split_commas(&selectors).count();
                self.flatten_children(
                    node.children,
                    &self.create_parent(node.name, selectors, expansion),
                    &mut output,
                )?;
                continue;
            }
            // Selectors in `@scope` are relative to its root, and every browser that has `@scope` has nesting.
            if matches!(node.kind, NodeKind::AtBlock(rule) if rule.is_group()) {
                node.children = self.flatten_rules(node.children)?;
            }
            output.push(node);
        }
        Ok(output)
    }

    fn create_parent(&self, name: Token, selectors: Vec<Token>, expansion: usize) -> Parent {
        let text = &self.compilation.tree.text;
        let has_pseudo_element = has_pseudo_element(text, &selectors);
        let has_prefixed_pseudo = selectors
            .array_windows()
            .any(|&[colon, name]| colon.kind == Kind::Colon && text.get(name).starts_with('-'));
        let is_valid = split_commas(&selectors).all(is_well_formed);
        let is_inlinable = split_commas(&selectors).count() == 1 && !has_pseudo_element;
        Parent {
            name,
            is_valid,
            is_inlinable,
            wrapper: if has_prefixed_pseudo && !has_pseudo_element { ":not(:not())" } else { ":is()" },
            selectors,
            expansion,
        }
    }

    /// Each run of declarations becomes a rule at its own position, which keeps the cascade order.
    fn flatten_children(
        &mut self,
        children: Vec<Node>,
        parent: &Parent,
        output: &mut Vec<Node>,
    ) -> Result<(), Diagnostic> {
        let is_nested_rule = |node: &Node| match node.kind {
            NodeKind::AtBlock(rule) => rule.is_group() || rule == AtRule::Scope,
            kind => kind == NodeKind::StyleRule,
        };
        if !parent.is_valid {
            return Ok(());
        }
        let mut children = children.into_iter().peekable();
        while let Some(mut child) = children.next() {
            self.check_token_count(parent.selectors.len(), child.name)?;
            if !is_nested_rule(&child) {
                let later = std::iter::from_fn(|| children.next_if(|next| !is_nested_rule(next)));
                let selectors = self.compilation.tree.add_tokens(&parent.selectors);
                output.push(Node::new(
                    NodeKind::StyleRule,
                    parent.name,
                    selectors,
                    [child].into_iter().chain(later).collect(),
                ));
            } else if child.kind == NodeKind::StyleRule {
                let selectors = self.compilation.tree[child.tokens].to_vec();
                let inner = self.resolve_selectors(&selectors, parent, child.name)?;
                self.flatten_children(child.children, &inner, output)?;
            } else if child.kind == NodeKind::AtBlock(AtRule::Scope) {
                // Only the scope's root is relative to `parent`.
                let mut prelude = self.compilation.tree[child.tokens].to_vec();
                if prelude.first().is_some_and(|first| first.kind == Kind::OpenParen) {
                    let root = get_arguments(get_first_component(&prelude));
                    let (length, resolved) = (root.len(), self.resolve_selectors(root, parent, child.name)?);
                    prelude.splice(1..1 + length, resolved.selectors);
                }
                output.push(Node { tokens: self.compilation.tree.add_tokens(&prelude), ..child });
            } else {
                let mut rules = Vec::new();
                self.flatten_children(std::mem::take(&mut child.children), parent, &mut rules)?;
                output.push(child.with_contents(child.tokens, rules));
            }
        }
        Ok(())
    }

    pub(super) fn check_token_count(&self, additional_count: usize, location: Token) -> Result<(), Diagnostic> {
        if self.compilation.tree.tokens.len().saturating_add(additional_count) > self.max_token_count {
            return Err(Diagnostic::error("CSS nesting is causing too much expansion")
                .with_location(self.compilation.get_location(location)));
        }
        Ok(())
    }

    fn resolve_selectors(&mut self, list: &[Token], parent: &Parent, name: Token) -> Result<Parent, Diagnostic> {
        let is_relative = |selector: &[Token]| {
            selector.first().is_some_and(|first| {
                KindSet::COMBINATORS.contains(first.kind) || !contains_kind(selector, Kind::Ampersand)
            })
        };
        let copy_count = split_commas(list).filter(|selector| is_relative(selector)).count()
            + list.iter().filter(|token| token.kind == Kind::Ampersand).count();
        let expansion = parent.expansion.saturating_mul(copy_count);
        let token_count = copy_count.saturating_mul(parent.selectors.len());
        self.check_token_count(if expansion > MAX_EXPANSION { usize::MAX } else { token_count }, name)?;

        let mut output = Vec::with_capacity(list.len() + token_count);
        let mut resolved = Vec::new();
        for (index, selector) in split_commas(list).enumerate() {
            let is_relative = is_relative(selector);
            if is_relative {
                self.append_parent(&mut resolved, parent, name.with_space_before(false), None);
            }
            for (index, &token) in selector.iter().enumerate() {
                let token = if index == 0 { token.with_space_before(is_relative) } else { token };
                if token.kind == Kind::Ampersand {
                    self.append_parent(&mut resolved, parent, token, selector.get(index + 1));
                } else {
                    resolved.push(token);
                }
            }
            if index > 0 {
                output.push(self.compilation.tree.text.create_comma(name));
            }
            append_tokens(&mut output, &resolved, index > 0);
            resolved.clear();
        }
        Ok(self.create_parent(name, output, expansion))
    }

    fn append_parent(&mut self, output: &mut Vec<Token>, parent: &Parent, ampersand: Token, next: Option<&Token>) {
        let has_space = ampersand.has_space_before();
        if parent.is_inlinable && get_fit(output, has_space, &parent.selectors, next) == Fit::Exact {
            return append_tokens(output, &parent.selectors, has_space);
        }
        let wrapper = self.compilation.tree.text.create_tokens(parent.wrapper, ampersand);
        let (opening, closing) = wrapper.split_at(wrapper.len() / 3 * 2);
        append_tokens(output, opening, has_space);
        append_tokens(output, &parent.selectors, false);
        output.extend_from_slice(closing);
    }
}
