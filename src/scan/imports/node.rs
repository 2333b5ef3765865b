//! Handles the imports that do not resolve in a bundle for Node, but that are valid when the sources run unbundled.

use super::{ImportRequest, Importer, resolve_without_plugins};
use crate::base::package_path::is_addon_path;
use crate::options::Platform;
use crate::resolve::{ResolveKind, Resolver};
use crate::scan::Scanner;
use crate::scan::key::{Edge, ModuleKey};

/// Returns `None` if the failure to resolve `request` stands.
pub(super) fn recover_failed_request(
    scanner: &Scanner,
    resolver: &Resolver,
    importer: &Importer,
    request: &ImportRequest,
) -> Option<Edge<ModuleKey>> {
    let options = &scanner.options.compile;
    if options.platform != Platform::Node {
        return None;
    }
    // `require` also tries the extension of an addon.
    if request.kind == ResolveKind::RequireCall && !is_addon_path(request.specifier) {
        let specifier = &format!("{}.node", request.specifier);
        if let Ok(Edge::Module(key, metadata)) =
            resolve_without_plugins(resolver, importer, &ImportRequest { specifier, ..*request })
            && scanner.is_copied_addon(&key.path)
        {
            return Some(Edge::Module(key, metadata));
        }
    }
    let is_evaluated_in_place = match request.kind {
        ResolveKind::RequireCall | ResolveKind::DynamicImport => true,
        // An external import statement is hoisted, so it would throw even if its module never ran.
        ResolveKind::ImportStatement => !options.format.keeps_module_syntax(),
        _ => false,
    };
    let is_optional = is_evaluated_in_place && resolver.is_optional_dependency(importer.directory?, request.specifier);
    is_optional.then(|| request.to_external_edge())
}
