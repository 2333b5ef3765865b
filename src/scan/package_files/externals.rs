//! Keeps a package out of the bundle if it reads files of its own whose paths are known only at run time.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::base::diagnostics::Diagnostic;
use crate::base::escape::quote;
use crate::base::package_path::PackagePath;
use crate::options::{Platform, ScanOptions};
use crate::resolve::split_package_name;
use crate::scan::compiled::CompiledModule;
use crate::scan::key::Edge;
use crate::scan::table::{ModuleTable, SlotIndex};

#[derive(Default)]
pub(in crate::scan) struct ExternalPackages<'a> {
    /// Keyed by root directory.
    packages: BTreeMap<&'a str, Package<'a>>,
    /// The targets of the imports that become external.
    external_slots: FxHashSet<SlotIndex>,
}

struct Package<'a> {
    name: String,
    /// The first module, in order of paths, that has an `unknown_path`.
    cause: &'a CompiledModule,
    /// Each import of the package from outside it: the importer, which is `None` for a root, and the target.
    imports: Vec<(Option<SlotIndex>, SlotIndex)>,
    /// Every one of `imports` has a specifier that starts with `name`, so Node can resolve it.
    is_external: bool,
}

impl<'a> ExternalPackages<'a> {
    pub fn find<'e>(table: &'a ModuleTable, roots: impl Iterator<Item = &'e Edge>, options: &ScanOptions) -> Self {
        let mut result = Self::default();
        if options.compile.platform != Platform::Node || options.resolution.bundles_all_packages {
            return result;
        }
        for compiled in table.iter_reached_modules().filter_map(|module| module.compiled.as_deref()) {
            result.add_cause(compiled);
        }
        if result.packages.is_empty() {
            return result;
        }
        for edge in roots {
            result.add_import(table, None, edge, "");
        }
        for slot in table.iter_slots().filter(|&slot| table.is_reached(slot)) {
            let Some((module, compiled)) = table.get_module(slot).zip(table.get_compiled(slot)) else { continue };
            for (edge, request) in module.edges.iter().zip(compiled.collect_import_requests()) {
                let is_module_import = !request.kind.is_css();
                result.add_import(table, Some(slot), edge, if is_module_import { request.specifier } else { "" });
            }
        }
        let imports =
            result.packages.values().filter(|package| package.is_external).flat_map(|package| &package.imports);
        result.external_slots = imports.map(|&(_, target)| target).collect();
        result
    }

    fn add_cause(&mut self, cause: &'a CompiledModule) {
        if cause.object.unknown_path.is_some()
            && let Some(PackagePath { root, name, .. }) = PackagePath::parse(&cause.source.path)
        {
            let create_package = || Package { name: name.into_owned(), cause, imports: Vec::new(), is_external: true };
            let package = self.packages.entry(root).or_insert_with(create_package);
            if cause.source.path < package.cause.source.path {
                package.cause = cause;
            }
        }
    }

    fn add_import(&mut self, table: &'a ModuleTable, importer: Option<SlotIndex>, edge: &Edge, specifier: &str) {
        let get_root = |slot| PackagePath::parse(&table.get_key(slot).path).map(|path| path.root);
        if let &Edge::Module(target, _) = edge
            && let Some(root) = get_root(target)
            && let Some(package) = self.packages.get_mut(root)
            && importer.and_then(get_root) != Some(root)
        {
            package.imports.push((importer, target));
            package.is_external &= split_package_name(specifier).0 == package.name;
        }
    }

    pub fn contains(&self, slot: SlotIndex) -> bool {
        !self.external_slots.is_empty() && self.external_slots.contains(&slot)
    }

    /// Returns a warning for each package that a root or a module for which `is_in_graph` holds imports.
    pub fn create_warnings(&self, is_in_graph: impl Fn(SlotIndex) -> bool) -> Vec<Diagnostic> {
        let is_imported =
            |package: &&Package| package.imports.iter().any(|(importer, _)| importer.is_none_or(&is_in_graph));
        self.packages.values().filter(is_imported).map(create_warning).collect()
    }
}

fn create_warning(package: &Package) -> Diagnostic {
    let name = quote(&package.name);
    let (outcome, note) = if package.is_external {
        (
            "so it is not bundled",
            format!(
                "Install {name} where the output runs, and add it to \"external\" to remove this warning. Set \
                 \"packages\" to \"bundle\" to bundle it without those files."
            ),
        )
    } else {
        (
            "which may be missing from the output",
            format!("{name} cannot stay external, because it is an entry point or is imported by another name."),
        )
    };
    let text = format!("The package {name} loads files whose paths are known only at run time, {outcome}");
    let location = package.cause.source.get_location(package.cause.object.unknown_path.unwrap_or_default());
    Diagnostic::warning("unknown-package-files", text).with_location(location).with_note(note, None)
}
