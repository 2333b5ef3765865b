//! The resolver outside a build, for the Jest preset.

use std::path::PathBuf;
use std::sync::Arc;

use crate::base::paths;
use crate::options::loader::LoaderMap;
use crate::options::{CompileOptions, Platform, ResolutionOptions, ScanOptions};
use crate::resolve::{ResolveKind, Resolved, Resolver, ResolverSettings};

pub(crate) struct ModuleResolver {
    resolver: Resolver,
    /// In order of preference. A package that has only ES modules matches no `require` condition.
    kinds: &'static [ResolveKind],
}

impl ModuleResolver {
    /// `conditions` has either `import` or `require`.
    pub fn new(working_dir: PathBuf, mut conditions: Vec<String>, extensions: Vec<String>) -> Self {
        let is_import = conditions.iter().any(|condition| condition == "import");
        conditions.retain(|condition| condition != "require");
        let resolution = ResolutionOptions {
            conditions: Some(conditions),
            main_fields: Some(vec!["main".to_owned(), "module".to_owned()]),
            resolve_extensions: Some(extensions),
            ..ResolutionOptions::default()
        };
        let compile = Arc::new(CompileOptions { platform: Platform::Neutral, ..CompileOptions::default() });
        let options = ScanOptions { compile, working_dir, resolution, ..ScanOptions::default() };
        let settings = ResolverSettings::new(&options, &LoaderMap::default(), &mut Vec::new());
        let kinds = &[ResolveKind::RequireCall, ResolveKind::ImportStatement][usize::from(is_import)..];
        Self { resolver: Resolver::new(Arc::new(settings), true), kinds }
    }

    pub fn refresh_cache(&mut self) {
        self.resolver.refresh_cache();
    }

    /// The file that `specifier` names in `directory`. An invalid tsconfig is reported by the transformer, not here.
    pub fn resolve_module(&self, specifier: &str, directory: &str) -> Option<String> {
        // Jest does not pass the importer, which selects a project among a tsconfig's `references`.
        let importer = paths::join_name(directory, "index.ts");
        let directory = self.resolver.fs.get_directory(directory)?;
        for &kind in self.kinds {
            if let Ok((Resolved::File { path, .. }, suffix)) =
                self.resolver.resolve(Some(&directory), specifier, kind, &importer)
            {
                return suffix.is_empty().then(|| path.to_string());
            }
        }
        None
    }
}
