//! CSS modules: replaces each local name with a placeholder, and removes `:global`, `:local` and `composes`.

mod names;
mod values;

use rustc_hash::FxHashSet;

pub(crate) use self::names::{ClassMaps, name_locals};
use self::values::Namespace;
use super::Scoping;
use super::compile::Compilation;
use super::parse::get_url;
use super::selectors::{ends_at_compound_start, starts_with_type_selector};
use super::token::{Kind, Token, append_tokens, get_arguments, iter_components, split_commas};
use super::tree::{AtRule, Node, NodeKind, Span};
use crate::ir::object::hash_name;
use crate::ir::stylesheet::{ComposedName, StyleImportKind};

struct Localizer<'a, 'c> {
    compilation: &'c mut Compilation<'a>,
    /// The local names that at-rules and properties declare, as indices into `locals`.
    declarations: FxHashSet<(Namespace, u32)>,
    /// Indices of tokens. Each is local only if the file declares its name, possibly further down.
    references: Vec<(Namespace, usize)>,
}

#[derive(Clone, Copy)]
struct Context<'c> {
    is_local: bool,
    is_in_style_rule: bool,
    /// The classes that `composes` adds to, if each selector of the rule is a single local class.
    composers: &'c [u32],
}

pub(super) fn localize_names(compilation: &mut Compilation, rules: &mut Vec<Node>) {
    let context = Context { is_local: compilation.scoping == Scoping::Local, is_in_style_rule: false, composers: &[] };
    let mut localizer = Localizer { compilation, declarations: FxHashSet::default(), references: Vec::new() };
    localizer.localize_block(rules, context);
    localizer.resolve_references();
}

impl Localizer<'_, '_> {
    fn add_local(&mut self, name: Token) -> u32 {
        let (locals, name) = (&mut self.compilation.sheet.locals, self.compilation.tree.text.decode(name));
        locals.get_index_of(&*name).unwrap_or_else(|| locals.insert_full(name.into(), Vec::new()).0) as u32
    }

    /// Returns a placeholder for a local `name`. A global one is recorded, so that no local is renamed to it.
    fn localize_name(&mut self, name: Token, is_local: bool) -> Token {
        if !is_local {
            self.compilation.sheet.global_names.push(hash_name(&self.compilation.tree.text.decode(name)));
            return name;
        }
        let kind = if name.kind == Kind::Hash { Kind::LocalId } else { Kind::LocalName };
        name.into_placeholder(kind, self.add_local(name))
    }

    /// For the name after the colon of `:local` or `:global`, whether it is `local`.
    fn parse_scope_keyword(&self, token: Token) -> Option<bool> {
        match &*self.compilation.tree.text.decode(token) {
            _ if !matches!(token.kind, Kind::Ident | Kind::Function) || token.has_space_before() => None,
            "local" => Some(true),
            "global" => Some(false),
            _ => None,
        }
    }

    fn localize_block(&mut self, nodes: &mut Vec<Node>, context: Context) {
        let inner = Context { composers: &[], ..context };
        for mut node in std::mem::replace(nodes, Vec::with_capacity(nodes.len())) {
            match node.kind {
                NodeKind::Declaration if self.compilation.tree.text.is_ident(node.name, "composes") => {
                    self.record_composes(&node, context.composers);
                    continue;
                }
                NodeKind::Declaration => self.localize_declaration(&node, context.is_local),
                NodeKind::StyleRule => {
                    if let [Token { kind: Kind::Colon, .. }, keyword] = self.compilation.tree[node.tokens]
                        && let Some(is_local) = self.parse_scope_keyword(keyword)
                    {
                        self.localize_scope_block(node, Context { is_local, ..inner }, nodes);
                        continue;
                    }
                    node.tokens = self.localize_selector_span(node.tokens, context.is_local);
                    let composers =
                        if context.is_in_style_rule { Vec::new() } else { self.list_composers(node.tokens) };
                    let context = Context { is_in_style_rule: true, composers: &composers, ..context };
                    self.localize_block(&mut node.children, context);
                }
                NodeKind::AtBlock(rule) => {
                    if rule == AtRule::Scope {
                        node.tokens = self.localize_selector_span(node.tokens, context.is_local);
                    }
                    self.localize_prelude(rule, &mut node, context.is_local);
                    self.localize_block(&mut node.children, inner);
                }
                NodeKind::Keyframe => self.localize_block(&mut node.children, inner),
                NodeKind::AtStatement(_) | NodeKind::Unknown => {}
            }
            nodes.push(node);
        }
    }

    /// `:global { … }` and `:local { … }` only set the scope of their contents.
    fn localize_scope_block(&mut self, mut rule: Node, context: Context, output: &mut Vec<Node>) {
        self.localize_block(&mut rule.children, context);
        if context.is_in_style_rule {
            let tree = &mut self.compilation.tree;
            let ampersand = tree.text.create_token(Kind::Ampersand, "&", rule.name);
            rule.tokens = tree.add_tokens(&[ampersand]);
            return output.push(rule);
        }
        for child in rule.children {
            if child.has_block() || child.is_layer() {
                output.push(child);
            } else {
                self.compilation.add_warning(child.name, "Expected a rule; this is left out");
            }
        }
    }

