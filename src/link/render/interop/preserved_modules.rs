//! The code through which the outputs of `preserveModules` exchange values that plain imports cannot express.

use super::CallReplacement;
use crate::base::escape::sanitize_identifier;
use crate::ir::object::{ImportKind, ImportRecordId};
use crate::link::graph::{ExternalTarget, LinkModuleId};
use crate::link::preserve_modules::OutputLink;
use crate::link::rename::usage::ChunkSymbols;
use crate::link::render::RenderContext;
use crate::link::render::code::{Code, ExportSpecifier, Member, code, write_code};
use crate::link::render::entry::{EntryCode, EntryModule};
use crate::options::target::Feature;

impl RenderContext<'_> {
    /// A `require()` or `import()` of `output`, which is the file of a preserved module.
    pub(super) fn build_output_call(
        &self,
        kind: ImportKind,
        output: ExternalTarget,
        link: OutputLink,
    ) -> CallReplacement {
        let builder = self.builder;
        let member = link.member.map(|name| builder.build_fragment(Member(name))).unwrap_or_default();
        if self.format.is_es_module() {
            let mut call = code!(builder, "import(${output})", output);
            if !member.is_empty() {
                let callback = builder.build_lambda("chunk$", code!(builder, "chunk$${member}", member));
                write_code!(builder, &mut call, ".then(${callback})", callback);
            }
            return CallReplacement::Whole(call);
        }
        let exports = self.build_external_exports(output);
        if kind != ImportKind::Dynamic {
            return CallReplacement::Whole(code!(builder, "${exports}${member}", exports, member));
        }
        let namespace = self.convert_exports(exports, link.interop_mode);
        CallReplacement::Whole(if link.is_deferred {
            code!(builder, "Promise.resolve(${namespace})", namespace = self.build_deferred_proxy(namespace))
        } else {
            self.build_promise(code!(builder, "${namespace}${member}", namespace, member))
        })
    }

    /// The imports of an ES module are bound before any module runs, but those of CommonJS output only one by one.
    /// Until then, each that an import cycle can reach holds a proxy that requires its target.
    pub(in crate::link::render) fn write_early_imports(&self, module: LinkModuleId, code: &mut Code) {
        // `Proxy` is from the same edition, and cannot be lowered.
        if self.graph.preserved_modules.is_none() || !self.builder.supports(Feature::Class) {
            return;
        }
        for (import, target) in self.graph.iter_import_statements(module) {
            let variable = self.graph.get_import_ref(module, import);
            if self.graph.find_output_link(module, import).is_some_and(|link| link.may_be_read_early)
                && self.liveness.is_symbol_live(variable)
                && let Some(output) = target.as_external()
            {
                let mode = self.bindings.get_interop_mode(module, import);
                let proxy = self.build_deferred_proxy(self.convert_exports(self.build_external_exports(output), mode));
                write_code!(self.builder, code, "var ${variable} = ${proxy};\n", variable, proxy);
            }
        }
    }

    /// Whether `import` is an `export *` of a preserved CommonJS module, whose ES module output has other names.
    pub(in crate::link::render) fn is_commonjs_output(&self, module: LinkModuleId, import: ImportRecordId) -> bool {
        self.graph.find_output_link(module, import).is_some_and(|link| link.member == Some("default"))
    }

    /// Exports the values that other ES module outputs read from `module.exports` or from the namespace of `entry`.
    pub(in crate::link::render) fn write_runtime_exports(
        &self,
        entry: EntryModule,
        code: &mut EntryCode,
        symbols: &mut ChunkSymbols,
    ) {
        let Some(exports) = self.graph.find_runtime_exports(entry.module) else { return };
        let builder = self.builder;
        let mut specifiers = Vec::new();
        for (name, export) in exports {
            let mut value = if entry.is_commonjs {
                self.convert_exports(self.build_wrapper_call(entry.module), export.interop_mode)
            } else {
                builder.build_fragment(self.graph.get_namespace_ref(entry.module))
            };
            if let Some(property) = &export.property {
                write_code!(builder, &mut value, "${member}", member = Member(property));
            }
            let variable = symbols.add_synthetic_symbol(format!("export_{}", sanitize_identifier(name)));
            write_code!(builder, &mut code.epilogue, "var ${variable} = ${value};\n", variable, value);
            specifiers.push(ExportSpecifier(name, variable));
            code.export_names.push(name.to_string());
        }
        let clause = builder.build_multiline_list(specifiers);
        write_code!(builder, &mut code.epilogue, "export {${clause}};\n", clause);
    }
}
