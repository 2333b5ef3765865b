//! Prints the top level of a module, split into parts, and records its local exports for the linker.

use swc_core::atoms::Atom;
use swc_core::common::{BytePos, Spanned};
use swc_core::ecma::ast::*;

use super::operators::ExprFlags;
use super::static_imports::get_injected_file_index;
use super::{PrintContext, Printer};
use crate::ir::object::{Export, ModuleKind, Part, PartKind, SideEffects, SymbolFlags, SymbolId, SymbolKind};
use crate::js::minify::TopLevel;
use crate::js::semantic::fold::Value;
use crate::js::semantic::scopes::{ScopeId, Scopes};
use crate::js::semantic::side_effects::{self, EffectSummary};
use crate::js::{Syntax, ast};
use crate::options::Format;

/// The longest constant that is inlined into other modules: about the cost of a reference by name.
const MAX_INLINED_CONSTANT_BYTES: usize = 6;

impl Printer<'_> {
    pub(super) fn print_module_body(&mut self, module: &Module) {
        let PrintContext { options, top_level, input, .. } = self.context;
        // Function declarations are hoisted, so their `__name` calls must also precede every use.
        let hoists_functions =
            options.keep_names && top_level == TopLevel::Parts && (options.bundle || options.minify.identifiers);
        let is_hoisted =
            |item: &&ModuleItem| hoists_functions && ast::get_declaration(item).is_some_and(Decl::is_fn_decl);
        if top_level == TopLevel::Local {
            for item in &module.body {
                if let Some(Decl::Fn(function)) = ast::get_declaration(item) {
                    self.print_keep_name_stmt(&function.ident);
                }
            }
        }
        let has_only_stmts = || module.body.iter().all(ModuleItem::is_stmt);
        let is_printed = self.can_print_in_parallel()
            && has_only_stmts()
            && self.try_print_in_parallel(module.body.iter().filter_map(ModuleItem::as_stmt));
        let items = if is_printed { &[] } else { &module.body[..] };
        for item in items.iter().filter(is_hoisted).chain(items.iter().filter(|item| !is_hoisted(item))) {
            self.print_top_level_comments(item.span().lo);
            match item {
                ModuleItem::Stmt(stmt) => self.print_top_level_stmt(stmt),
                ModuleItem::ModuleDecl(ModuleDecl::Import(import)) if get_injected_file_index(import).is_some() => {}
                ModuleItem::ModuleDecl(decl) if input.get_format() == Format::Preserve => {
                    self.print_module_decl(decl);
                    self.end_part(PartKind::Statement, |_| SideEffects::WritesState);
                }
                ModuleItem::ModuleDecl(decl) => self.print_and_record_exports(decl),
            }
        }
        self.print_top_level_comments(ast::END_POSITION);
        self.push_part(PartKind::Statement, SideEffects::WritesState);
    }

    fn print_top_level_comments(&mut self, before: BytePos) {
        if self.pending_comments.last().is_some_and(|comment| comment.start < ast::position_to_offset(before)) {
            self.print_comments_before(before);
            self.end_part(PartKind::Comment, |_| SideEffects::None);
        }
    }

    /// Ends the current part. Does nothing for [`TopLevel::Local`], where the whole module is one part.
    #[inline]
    fn end_part(&mut self, kind: PartKind, get_side_effects: impl FnOnce(&Self) -> SideEffects) {
        let PrintContext { top_level, scopes, options, input, .. } = self.context;
        if top_level == TopLevel::Parts {
            let must_keep =
                scopes[ScopeId::MODULE].has_direct_eval || !options.tree_shaking && input.syntax != Syntax::Runtime;
            let side_effects = if must_keep { SideEffects::WritesState } else { get_side_effects(self) };
            self.push_part(kind, side_effects);
        }
    }

    fn push_part(&mut self, kind: PartKind, side_effects: SideEffects) {
        let has_optional_semicolon = self.output.needs_semicolon;
        self.print_semicolon_if_needed();
        let text_end = self.offset() as u32;
        if text_end > self.object.parts.last().map_or(0, |part| part.text_end) {
            let relocations_end = self.output.relocations.len() as u32;
            self.object.parts.push(Part { text_end, relocations_end, kind, side_effects, has_optional_semicolon });
        }
    }

    /// Runs `analyze`, and converts the bindings in its result to symbols.
    fn get_side_effects(&self, analyze: impl FnOnce(&Scopes) -> EffectSummary) -> SideEffects {
        let PrintContext { input, module_kind, scopes, .. } = self.context;
        // The top level of the runtime and of a data module only declares values.
        if input.syntax == Syntax::Runtime || input.syntax.is_value_module() && module_kind == ModuleKind::Esm {
            return SideEffects::None;
        }
        match analyze(scopes) {
            EffectSummary::None => SideEffects::None,
            EffectSummary::ReadsState => SideEffects::ReadsState,
            EffectSummary::CallsImports(callees) => {
                let symbols = callees.into_iter().map(|callee| self.output.symbols.get_binding_symbol(callee));
                symbols.collect::<Option<_>>().map_or(SideEffects::WritesState, SideEffects::CallsImports)
            }
            EffectSummary::WritesState => SideEffects::WritesState,
        }
    }

    fn print_top_level_stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Decl(decl) if self.context.top_level == TopLevel::Parts => self.print_top_level_decl(decl),
            _ => {
                self.print_stmt_line(stmt);
                if let Some(symbol) = self.find_extended_function(stmt) {
                    // As part of the function's declaration, the assignment is live exactly when the function is.
                    self.output.declarations.push((symbol, self.object.parts.len() as u32));
                    return self.end_part(PartKind::Statement, |_| SideEffects::ReadsState);
                }
                self.end_part(PartKind::Statement, |printer| {
                    printer.get_side_effects(|scopes| side_effects::analyze_stmt(stmt, scopes))
                });
            }
        }
    }

    /// When minifying a bundle, returns the top-level function of which `stmt` only sets a property.
    fn find_extended_function(&mut self, stmt: &Stmt) -> Option<SymbolId> {
        let PrintContext { options, top_level, scopes, .. } = self.context;
        if !options.bundle || !options.minify.syntax || top_level != TopLevel::Parts {
            return None;
        }
        self.get_ident_symbol(side_effects::find_extended_function(stmt, scopes)?)
    }

    fn print_top_level_decl(&mut self, decl: &Decl) {
        if let Decl::Var(var) = decl {
            return self.print_top_level_var_decl(var);
        }
        self.begin_line();
        match decl {
            Decl::Fn(function) => {
                self.print_decl(decl);
                self.print_keep_name_stmt(&function.ident);
                if let Some(symbol) = self.get_ident_symbol(&function.ident) {
                    self.output.symbols[symbol].flags |= SymbolFlags::FUNCTION;
                }
                self.end_part(PartKind::Function, |_| SideEffects::None);
            }
            Decl::Class(class) => {
                let keyword = self.print_class_decl(&class.ident, &class.class);
                let kind = keyword.map_or(PartKind::Statement, PartKind::Declaration);
                self.end_part(kind, |printer| {
                    printer.get_side_effects(|scopes| side_effects::analyze_class(&class.class, scopes))
                });
            }
            _ => {
                self.print_decl(decl);
                self.end_part(PartKind::Statement, |_| SideEffects::WritesState);
            }
        }
    }

    /// In a bundle every top-level variable becomes a `var`, so that the linker can hoist it out of a lazy module's
    /// wrapper. With tree shaking, each declarator is a separate part.
    fn print_top_level_var_decl(&mut self, var: &VarDecl) {
        let kind = if self.context.options.bundle || self.context.input.file.is_injected {
            VarDeclKind::Var
        } else {
            var.kind
        };
        let group_size = if self.context.options.tree_shaking { 1 } else { var.decls.len().max(1) };
        for (index, group) in var.decls.chunks(group_size).enumerate() {
            self.begin_line();
            let span = if index == 0 { var.span } else { group[0].span };
            self.print_keyword_and_declarators(kind, group, span, ExprFlags::NONE);
            self.end_statement();
            if var.kind != VarDeclKind::Var {
                for declarator in group {
                    self.record_constant(declarator);
                }
            }
            self.end_part(PartKind::Declaration(kind.as_str()), |printer| {
                printer.get_side_effects(|scopes| side_effects::analyze_declarator(&group[0], scopes))
            });
        }
    }

    /// Marks the symbol of `declarator` as a constant if the linker may inline its value.
    fn record_constant(&mut self, declarator: &VarDeclarator) {
        if self.context.options.minify.syntax
            && self.context.options.bundle
            && let Some(symbol) = declarator.name.as_ident().and_then(|name| self.get_ident_symbol(name))
            && let Some(value) = declarator.init.as_deref().and_then(Value::from_expr)
            && let constant = self.format_constant(&value)
            && constant.text.len() <= MAX_INLINED_CONSTANT_BYTES
            && !self.output.symbols[symbol].flags.intersects(SymbolFlags::MUST_NOT_BE_RENAMED | SymbolFlags::REASSIGNED)
        {
            self.output.symbols[symbol].kind = SymbolKind::Constant(constant);
        }
    }

    /// Records the local exports of `decl`, and prints its declaration without the `export` keyword.
    fn print_and_record_exports(&mut self, decl: &ModuleDecl) {
        let add_export = |printer: &mut Self, name: Atom, local: &Ident| {
            if let Some(symbol) = printer.get_ident_symbol(local) {
                printer.object.exports.push(Export { name, symbol });
            }
        };
        match decl {
            ModuleDecl::ExportDecl(export) => {
                self.print_top_level_decl(&export.decl);
                ast::for_each_declared_name(&export.decl, &mut |local| add_export(self, local.sym.clone(), local));
            }
            ModuleDecl::ExportNamed(export) if export.src.is_none() => {
                for specifier in export.specifiers.iter().filter_map(ExportSpecifier::as_named) {
                    if let ModuleExportName::Ident(local) = &specifier.orig {
                        let exported = specifier.exported.as_ref().unwrap_or(&specifier.orig);
                        add_export(self, ast::get_export_name(exported), local);
                    }
                }
            }
            _ => {}
        }
    }
}
