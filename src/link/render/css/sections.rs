//! The sections of a CSS output. Each is rendered independently of the others.

use indexmap::IndexSet;

use super::{Roots, import_order};
use crate::base::diagnostics::Diagnostic;
use crate::ir::graph::{Graph, ModuleId};
use crate::ir::stylesheet::{ImportConditions, StyleModule};

pub(super) struct Section<'g> {
    pub content: SectionContent<'g>,
    /// The conditions of the `@import` rules that lead to the section, outermost first.
    pub conditions: Vec<&'g ImportConditions>,
}

#[derive(Clone, Copy)]
pub(super) enum SectionContent<'g> {
    /// Printed `@charset`, `@layer` or `@namespace` statements.
    Statements(&'g str),
    /// An `@import` that stays in the output. Its conditions are the last of `Section::conditions`.
    ExternalImport { importer: ModuleId, import_index: usize },
    /// The rules of a style sheet.
    Rules(ModuleId),
}

impl<'g> Section<'g> {
    fn from_statements(text: &'g str) -> Self {
        Self { content: SectionContent::Statements(text), conditions: Vec::new() }
    }

    /// Returns the style sheet whose rules the section contains.
    pub fn get_module(&self) -> Option<ModuleId> {
        if let SectionContent::Rules(id) = self.content { Some(id) } else { None }
    }

    fn is_external_import(&self) -> bool {
        matches!(self.content, SectionContent::ExternalImport { .. })
    }

    fn is_unconditional_statement(&self) -> bool {
        matches!(self.content, SectionContent::Statements(_)) && self.conditions.is_empty()
    }
}

pub(super) fn get_stylesheet(graph: &Graph, id: ModuleId) -> &StyleModule {
    graph[id].as_stylesheet().expect("the module of a section is a style sheet")
}

/// Returns the sections for the style sheets `roots`, which are in import order.
pub(super) fn order_sections<'g>(graph: &'g Graph, roots: Roots) -> Result<Vec<Section<'g>>, Box<Diagnostic>> {
    let mut sections = import_order::order_imports(graph, roots)?;
    // Only `@layer` statements may precede an `@import`, and none may separate two.
    let leading_count = sections.iter().take_while(|section| section.is_unconditional_statement()).count();
    sections[leading_count..].sort_by_key(|section| !section.is_external_import());

    let sheets = sections.iter().filter_map(Section::get_module).map(|id| &get_stylesheet(graph, id).sheet);
    let has_charset = sheets.clone().any(|sheet| sheet.has_charset);
    let namespaces: IndexSet<&String> = sheets.flat_map(|sheet| &sheet.namespaces).collect();
    // `@namespace` is valid only after every `@import` and before every other rule.
    let imports_end = sections.iter().rposition(Section::is_external_import).map_or(0, |index| index + 1);
    sections.splice(imports_end..imports_end, namespaces.into_iter().map(|rule| Section::from_statements(rule)));
    if has_charset {
        sections.insert(0, Section::from_statements("@charset \"UTF-8\";"));
    }
    Ok(sections)
}
