//! Exposes the resolver to the Jest preset.

use napi_derive::napi;

use crate::scan;

#[napi]
pub struct ModuleResolver {
    resolver: scan::ModuleResolver,
}

#[napi]
impl ModuleResolver {
    #[napi(constructor, catch_unwind)]
    pub fn new(working_dir: String, conditions: Vec<String>, extensions: Vec<String>) -> Self {
        Self { resolver: scan::ModuleResolver::new(working_dir.into(), conditions, extensions) }
    }

    #[napi(catch_unwind)]
    pub fn resolve_module(&self, specifier: String, directory: String) -> Option<String> {
        self.resolver.resolve_module(&specifier, &directory)
    }

    #[napi(catch_unwind)]
    pub fn refresh_cache(&mut self) {
        self.resolver.refresh_cache();
    }
}
