//! Orders the style sheets of a CSS output.
//!
//! A browser applies a file once for each `@import` of it. Only two of those imports matter: the last determines the
//! cascade, and the first determines the order of layers. A backward traversal finds the last, and a forward traversal
//! then emits the sections.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Roots;
use super::sections::{Section, SectionContent};
use crate::base::diagnostics::Diagnostic;
use crate::ir::graph::{Graph, ModuleId, Resolution};
use crate::ir::stylesheet::{ImportConditions, Layers, StyleImportKind, StyleModule};

const MAX_NESTED_CONDITIONS: usize = 100;
/// The limit on instances beyond one for each module of the graph.
const MAX_EXTRA_INSTANCES: usize = 100_000;

/// A style sheet under one list of import conditions.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Instance<'g> {
    module: ModuleId,
    conditions: Vec<&'g ImportConditions>,
}

#[derive(PartialEq, Eq)]
struct ImportSite<'g> {
    /// `None` for a root.
    importer: Option<Instance<'g>>,
    /// An index into the imports of `importer`, or into the roots.
    index: usize,
}

/// An import that the traversal has reached.
struct ImportEdge<'g> {
    site: ImportSite<'g>,
    resolution: Resolution,
    /// The conditions of the importer, then those of the import.
    conditions: Vec<&'g ImportConditions>,
    /// Whether the import is an `@import` of an external URL or of an asset, which stays in the output.
    is_preserved: bool,
    is_in_last_occurrence: bool,
}

struct Frame<'g> {
    instance: Instance<'g>,
    style: &'g StyleModule,
    /// The indices of the imports that remain to be followed. The next one is at the end.
    pending_imports: Vec<usize>,
    /// Whether this is the occurrence of `instance` that determines the cascade.
    is_last_occurrence: bool,
}

enum Step<'g> {
    Import(ImportEdge<'g>),
    /// All imports of the frame have been followed.
    Leave(Frame<'g>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Forward,
    Backward,
}

/// A depth-first traversal of imports with an explicit stack. It descends only where the caller calls `enter_instance`.
struct ImportWalker<'g> {
    graph: &'g Graph,
    direction: Direction,
    /// The roots that remain, with their indices. The next one is at the end.
    pending_roots: Vec<(usize, ModuleId)>,
    roots_include_composed: bool,
    stack: Vec<Frame<'g>>,
    /// The modules on `stack`. A browser ignores an import of one of them.
    ancestors: FxHashSet<ModuleId>,
}

impl<'g> ImportWalker<'g> {
    fn new(graph: &'g Graph, roots: Roots, direction: Direction) -> Self {
        let mut pending_roots: Vec<_> = roots.modules.iter().copied().enumerate().collect();
        if direction == Direction::Forward {
            pending_roots.reverse();
        }
        Self {
            graph,
            direction,
            pending_roots,
            roots_include_composed: roots.includes_composed,
            stack: Vec::new(),
            ancestors: FxHashSet::default(),
        }
    }

    fn next_step(&mut self) -> Option<Step<'g>> {
        let Some(frame) = self.stack.last_mut() else {
            let (index, root) = self.pending_roots.pop()?;
            return Some(Step::Import(ImportEdge {
                site: ImportSite { importer: None, index },
                resolution: Resolution::Module(root),
                conditions: Vec::new(),
                is_preserved: false,
                is_in_last_occurrence: true,
            }));
        };
        if let Some(index) = frame.pending_imports.pop() {
            return Some(Step::Import(frame.create_edge(self.graph, index)));
        }
        self.ancestors.remove(&frame.instance.module);
        self.stack.pop().map(Step::Leave)
    }

    fn enter_instance(&mut self, instance: Instance<'g>, style: &'g StyleModule, is_last_occurrence: bool) {
        let iter_indices =
            |kind| (0..style.resolved_imports.len()).filter(move |&index| style.sheet.imports[index].kind == kind);
        let mut pending_imports: Vec<_> = iter_indices(StyleImportKind::Rule).collect();
        if !(self.roots_include_composed && self.stack.is_empty()) {
            pending_imports.extend(iter_indices(StyleImportKind::Composes));
        }
        if self.direction == Direction::Forward {
            pending_imports.reverse();
        }
        self.ancestors.insert(instance.module);
        self.stack.push(Frame { instance, style, pending_imports, is_last_occurrence });
    }

    /// Returns the style sheet that `resolution` refers to, unless importing it would form a cycle.
    fn find_stylesheet(&self, resolution: &Resolution) -> Option<(ModuleId, &'g StyleModule)> {
        match *resolution {
            Resolution::Module(id) if !self.ancestors.contains(&id) => Some((id, self.graph[id].as_stylesheet()?)),
            _ => None,
        }
    }
}

