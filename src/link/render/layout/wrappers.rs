//! Lays out the functions that wrap CommonJS modules and lazy ES modules.

use rustc_hash::FxHashSet;

use super::ItemList;
use crate::ir::object::{PartKind, SymbolFlags, SymbolId};
use crate::link::graph::LinkModuleId;
use crate::link::render::RenderContext;
use crate::link::render::code::{Code, code};
use crate::link::render::interop::ImportStep;
use crate::options::Platform;

impl RenderContext<'_> {
    pub(super) fn add_commonjs_wrapper(&self, items: &mut ItemList, module: LinkModuleId) {
        let (graph, builder) = (self.graph, self.builder);
        let object = graph.get_object(module);
        let head = builder.build_function_head(&object.wrapper_parameters, false);
        self.begin_wrapper(items, module, &code!(builder, "${__commonJS}(${head}", head));
        if object.has_use_strict && !graph.compile_options.format.keeps_module_syntax() {
            items.push_code(Some(module), code!(builder, "\"use strict\";\n"));
        }
        if object.has_direct_eval && self.format.is_es_module() && graph.compile_options.platform == Platform::Node {
            self.add_commonjs_variables(items, module);
        }
        for step in self.list_import_steps(module) {
            let keyword = if matches!(step, ImportStep::Assign(..)) { "var " } else { "" };
            items.push_code(Some(module), code!(builder, "${keyword}${step};\n", keyword, step));
        }
        self.add_all_parts(items, module);
        self.end_wrapper(items, module, code!(builder, "});\n"));
    }

    /// Declares the CommonJS variables that an ES module lacks and a direct `eval` in `module` may refer to.
    fn add_commonjs_variables(&self, items: &mut ItemList, module: LinkModuleId) {
        let builder = self.builder;
        for (name, value) in [
            ("require", code!(builder, "${__require}")),
            ("__filename", code!(builder, "${__bundleFilename}")),
            ("__dirname", code!(builder, "${__bundleDirname}")),
        ] {
            if !self.graph.get_object(module).fixed_names.iter().any(|fixed_name| fixed_name == name) {
                items.push_code(Some(module), code!(builder, "var ${name} = ${value};\n", name, value));
            }
        }
    }

    pub(super) fn add_lazy_wrapper(&self, items: &mut ItemList, module: LinkModuleId) {
        let builder = self.builder;
        let is_hoisted = |kind| matches!(kind, PartKind::Function | PartKind::Comment);
        self.add_parts(items, module, false, is_hoisted);
        let steps = self.list_import_steps(module);
        let hoisted_variables = self.build_hoisted_variables(module, &steps);
        if !hoisted_variables.is_empty() {
            self.add_declaration(items, module, &hoisted_variables);
        }
        let has_await = self.graph.get_object(module).top_level_await.is_some();
        let head = builder.build_function_head("", has_await);
        if self.wraps.is_async(module) {
            // `__esmAsync` schedules the imports, so it receives each one as a function.
            let imports = builder.build_list(steps.into_iter().map(|step| match step {
                ImportStep::Initialize(wrapper) => builder.build_fragment(wrapper),
                step => builder.build_lambda("", step),
            }));
            let get_imports = builder.build_lambda("", code!(builder, "[${imports}]", imports));
            self.begin_wrapper(
                items,
                module,
                &code!(builder, "${__esmAsync}(${get_imports}, ${head}", get_imports, head),
            );
        } else {
            self.begin_wrapper(items, module, &code!(builder, "${__esm}(${head}", head));
            for step in steps {
                self.add_statement(items, module, code!(builder, "${step};\n", step));
            }
        }
        self.add_parts(items, module, true, |kind| !is_hoisted(kind));
        self.end_wrapper(items, module, if has_await { code!(builder, "}, 1);\n") } else { code!(builder, "});\n") });
    }

    /// The list of variables that are assigned inside the lazy wrapper of `module`, and declared outside it.
    fn build_hoisted_variables(&self, module: LinkModuleId, steps: &[ImportStep]) -> Code {
        let object = self.graph.get_object(module);
        let import_refs = steps.iter().filter_map(|step| match step {
            ImportStep::Assign(exports_ref, _) => Some(*exports_ref),
            _ => None,
        });
        let mut symbols: Vec<SymbolId> = object.declarations.iter().map(|&(symbol, _)| symbol).collect();
        symbols.dedup();
        let symbol_refs = symbols
            .into_iter()
            .filter(|&symbol| !object.get_symbol(symbol).flags.contains(SymbolFlags::FUNCTION))
            .map(|symbol| self.graph.get_symbol_ref(module, symbol))
            .filter(|&symbol_ref| self.liveness.is_symbol_live(symbol_ref));
        self.builder.build_list(import_refs.chain(symbol_refs))
    }

    /// The steps of all import statements of `module`, in which each lazy module is initialized once.
    fn list_import_steps(&self, module: LinkModuleId) -> Vec<ImportStep> {
        let mut called_wrappers = FxHashSet::default();
        self.graph
            .iter_import_statements(module)
            .flat_map(|(import, target)| self.build_import_steps(module, import, target))
            .filter(|step| match step {
                ImportStep::Initialize(wrapper) => called_wrappers.insert(*wrapper),
                _ => true,
            })
            .collect()
    }

    /// `opening` is the start of the wrapper's initializer, up to and including the `{` of the module's function.
    fn begin_wrapper(&self, items: &mut ItemList, module: LinkModuleId, opening: &Code) {
        let wrapper = self.graph.get_wrapper_ref(module);
        self.begin_declaration(items, module, &code!(self.builder, "${wrapper} = ${opening}", wrapper, opening));
        items.open_block();
    }

    fn end_wrapper(&self, items: &mut ItemList, module: LinkModuleId, closing: Code) {
        items.close_block(Some(module), closing);
        self.end_declaration(items, "var");
    }
}
