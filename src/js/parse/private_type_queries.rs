//! Supports `typeof this.#x` in a type, which the parser rejects or, in type arguments, reads as a comparison.
//!
//! The parser gets a copy of the text in which the `#` of each such type is replaced. A trial parse with every
//! candidate replaced shows which of them are types.

use rustc_hash::FxHashSet;
use swc_next_ecma_ast::{Ast, NodeId, NodeKind};

use crate::base::source::TextRange;

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// Returns the range of each `#x` in `typeof a.#x`, including those in expressions, strings and comments.
pub(super) fn find_candidates(text: &str) -> Vec<TextRange> {
    let mut candidates: Vec<TextRange> = Vec::new();
    let mut previous_end = 0;
    for dot_offset in memchr::memmem::find_iter(text.as_bytes(), ".#") {
        let after_name = text[dot_offset + 2..].trim_start_matches(is_name_character);
        let name = TextRange::new(dot_offset + 1, text.len() - after_name.len());
        let before_path = text[previous_end..dot_offset].trim_end_matches(|c| is_name_character(c) || c == '.');
        let continues_candidate =
            before_path.is_empty() && candidates.last().is_some_and(|last| last.end as usize == previous_end);
        // A comparison is the usual expression, and should not cost a second parse.
        let is_compared = ["==", "!="].iter().any(|operator| after_name.trim_start().starts_with(operator));
        if (before_path.trim_end().ends_with("typeof") || continues_candidate) && !is_compared {
            candidates.push(name);
        }
        previous_end = name.end as usize;
    }
    candidates
}

/// Replaces the `#` of each of `names`. Every offset stays the same.
pub(super) fn mask_names(text: &str, names: &[TextRange]) -> String {
    let mut masked = text.to_owned();
    for name in names {
        masked.replace_range(name.start as usize..=name.start as usize, "_");
    }
    masked
}

/// Keeps the `candidates` that are part of a type in `trial_ast`, the result of the trial parse.
pub(super) fn retain_type_names(candidates: &mut Vec<TextRange>, trial_ast: &Ast) {
    let collect_ends = |kind: NodeKind| -> FxHashSet<u32> {
        let nodes = (0..trial_ast.node_count()).map(NodeId::from_usize);
        nodes.filter(|&node| trial_ast.node_kind(node) == kind).map(|node| trial_ast.span(node).end).collect()
    };
    // The node list may include the nodes of a failed speculative parse.
    let (type_ends, expression_ends) =
        (collect_ends(NodeKind::TsQualifiedName), collect_ends(NodeKind::MemberExpression));
    candidates.retain(|name| type_ends.contains(&name.end) && !expression_ends.contains(&name.end));
}