impl<'g> Frame<'g> {
    fn create_edge(&self, graph: &Graph, index: usize) -> ImportEdge<'g> {
        let (import, resolution) =
            (&self.style.sheet.imports[index], self.style.resolved_imports[index].resolution.clone());
        let mut conditions = self.instance.conditions.clone();
        if import.conditions != ImportConditions::default() {
            conditions.push(&import.conditions);
        }
        let is_preserved = match resolution {
            Resolution::Module(id) => graph[id].as_asset().is_some(),
            Resolution::External { .. } => import.kind == StyleImportKind::Rule,
        };
        let site = ImportSite { importer: Some(self.instance.clone()), index };
        ImportEdge { site, resolution, conditions, is_preserved, is_in_last_occurrence: self.is_last_occurrence }
    }

    /// An occurrence before the last contributes only its layer declarations, if those can be separated from its rules.
    fn into_section(self) -> Option<Section<'g>> {
        let Instance { module, conditions } = self.instance;
        // Each occurrence of an anonymous layer is a different layer.
        let is_in_anonymous_layer = conditions.iter().any(|conditions| conditions.layer.as_deref() == Some(""));
        let content = match &self.style.sheet.layers {
            _ if self.is_last_occurrence || is_in_anonymous_layer => SectionContent::Rules(module),
            Layers::Complex => SectionContent::Rules(module),
            Layers::Statement(statement) => SectionContent::Statements(statement),
            Layers::None if has_layer(&conditions) => SectionContent::Statements(""),
            Layers::None => return None,
        };
        Some(Section { content, conditions })
    }
}

/// Returns the sections in cascade order. Preserved `@import` rules are still at their original positions.
pub(super) fn order_imports<'g>(graph: &'g Graph, roots: Roots) -> Result<Vec<Section<'g>>, Box<Diagnostic>> {
    let last_sites = find_last_sites(graph, roots)?;
    let mut walker = ImportWalker::new(graph, roots, Direction::Forward);
    let (mut sections, mut visited) = (Vec::new(), FxHashSet::default());
    while let Some(step) = walker.next_step() {
        let edge = match step {
            Step::Import(edge) => edge,
            Step::Leave(frame) => {
                sections.extend(frame.into_section());
                continue;
            }
        };
        if edge.is_preserved
            && (edge.is_in_last_occurrence || has_layer(&edge.conditions))
            && let Some(importer) = &edge.site.importer
        {
            let content = SectionContent::ExternalImport { importer: importer.module, import_index: edge.site.index };
            sections.push(Section { content, conditions: edge.conditions });
            continue;
        }
        let Some((module, style)) = walker.find_stylesheet(&edge.resolution) else { continue };
        let instance = Instance { module, conditions: edge.conditions };
        let is_last_occurrence = edge.is_in_last_occurrence && last_sites.get(&instance) == Some(&edge.site);
        let is_first_occurrence = visited.insert(instance.clone());
        if is_first_occurrence || is_last_occurrence {
            check_limits(graph, &instance, visited.len())?;
            if !style.sheet.early_layers.is_empty() {
                let content = SectionContent::Statements(&style.sheet.early_layers);
                sections.push(Section { content, conditions: instance.conditions.clone() });
            }
            walker.enter_instance(instance, style, is_last_occurrence);
        }
    }
    Ok(sections)
}

/// Finds the last import of each instance.
fn find_last_sites<'g>(
    graph: &'g Graph,
    roots: Roots,
) -> Result<FxHashMap<Instance<'g>, ImportSite<'g>>, Box<Diagnostic>> {
    let mut walker = ImportWalker::new(graph, roots, Direction::Backward);
    let mut sites = FxHashMap::default();
    while let Some(step) = walker.next_step() {
        let Step::Import(edge) = step else { continue };
        let Some((module, style)) = walker.find_stylesheet(&edge.resolution) else { continue };
        let instance = Instance { module, conditions: edge.conditions };
        if !sites.contains_key(&instance) {
            check_limits(graph, &instance, sites.len())?;
            sites.insert(instance.clone(), edge.site);
            walker.enter_instance(instance, style, true);
        }
    }
    Ok(sites)
}

fn has_layer(conditions: &[&ImportConditions]) -> bool {
    conditions.iter().any(|conditions| conditions.layer.is_some())
}

/// Conditional imports can make the number of instances exponential in the number of files.
fn check_limits(graph: &Graph, instance: &Instance, instance_count: usize) -> Result<(), Box<Diagnostic>> {
    let reason = if instance.conditions.len() > MAX_NESTED_CONDITIONS {
        format!("under more than {MAX_NESTED_CONDITIONS} nested conditions")
    } else if instance_count > graph.modules.len() + MAX_EXTRA_INSTANCES {
        "under so many different conditions".to_owned()
    } else {
        return Ok(());
    };
    let path = &graph[instance.module].source.display_path;
    Err(Box::new(Diagnostic::error(format!("Cannot import {path:?} {reason}"))))
}
