//! The names that a build gives to the local names of CSS modules, and what JavaScript sees of them.

use std::cell::OnceCell;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::base::diagnostics::Diagnostic;
use crate::ir::graph::{Content, Module, ModuleId, Resolution};
use crate::ir::object::hash_name;
use crate::ir::stylesheet::{ComposedName, StyleModule};
use crate::options::CompileOptions;

/// Short names that would mean something else in `@container`, `animation` or `list-style`.
const KEYWORDS: [&str; 9] = ["or", "and", "not", "lao", "auto", "both", "disc", "ease", "none"];

/// Names follow the order of `modules`, and avoid each other and every name that is not renamed.
pub(crate) fn name_locals(modules: &mut [Module], options: &CompileOptions) {
    let sheets = || modules.iter().filter_map(|module| Some(&module.as_stylesheet()?.sheet));
    if sheets().all(|sheet| sheet.locals.is_empty()) {
        return;
    }
    let mut used_names: FxHashSet<u32> =
        sheets().flat_map(|sheet| &sheet.global_names).copied().chain(KEYWORDS.map(hash_name)).collect();
    // For each base name, the number to try next.
    let mut counters = FxHashMap::<String, usize>::default();
    for module in modules {
        let Content::Stylesheet(style) = &mut module.content else { continue };
        let file = get_file_prefix(&module.source.path);
        // A hot update must not rename the classes of other files, so a hash replaces the numbering of equal names.
        let suffix =
            if options.hot { format!("_{:08x}", hash_name(&module.source.display_path)) } else { String::new() };
        for name in style.sheet.locals.keys() {
            let base = if options.minify.identifiers { String::new() } else { format!("{file}_{name}{suffix}") };
            let counter = counters.entry(base.clone()).or_default();
            let mut candidates = std::iter::repeat_with(|| {
                *counter += 1;
                match *counter {
                    count if base.is_empty() => get_short_name(count - 1),
                    1 => base.clone(),
                    count => format!("{base}{count}"),
                }
            });
            style.local_names.extend(candidates.find(|name| used_names.insert(hash_name(name))));
        }
    }
}

/// `button` for `button.module.css` and for `button/index.module.css`.
fn get_file_prefix(path: &str) -> String {
    let mut segments = path.rsplit(['/', '\\']);
    let name = segments.next().unwrap_or_default();
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem).trim_end_matches(".module");
    let stem = if stem == "index" { segments.next().unwrap_or(stem) } else { stem };
    let words: Vec<_> = stem.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("_").trim_start_matches(|c: char| !c.is_ascii_alphabetic()).to_owned()
}

/// In lower case only, since class names ignore case in quirks mode.
fn get_short_name(index: usize) -> String {
    const CHARACTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyz0123456789_";
    let (mut name, mut rest) = (String::from(CHARACTERS[index % 26] as char), index / 26);
    while rest > 0 {
        name.push(CHARACTERS[(rest - 1) % CHARACTERS.len()] as char);
        rest = (rest - 1) / CHARACTERS.len();
    }
    name
}

/// Makes the JSON objects that scripts import from style sheets.
pub(crate) struct ClassMaps<'a> {
    modules: &'a [Module],
    /// Computed on first use, since most graphs have no local names.
    imported_by_scripts: OnceCell<FxHashSet<ModuleId>>,
    /// A hot update can add an import of any style sheet.
    is_hot: bool,
}

impl<'a> ClassMaps<'a> {
    pub fn new(modules: &'a [Module], options: &CompileOptions) -> Self {
        Self { modules, imported_by_scripts: OnceCell::new(), is_hot: options.hot }
    }

    /// For a style sheet, an object from each local name to its class names. Reports each invalid `composes`.
    pub fn create_json(&self, id: ModuleId, diagnostics: &mut Vec<Diagnostic>) -> Option<String> {
        let module = &self.modules[id.index()];
        let style = module.as_stylesheet()?;
        let mut reported = FxHashSet::default();
        for composed in style.sheet.locals.values().flatten() {
            if let ComposedName::Imported { import, name } = composed
                && self.find_imported_name(style, *import, name).is_none()
                && reported.insert((import, name))
            {
                let location = module.source.get_location(style.sheet.imports[*import as usize].source);
                diagnostics
                    .push(Diagnostic::error(self.describe_missing_name(style, *import, name)).with_location(location));
            }
        }
        let mut classes = serde_json::Map::new();
        // In a chain of `composes`, each file's class list is as long as the rest of the chain.
        if !style.sheet.locals.is_empty() && self.is_imported_by_script(id) {
            for (index, name) in style.sheet.locals.keys().enumerate() {
                classes.insert(name.clone(), self.list_classes(id, index).into());
            }
        }
        Some(serde_json::Value::Object(classes).to_string())
    }

    fn is_imported_by_script(&self, id: ModuleId) -> bool {
        let find_all = || {
            let resolutions = self.modules.iter().flat_map(|module| &module.resolutions);
            let imported = resolutions.filter_map(|to| if let Resolution::Module(id) = to { Some(*id) } else { None });
            imported.filter(|id| self.modules[id.index()].as_stylesheet().is_some()).collect()
        };
        self.is_hot || self.imported_by_scripts.get_or_init(find_all).contains(&id)
    }

    /// The names that `local` composes precede its own.
    fn list_classes(&self, module: ModuleId, local: usize) -> String {
        let mut classes = IndexSet::<&str, FxBuildHasher>::default();
        let mut visited = FxHashSet::from_iter([(module, local)]);
        let mut stack = vec![(module, local, 0)];
        while let Some((module, local, next_index)) = stack.pop() {
            let Some(style) = self.modules[module.index()].as_stylesheet() else { continue };
            let Some(composed) = style.sheet.locals[local].get(next_index) else {
                classes.insert(&style.local_names[local]);
                continue;
            };
            stack.push((module, local, next_index + 1));
            let next = match composed {
                ComposedName::Local(local) => Some((module, *local as usize)),
                ComposedName::Imported { import, name } => self.find_imported_name(style, *import, name),
                ComposedName::Global(name) => {
                    classes.insert(name);
                    None
                }
            };
            if let Some((module, local)) = next
                && visited.insert((module, local))
            {
                stack.push((module, local, 0));
            }
        }
        Vec::from_iter(classes).join(" ")
    }

    fn find_imported_name(&self, importer: &StyleModule, import: u32, name: &str) -> Option<(ModuleId, usize)> {
        let Resolution::Module(id) = importer.resolved_imports[import as usize].resolution else { return None };
        Some((id, self.modules[id.index()].as_stylesheet()?.sheet.locals.get_index_of(name)?))
    }

    fn describe_missing_name(&self, importer: &StyleModule, import: u32, name: &str) -> String {
        let module = match &importer.resolved_imports[import as usize].resolution {
            Resolution::Module(id) => &self.modules[id.index()],
            Resolution::External { path, .. } => {
                return format!("Cannot use \"composes\" with the external file {path:?}");
            }
        };
        if module.as_stylesheet().is_some_and(|style| style.sheet.global_names.contains(&hash_name(name))) {
            format!("Cannot use global name {name:?} with \"composes\"")
        } else {
            format!("The name {name:?} never appears in {:?}", module.source.display_path)
        }
    }
}
