//! The rules that the linker positions: `@import`, the `@layer` statements before them, and `@namespace`.

use super::Printer;
use super::spacing::Context;
use crate::css::token::{Token, get_arguments, get_first_component};
use crate::css::tree::{AtRule, Node, NodeKind, Tree};
use crate::ir::stylesheet::{ImportConditions, Layers, Stylesheet};
use crate::options::CompileOptions;

/// Prints those rules into `sheet`, records which layers the other rules declare, and returns the other rules.
pub(super) fn print_preamble<'a>(
    tree: &Tree,
    rules: &'a [Node],
    options: &CompileOptions,
    sheet: &mut Stylesheet,
) -> Vec<&'a Node> {
    let last_import = rules.iter().rposition(|rule| rule.kind == NodeKind::AtStatement(AtRule::Import));
    let print_inline = |tokens: &[Token], context| {
        let mut printer = Printer::new(tree, options);
        printer.print_tokens(tokens, context);
        printer.into_text()
    };
    let print_layer_statement = |rule: &Node| {
        let names = print_inline(&tree[rule.tokens], Context::Prelude);
        format!("@layer {names};{}", if options.minify.whitespace { "" } else { "\n" })
    };
    let mut body = Vec::with_capacity(rules.len());
    for (index, rule) in rules.iter().enumerate() {
        match (rule.kind, &tree[rule.tokens]) {
            (NodeKind::AtStatement(AtRule::Import), [url, conditions @ ..]) => {
                sheet.imports[url.get_placeholder_index() as usize].conditions =
                    print_conditions(tree, conditions, |tokens| print_inline(tokens, Context::Prelude));
            }
            (NodeKind::AtStatement(AtRule::Layer), _) if Some(index) < last_import => {
                sheet.early_layers += &print_layer_statement(rule);
            }
            (NodeKind::AtStatement(AtRule::Namespace), prelude) if options.bundle => {
                sheet.namespaces.push(format!("@namespace {};", print_inline(prelude, Context::Prelude)));
            }
            _ => body.push(rule),
        }
    }
    let mut statements = String::new();
    for rule in &body {
        if rule.contains_layer() || rule.is_layer() && rule.tokens.is_empty() {
            sheet.layers = Layers::Complex;
            return body;
        } else if rule.is_layer() {
            statements += &print_layer_statement(rule);
        }
    }
    if !statements.is_empty() {
        sheet.layers = Layers::Statement(statements);
    }
    body
}

fn print_conditions(tree: &Tree, mut tokens: &[Token], print_inline: impl Fn(&[Token]) -> String) -> ImportConditions {
    let mut take_function = |name: &str| {
        let component = get_first_component(tokens);
        let first = *component.first()?;
        if !(tree.text.is_function(first, name) || name == "layer" && tree.text.is_ident(first, name)) {
            return None;
        }
        tokens = &tokens[component.len()..];
        Some(print_inline(get_arguments(component)))
    };
    let layer = take_function("layer");
    let supports = take_function("supports").map(|condition| format!("({condition})"));
    ImportConditions { layer, supports, media: (!tokens.is_empty()).then(|| print_inline(tokens)) }
}