    fn localize_selector_span(&mut self, span: Span, is_local: bool) -> Span {
        let (selectors, mut output) = (self.compilation.tree[span].to_vec(), Vec::new());
        self.localize_selectors(&selectors, is_local, &mut output);
        self.compilation.tree.add_tokens(&output)
    }

    fn localize_selectors(&mut self, selectors: &[Token], is_local_by_default: bool, output: &mut Vec<Token>) {
        let mut is_local = is_local_by_default;
        let mut previous = Kind::Eof;
        // A removed `:global` had white space before it, which is a combinator.
        let mut has_pending_space = false;
        for component in iter_components(selectors) {
            let first = component[0].with_space_before(component[0].has_space_before() || has_pending_space);
            has_pending_space = false;
            let scope = if previous == Kind::Colon { self.parse_scope_keyword(first) } else { None };
            match (scope, component) {
                (Some(scope), _) => {
                    let colon = output.pop().expect("the previous token is a colon");
                    if first.kind == Kind::Ident {
                        (is_local, has_pending_space) = (scope, colon.has_space_before());
                    } else {
                        self.unwrap_scope_function(colon, component, scope, output);
                    }
                }
                (None, [_, arguments @ .., closing]) if self.takes_selectors(first) => {
                    output.push(first);
                    self.localize_selectors(arguments, is_local, output);
                    output.push(*closing);
                }
                _ if first.kind == Kind::Hash && !self.compilation.tree.text.get_bytes(first)[1].is_ascii_digit()
                    || first.kind == Kind::Ident && previous == Kind::Dot && !first.has_space_before() =>
                {
                    output.push(self.localize_name(first, is_local));
                }
                _ => append_tokens(output, component, first.has_space_before()),
            }
            if first.kind == Kind::Comma {
                is_local = is_local_by_default;
            }
            previous = first.kind;
        }
    }

    fn takes_selectors(&self, opening: Token) -> bool {
        opening.kind == Kind::OpenParen
            || opening.kind == Kind::Function
                && !self.compilation.tree.text.decode(opening).starts_with("view-transition")
    }

    /// Appends the argument of `:global(…)` or `:local(…)`, inside `:is(…)` if it is not valid there by itself.
    fn unwrap_scope_function(&mut self, colon: Token, function: &[Token], is_local: bool, output: &mut Vec<Token>) {
        let mut selectors = Vec::new();
        self.localize_selectors(get_arguments(function), is_local, &mut selectors);
        let is_attached = !colon.has_space_before() && !ends_at_compound_start(output);
        if split_commas(&selectors).nth(1).is_some()
            || selectors.is_empty()
            || is_attached && starts_with_type_selector(&selectors)
        {
            output.extend([colon, self.compilation.tree.text.create_token(Kind::Function, "is(", function[0])]);
            append_tokens(output, &selectors, false);
            output.extend(function.last());
        } else {
            append_tokens(output, &selectors, colon.has_space_before());
        }
    }

    fn list_composers(&self, selectors: Span) -> Vec<u32> {
        let get_class = |selector: &[Token]| match *selector {
            [dot, name] if dot.kind == Kind::Dot && name.kind == Kind::LocalName => Some(name.get_placeholder_index()),
            _ => None,
        };
        split_commas(&self.compilation.tree[selectors]).map(get_class).collect::<Option<_>>().unwrap_or_default()
    }

    fn record_composes(&mut self, declaration: &Node, composers: &[u32]) {
        if composers.is_empty() {
            return self
                .compilation
                .add_warning(declaration.name, "\"composes\" only works inside single class selectors");
        }
        let value = self.compilation.tree[declaration.tokens].to_vec();
        for group in split_commas(&value) {
            let Some(composed) = self.parse_composed_names(group) else {
                let text = "Expected class names, and then nothing, \"from global\" or \"from\" and a file";
                return self.compilation.add_warning(declaration.name, text);
            };
            for &composer in composers {
                self.compilation.sheet.locals[composer as usize].extend_from_slice(&composed);
            }
        }
    }

    fn parse_composed_names(&mut self, group: &[Token]) -> Option<Vec<ComposedName>> {
        let text = &self.compilation.tree.text;
        let from_index = group.iter().skip(1).position(|&token| text.is_ident(token, "from"));
        let (names, origin) = from_index.map_or((group, None), |index| (&group[..=index], Some(&group[index + 2..])));
        if names.iter().any(|name| name.kind != Kind::Ident) {
            return None;
        }
        let decoded: Vec<String> = names.iter().map(|&name| text.decode(name).into()).collect();
        Some(match origin {
            None => names.iter().map(|&name| ComposedName::Local(self.add_local(name))).collect(),
            Some(&[origin]) if text.is_ident(origin, "global") => {
                decoded.into_iter().map(ComposedName::Global).collect()
            }
            Some(origin) => {
                let import = self.compilation.add_import(get_url(text, origin)?, StyleImportKind::Composes, origin[0]);
                decoded.into_iter().map(|name| ComposedName::Imported { import, name }).collect()
            }
        })
    }
}
