//! The code that runs in place of an import statement when the importer is evaluated.

use crate::ir::object::{ImportPhase, ImportRecordId};
use crate::link::analyze::wrap::WrapKind;
use crate::link::chunk::split::ChunkKind;
use crate::link::graph::{ExternalTarget, ImportTarget, LinkModuleId, SymbolRef};
use crate::link::render::RenderContext;
use crate::link::render::code::{Code, CodeBuilder, CodeFragment, code, write_code};

pub(crate) enum ImportStep {
    /// Calls the wrapper of a lazy module.
    Initialize(SymbolRef),
    /// Stores the exports of a CommonJS or external module in a variable.
    Assign(SymbolRef, Code),
    Evaluate(Code),
}

/// The step as an expression.
impl CodeFragment for ImportStep {
    fn write_to(&self, code: &mut Code, builder: &CodeBuilder) {
        match self {
            Self::Initialize(wrapper) => write_code!(builder, code, "${wrapper}()", wrapper),
            Self::Assign(variable, value) => write_code!(builder, code, "${variable} = ${value}", variable, value),
            Self::Evaluate(expression) => code.append(expression),
        }
    }
}

impl RenderContext<'_> {
    /// The steps of one import statement: at most an `Initialize`, followed by at most one other.
    pub(in crate::link::render) fn build_import_steps(
        &self,
        module: LinkModuleId,
        import: ImportRecordId,
        target: ImportTarget,
    ) -> impl Iterator<Item = ImportStep> + use<> {
        let mut initializer = None;
        let step = match target {
            ImportTarget::External(external) => self.build_external_step(module, import, external),
            ImportTarget::Module(target) if !self.liveness.is_included(target) => None,
            ImportTarget::Module(target) if self.wraps.is_commonjs(target) => {
                Some(self.build_commonjs_step(module, import, target))
            }
            ImportTarget::Module(target) => {
                if self.wraps.get_kind(target) == WrapKind::Lazy {
                    initializer = Some(ImportStep::Initialize(self.graph.get_wrapper_ref(target)));
                }
                if self.bindings.exports.has_dynamic_exports(target) && self.reexports_at_run_time(module, import) {
                    Some(self.build_reexport_step(module, self.graph.get_namespace_ref(target)))
                } else {
                    None
                }
            }
        };
        initializer.into_iter().chain(step)
    }

    fn build_commonjs_step(&self, module: LinkModuleId, import: ImportRecordId, target: LinkModuleId) -> ImportStep {
        let exports = self.build_wrapper_call(target);
        let exports_ref = self.bindings.get_exports_ref(self.wraps, module, import);
        if self.reexports_at_run_time(module, import) {
            self.build_reexport_step(module, exports)
        } else if self.liveness.is_symbol_live(exports_ref) {
            ImportStep::Assign(
                exports_ref,
                self.convert_exports(exports, self.bindings.get_interop_mode(module, import)),
            )
        } else {
            ImportStep::Evaluate(exports)
        }
    }

    fn build_external_step(
        &self,
        module: LinkModuleId,
        import: ImportRecordId,
        external: ExternalTarget,
    ) -> Option<ImportStep> {
        let exports_ref = self.graph.get_import_ref(module, import);
        let keeps_statement = self.graph.keeps_imports(module);
        let is_deferred = !keeps_statement && self.graph.get_import_phase(module, import) == Some(ImportPhase::Defer);
        let exports = if keeps_statement {
            self.builder.build_fragment(exports_ref)
        } else {
            self.build_external_exports(external)
        };
        if !is_deferred && self.reexports_at_run_time(module, import) {
            Some(self.build_reexport_step(module, exports))
        } else if self.liveness.is_symbol_live(exports_ref) {
            let namespace = self.convert_external_exports(exports, self.bindings.get_interop_mode(module, import));
            let value = if is_deferred { self.build_deferred_proxy(namespace) } else { namespace };
            Some(ImportStep::Assign(exports_ref, value))
        } else if !keeps_statement && !is_deferred && self.liveness.keeps_external(external) {
            Some(ImportStep::Evaluate(exports))
        } else {
            None
        }
    }

    /// Copies the properties of `source` to the namespace of `module`, for `export *`.
    fn build_reexport_step(&self, module: LinkModuleId, source: impl CodeFragment) -> ImportStep {
        let namespace = self.graph.get_namespace_ref(module);
        let is_chunk_entry = self
            .chunks
            .find_chunk(module)
            .is_some_and(|chunk| matches!(self.chunks[chunk].kind, ChunkKind::Entry(entry, _) if entry == module));
        // By now, `module.exports` is a copy of the entry point's namespace, and needs the same properties.
        ImportStep::Evaluate(if is_chunk_entry && self.format.has_commonjs_scope() {
            code!(self.builder, "${__reExport}(${namespace}, ${source}, module.exports)", namespace, source)
        } else {
            code!(self.builder, "${__reExport}(${namespace}, ${source})", namespace, source)
        })
    }
}
