//! The code that starts a chunk's entry module. Each output format adds the code that exposes its exports.

use super::RenderContext;
use super::code::{Code, code, write_code};
use crate::base::diagnostics::Diagnostic;
use crate::ir::object::ImportRecordId;
use crate::link::analyze::wrap::WrapKind;
use crate::link::chunk::split::{ChunkId, ChunkKind};
use crate::link::graph::{ExternalTarget, LinkModuleId};
use crate::link::rename::usage::ChunkSymbols;

#[derive(Clone, Copy)]
pub(crate) struct EntryModule {
    pub module: LinkModuleId,
    /// The chunk is loaded by `import()`.
    pub is_dynamic: bool,
    pub is_commonjs: bool,
    /// The module is lazy, and its wrapper returns a promise.
    pub has_async_wrapper: bool,
}

#[derive(Default)]
pub(crate) struct EntryCode {
    /// Runs before any module of the chunk.
    pub prologue: Code,
    /// Runs after all modules of the chunk.
    pub epilogue: Code,
    pub ends_with_return: bool,
    /// Goes at the end of the file, outside any function.
    pub annotation: Code,
    /// For the metafile.
    pub export_names: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
}

impl RenderContext<'_> {
    pub(super) fn build_entry_code(&self, chunk: ChunkId, symbols: &mut ChunkSymbols) -> EntryCode {
        let mut code = EntryCode::default();
        let Some(module) = self.chunks[chunk].entry_module() else { return code };
        let is_lazy = self.wraps.get_kind(module) == WrapKind::Lazy;
        let entry = EntryModule {
            module,
            is_dynamic: matches!(self.chunks[chunk].kind, ChunkKind::Dynamic(_)),
            is_commonjs: self.wraps.is_commonjs(module),
            has_async_wrapper: is_lazy && self.wraps.is_async(module),
        };
        if !entry.is_dynamic {
            code.prologue = self.build_main_registration(module);
        }
        let wrapper = self.graph.get_wrapper_ref(module);
        if entry.has_async_wrapper && self.format.is_es_module() {
            write_code!(self.builder, &mut code.epilogue, "await ${wrapper}();\n", wrapper);
        } else if is_lazy && !(entry.has_async_wrapper && entry.is_dynamic) {
            // In the remaining case, the result of `build_exports_value` calls the wrapper.
            write_code!(self.builder, &mut code.epilogue, "${wrapper}();\n", wrapper);
        }
        self.format.write_entry_exports(self, entry, &mut code, symbols);
        self.write_early_imports(module, &mut code.prologue);
        self.write_runtime_exports(entry, &mut code, symbols);
        code
    }

    /// The expression for the exports of a chunk that is not an ES module, or `None` if it has no exports.
    pub(super) fn build_exports_value(&self, entry: EntryModule) -> Option<Code> {
        let builder = self.builder;
        let wrapper = self.graph.get_wrapper_ref(entry.module);
        let namespace = self.graph.get_namespace_ref(entry.module);
        let has_exports = self.graph.get_object(entry.module).has_exports() && self.liveness.is_symbol_live(namespace);
        Some(match (entry.is_commonjs, entry.is_dynamic) {
            (true, true) => code!(builder, "{ default: ${wrapper}() }", wrapper),
            (true, false) => code!(builder, "${wrapper}()", wrapper),
            (false, true) if entry.has_async_wrapper => {
                code!(
                    builder,
                    "${wrapper}().then(${callback})",
                    wrapper,
                    callback = builder.build_lambda("", namespace)
                )
            }
            (false, true) => builder.build_fragment(namespace),
            (false, false) if has_exports => code!(builder, "${__toCommonJS}(${namespace})", namespace),
            (false, false) => return None,
        })
    }

    /// Returns the exports `value` from the function that wraps the chunk.
    pub(super) fn write_exports_return(&self, code: &mut EntryCode, value: &Code) {
        let space = if value.text.starts_with('{') { self.builder.get_optional_space() } else { " " };
        write_code!(self.builder, &mut code.epilogue, "return${space}${value};\n", space, value);
        code.ends_with_return = true;
    }

    /// The `export *` statements with an external target through which `entry` exports names.
    pub(super) fn iter_external_stars(
        &self,
        entry: LinkModuleId,
    ) -> impl Iterator<Item = (LinkModuleId, ImportRecordId, ExternalTarget<'_>)> {
        self.bindings.exports.iter_star_sources(entry).flat_map(move |module| {
            let imports = self.graph.get_object(module).star_exports.iter();
            let imports = imports.filter(move |&&import| !self.is_commonjs_output(module, import));
            imports
                .filter_map(move |&import| Some((module, import, self.graph.get_target(module, import).as_external()?)))
        })
    }
}
