//! Lists the files of the public directory.

use crate::base::paths;
use crate::resolve::{ResolveKind, Resolver};
use crate::scan::Scanner;
use crate::scan::key::{Edge, ImportMetadata, ModuleKey, Origin};

/// Returns an edge to each file in the public directory, except those in the output directory.
pub(in crate::scan) fn list_public_files(scanner: &Scanner, resolver: &Resolver) -> Vec<Edge<ModuleKey>> {
    let (fs, mut edges) = (&resolver.fs, Vec::new());
    // The development server reads the public directory itself.
    if scanner.options.compile.hot {
        return edges;
    }
    let root = scanner.options.app.public_dir.as_ref().and_then(|path| fs.get_directory(&paths::to_string(path)));
    let get_real_path = |path: &str| dunce::canonicalize(path).ok();
    // Each directory has the real paths that it must not lead to, which ends a cycle of symbolic links.
    let excluded_paths = Vec::from_iter(root.as_ref().and_then(|_| get_real_path(&resolver.settings.outdir)));
    let mut worklist = Vec::from_iter(root.map(|directory| (directory, String::new(), excluded_paths)));
    while let Some((directory, prefix, mut excluded_paths)) = worklist.pop() {
        let Some(real_path) = get_real_path(&directory.path).filter(|path| !excluded_paths.contains(path)) else {
            continue;
        };
        excluded_paths.push(real_path);
        for name in fs.list_names(&directory) {
            if let Some(path) = fs.find_file(&directory, &name) {
                let key = ModuleKey::new(Origin::PublicFile(format!("{prefix}{name}").into()), path.into());
                edges.push(Edge::Module(key, ImportMetadata::new(ResolveKind::UrlToken)));
            } else if let Some(subdirectory) = fs.get_subdirectory(&directory, &name) {
                worklist.push((subdirectory, format!("{prefix}{name}/"), excluded_paths.clone()));
            }
        }
    }
    edges
}
