//! Lays out what precedes the evaluation of a chunk's modules: imports, namespace objects and wrappers.

use super::ChunkBody;
use crate::ir::object::{ImportKind, ImportRecordId};
use crate::link::analyze::wrap::WrapKind;
use crate::link::chunk::split::ChunkId;
use crate::link::graph::{ImportTarget, LinkModuleId, SymbolSlot};
use crate::link::rename::shadowed_globals::may_capture_free_name;
use crate::link::render::RenderContext;
use crate::link::render::code::{Code, code};
use crate::link::render::interop::CallReplacement;

impl RenderContext<'_> {
    /// Fills every field of the body except `eager_modules` and `sloppy_entry`.
    pub(super) fn lay_out_declarations(&self, chunk: ChunkId) -> ChunkBody {
        let mut body = ChunkBody::default();
        for &module in &self.chunks[chunk].modules {
            let object = self.graph.get_object(module);
            body.has_strict_code |= object.is_strict() && !self.wraps.is_commonjs(module);
            body.has_sloppy_code |= object.is_sloppy() && self.liveness.iter_live_parts(module).next().is_some();
            self.lay_out_imports(module, &mut body);
            for intrinsic in self.liveness.iter_intrinsics(module) {
                if let Some(code) = self.build_intrinsic(module, intrinsic) {
                    body.intrinsics.insert((module, intrinsic), code);
                }
            }
            if self.has_namespace_object(module) {
                let (namespace, value) = (self.graph.get_namespace_ref(module), self.build_empty_namespace());
                let declarator = code!(self.builder, "${namespace} = ${value}", namespace, value);
                self.add_declaration(&mut body.namespaces, module, &declarator);
                self.add_statement(&mut body.namespaces, module, self.build_namespace_getters(module));
            }
            match self.wraps.get_kind(module) {
                WrapKind::CommonJs => self.add_commonjs_wrapper(&mut body.commonjs_wrappers, module),
                WrapKind::Lazy => self.add_lazy_wrapper(&mut body.lazy_wrappers, module),
                WrapKind::Hoisted => self.add_all_parts(&mut body.lazy_wrappers, module),
                WrapKind::None => {}
            }
        }
        body
    }

    fn lay_out_imports(&self, module: LinkModuleId, body: &mut ChunkBody) {
        if self.wraps.is_wrapped(module) {
            body.imports.push_code(Some(module), self.build_external_imports(module));
        }
        body.imports.push_code(Some(module), self.build_implicit_imports(module));
        for (import, kind, _) in self.graph.iter_imports(module) {
            if kind != ImportKind::Statement && self.liveness.get_use_count(module, SymbolSlot::Import(import)) > 0 {
                self.lay_out_call(module, import, body);
            }
        }
    }

    /// Lays out a live call, or an `import defer` statement.
    fn lay_out_call(&self, module: LinkModuleId, import: ImportRecordId, body: &mut ChunkBody) {
        let (graph, builder) = (self.graph, self.builder);
        let variable = graph.get_import_ref(module, import);
        let declare_variable = |body: &mut ChunkBody, value: Code| {
            let section =
                if self.is_outside_strict_scope(module) { &mut body.commonjs_wrappers } else { &mut body.namespaces };
            self.add_declaration(section, module, &code!(builder, "${variable} = ${value}", variable, value));
        };
        if graph.get_object(module).imports[import.index()].kind == ImportKind::Statement
            && let ImportTarget::Module(target) = graph.get_target(module, import)
        {
            return declare_variable(body, self.build_deferred_namespace(module, target));
        }
        let mut call = self.build_call(module, import);
        body.uses_chunk_loader |= call.iter_code().any(Code::uses_chunk_loader);
        // A function at the top level of the file is outside the scopes that could capture a name.
        if let CallReplacement::Whole(code) = &call
            && may_capture_free_name(graph, module, &code.text, self.format.get_external_parameters())
        {
            declare_variable(body, builder.build_lambda("", code));
            call = CallReplacement::Whole(code!(builder, "${variable}()", variable));
        }
        body.calls.insert((module, import), call);
    }
}
