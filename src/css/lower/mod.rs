//! Rewrites what the target browsers cannot read.
//!
//! Invariant: in a browser that reads the source, the output has the same effect. So a construct is replaced only by
//! an exact equivalent. A prefixed or approximate form is added before the original, which overrides it. Anything
//! else stays as written, with a warning.

mod colors;
mod compat;
mod declarations;
mod media;
mod nesting;
mod selectors;
mod supports;
mod targets;
mod values;

use rustc_hash::FxHashSet;

use self::targets::Cause;
pub(super) use self::targets::{Feature, Targets};
use super::compile::Compilation;
use super::token::{Kind, Token};
use super::tree::{AtRule, Node, NodeKind};
use crate::base::diagnostics::Diagnostic;

struct Lowerer<'a, 'c> {
    compilation: &'c mut Compilation<'a>,
    targets: &'c Targets,
    /// The features that the enclosing `@supports` rules test for.
    guarded_features: Vec<Feature>,
    /// The subjects of the warnings so far. Each is reported once per file.
    reported: FxHashSet<String>,
    /// The size of the token array at which selector expansion is an error.
    max_token_count: usize,
    error: Option<Diagnostic>,
}

pub(super) fn lower_rules(
    compilation: &mut Compilation,
    targets: &Targets,
    mut rules: Vec<Node>,
) -> Result<Vec<Node>, Diagnostic> {
    let max_token_count = (1 << 23) + 32 * compilation.tree.tokens.len();
    let mut lowerer = Lowerer {
        compilation,
        targets,
        guarded_features: Vec::new(),
        reported: FxHashSet::default(),
        max_token_count,
        error: None,
    };
    if lowerer.lacks_feature(Feature::Nesting) {
        rules = lowerer.flatten_rules(rules)?;
    }
    rules = lowerer.lower_block(rules, None);
    lowerer.error.map_or(Ok(rules), Err)
}

impl Lowerer<'_, '_> {
    fn lacks_feature(&self, feature: Feature) -> bool {
        !self.targets.supports(feature) && !self.guarded_features.contains(&feature)
    }

    /// Warns that `subject`, which needs `feature`, is kept. Does nothing if the target has `feature`.
    fn report_feature(&mut self, feature: Feature, subject: &str, token: Token) {
        if let Some(cause) = self.targets.get_feature_cause(feature)
            && self.lacks_feature(feature)
        {
            self.report_unsupported(subject, cause, token);
        }
    }

    fn report_unsupported(&mut self, subject: &str, cause: Cause, token: Token) {
        if !self.reported.contains(subject) {
            self.reported.insert(subject.to_owned());
            let text = format!("{subject} {cause} and cannot be lowered exactly here, so it is kept as written");
            let warning = Diagnostic::warning("unsupported-css-feature", text)
                .with_location(self.compilation.get_location(token));
            self.compilation.diagnostics.push(warning);
        }
    }

    /// `overrides` receives the declarations for an `@supports` rule after the block, if there can be one.
    fn lower_block(&mut self, nodes: Vec<Node>, mut overrides: Option<&mut colors::Overrides>) -> Vec<Node> {
        let mut output = Vec::with_capacity(nodes.len());
        let prefixed = self.list_prefixed_declarations(&nodes);
        for mut node in nodes {
            match node.kind {
                NodeKind::Declaration => self.lower_declaration(node, &prefixed, overrides.as_deref_mut(), &mut output),
                NodeKind::StyleRule => self.lower_style_rule(node, &mut output),
                NodeKind::AtBlock(_) | NodeKind::Keyframe => self.lower_at_rule(node, &mut output),
                NodeKind::AtStatement(AtRule::Import) => {
                    self.lower_import_media(&mut node);
                    output.push(node);
                }
                NodeKind::AtStatement(_) | NodeKind::Unknown => output.push(node),
            }
        }
        output
    }

    fn lower_style_rule(&mut self, mut rule: Node, output: &mut Vec<Node>) {
        let mut overrides = colors::Overrides::default();
        let is_flat = !rule.has_nested_rules();
        rule.children = self.lower_block(std::mem::take(&mut rule.children), is_flat.then_some(&mut overrides));
        let supports_rule = self.create_supports_rule(&rule, overrides);
        self.lower_selectors(rule, output);
        output.extend(supports_rule);
    }

    fn lower_at_rule(&mut self, mut rule: Node, output: &mut Vec<Node>) {
        let outer_feature_count = self.guarded_features.len();
        if rule.kind == NodeKind::AtBlock(AtRule::Supports) {
            self.record_guarded_features(&rule);
        }
        rule.children = self.lower_block(std::mem::take(&mut rule.children), None);
        self.guarded_features.truncate(outer_feature_count);
        match rule.kind {
            NodeKind::AtBlock(AtRule::Media) => self.lower_media_rule(&mut rule),
            NodeKind::AtBlock(AtRule::Supports) => self.prefix_supports_condition(&mut rule),
            NodeKind::AtBlock(AtRule::Keyframes)
                if !rule.children.iter().any(Node::has_nested_rules)
                    && rule.children.iter().all(|child| child.kind == NodeKind::Keyframe) =>
            {
                let tree = &mut self.compilation.tree;
                for synonym in self.targets.get_synonyms(tree.text.get(rule.name), "") {
                    let name = tree.text.create_token(Kind::AtKeyword, synonym, rule.name);
                    output.push(Node { name, ..tree.copy_node(&rule) });
                }
            }
            _ => {}
        }
        output.push(rule);
    }
}
