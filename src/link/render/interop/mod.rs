//! The code that replaces imports: namespace objects, import statements, and `require()` and `import()` calls.

mod calls;
mod external_imports;
mod import_steps;
mod preserved_modules;

pub(crate) use self::calls::CallReplacement;
pub(crate) use self::import_steps::ImportStep;
use super::RenderContext;
use super::code::{Code, code};
use crate::ir::object::ImportRecordId;
use crate::link::graph::{ExternalTarget, InteropMode, LinkModuleId};
use crate::options::Platform;

impl RenderContext<'_> {
    /// Whether the output declares a namespace object for `module`.
    pub(super) fn has_namespace_object(&self, module: LinkModuleId) -> bool {
        let has_native_namespace = self.graph.compile_options.splitting && self.format.is_es_module();
        self.liveness.is_namespace_live(module)
            || !has_native_namespace && !self.wraps.is_commonjs(module) && self.liveness.is_dynamically_imported(module)
    }

    pub(super) fn build_empty_namespace(&self) -> Code {
        // Without bundling, a namespace is only copied to `module.exports`.
        if self.graph.compile_options.bundle {
            code!(self.builder, "${__createNamespace}()")
        } else {
            code!(self.builder, "{}")
        }
    }

    pub(super) fn build_namespace_getters(&self, module: LinkModuleId) -> Code {
        let exports = self.liveness.list_live_exports(module).into_iter();
        let getters = exports.map(|(name, export)| (name.as_str(), self.bindings.get_export_binding(export)));
        self.builder.build_export_call(self.graph.get_namespace_ref(module), getters)
    }

    /// The namespace of `import defer`, which evaluates `target` when a property is first read.
    pub(super) fn build_deferred_namespace(&self, importer: LinkModuleId, target: LinkModuleId) -> Code {
        self.build_deferred_proxy(self.build_evaluated_namespace(importer, target))
    }

    fn build_deferred_proxy(&self, namespace: Code) -> Code {
        code!(self.builder, "${__deferNamespace}(${load})", load = self.builder.build_lambda("", namespace))
    }

    /// An expression that evaluates the wrapped module `target`, and returns its namespace as `importer` sees it.
    fn build_evaluated_namespace(&self, importer: LinkModuleId, target: LinkModuleId) -> Code {
        let call = self.build_wrapper_call(target);
        if self.wraps.is_commonjs(target) {
            self.convert_exports(call, self.graph.get_interop_mode(importer, Some(target)))
        } else {
            code!(self.builder, "(${call}, ${namespace})", call, namespace = self.graph.get_namespace_ref(target))
        }
    }

    pub(super) fn build_wrapper_call(&self, module: LinkModuleId) -> Code {
        code!(self.builder, "${wrapper}()", wrapper = self.graph.get_wrapper_ref(module))
    }

    /// Whether `import` is an `export *` statement of a module whose namespace object is live. If the target's names
    /// are not known statically, its properties are then copied at run time.
    pub(super) fn reexports_at_run_time(&self, module: LinkModuleId, import: ImportRecordId) -> bool {
        self.liveness.is_namespace_live(module)
            && self.graph.get_object(module).star_exports.binary_search(&import).is_ok()
    }

    fn build_require_function(&self) -> Code {
        if self.graph.compile_options.needs_require_shim() {
            code!(self.builder, "${__require}")
        } else {
            code!(self.builder, "require")
        }
    }

    /// The exports of an external module that is not loaded by an `import` statement.
    fn build_external_exports(&self, external: ExternalTarget) -> Code {
        let builder = self.builder;
        if let Some(parameter) = self.format.find_external_parameter(external) {
            builder.build_fragment(parameter)
        } else if let Some(global) = self.find_external_global(external) {
            builder.build_member_chain(global)
        } else if matches!(external, ExternalTarget::File(_))
            && self.graph.compile_options.needs_require_shim()
            && self.graph.compile_options.platform == Platform::Node
            && self.format.is_es_module()
        {
            code!(builder, "${__requireFrom}(import.meta.url, ${external})", external)
        } else {
            code!(builder, "${require}(${external})", require = self.build_require_function(), external)
        }
    }

    /// The entry for `external` in the `globals` option.
    fn find_external_global(&self, external: ExternalTarget) -> Option<&[String]> {
        let ExternalTarget::Path { path, .. } = external else { return None };
        self.graph.options.globals.get(path).map(Vec::as_slice)
    }

    /// Converts the `exports` of a CommonJS module to a namespace.
    fn convert_exports(&self, exports: Code, mode: InteropMode) -> Code {
        match mode {
            InteropMode::Direct => exports,
            InteropMode::EsModuleMarker => code!(self.builder, "${__toESM}(${exports})", exports),
            InteropMode::Node => code!(self.builder, "${__toESM}(${exports}, 1)", exports),
        }
    }

    /// Like `convert_exports`. In Node, `require` of an external ES module already returns a namespace, which must not
    /// become the default export of another.
    fn convert_external_exports(&self, exports: Code, mode: InteropMode) -> Code {
        let may_run_in_node = self.format.has_commonjs_scope() || self.graph.compile_options.platform == Platform::Node;
        if mode == InteropMode::Node && may_run_in_node {
            code!(self.builder, "${__externalToESM}(${exports})", exports)
        } else {
            self.convert_exports(exports, mode)
        }
    }
}
