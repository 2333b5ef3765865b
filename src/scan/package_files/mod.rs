//! Ships the files that dependencies load at run time with a bundle for Node: native addons, data and scripts.
//!
//! The copies keep their layout in their package, so relative paths between them stay valid. That includes the search
//! path by which an addon finds a shared library in a sibling package.

mod externals;
mod generate;
mod search;

use rustc_hash::FxHashMap;

pub(super) use self::externals::ExternalPackages;
pub(super) use self::generate::{LocationModule, generate_module};
use super::Scanner;
use crate::base::package_path::{PackagePath, is_addon_path};
use crate::ir::graph::{Content, Module};
use crate::options::Platform;

/// The directory in `outdir` that has a subdirectory for each package.
const OUTPUT_DIRECTORY: &str = "package-files";

impl Scanner {
    /// Whether the file at `path` is a native addon that is copied because no loader is configured for it.
    pub(super) fn is_copied_addon(&self, path: &str) -> bool {
        is_addon_path(path)
            && self.options.compile.platform == Platform::Node
            && self.options.outdir.is_some()
            && self.loaders.find_loader(path).is_none()
    }
}

/// Sets the `output_path` of each of `assets`, which must be in a deterministic order.
pub(super) fn assign_output_paths<'a>(assets: impl Iterator<Item = &'a mut Module>) {
    let mut roots_by_name = FxHashMap::<String, Vec<String>>::default();
    for Module { source, content, .. } in assets {
        let (Content::Asset(asset), Some(PackagePath { root, name, file })) =
            (content, PackagePath::parse(&source.path))
        else {
            continue;
        };
        let roots = roots_by_name.entry(name.to_string()).or_default();
        let index = roots.iter().position(|known_root| known_root == root).unwrap_or_else(|| {
            roots.push(root.to_owned());
            roots.len() - 1
        });
        // Another installation of the package gets its own tree. No package name starts with an underscore.
        let tree = if index == 0 { String::new() } else { format!("_{}/", index + 1) };
        asset.output_path = Some(format!("{OUTPUT_DIRECTORY}/{tree}{name}/{file}").into());
    }
}
