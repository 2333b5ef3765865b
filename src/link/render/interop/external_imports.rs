//! The top-level statements that import external modules.

use indexmap::IndexMap;

use crate::ir::object::{ImportPhase, ImportRecordId, SymbolKind};
use crate::link::graph::{ExternalTarget, ImportTarget, LinkModuleId, SymbolRef};
use crate::link::render::RenderContext;
use crate::link::render::code::{Code, ImportSpecifier, Member, code, write_code};

/// The imported name, or `None` for the namespace, and the local symbol.
type ImportedName<'a> = (Option<&'a str>, SymbolRef);

/// The module that provides helpers with `externalHelpers`.
const HELPERS_MODULE: ExternalTarget = ExternalTarget::Path { path: "rbundle/helpers", has_side_effects: false };

impl RenderContext<'_> {
    /// The `import` statements of `module` that stay in the output.
    pub(in crate::link::render) fn build_external_imports(&self, module: LinkModuleId) -> Code {
        let mut code = Code::default();
        if self.graph.keeps_imports(module) {
            for (import, target) in self.graph.iter_import_statements(module) {
                if let ImportTarget::External(external) = target {
                    self.write_external_import(&mut code, module, import, external);
                }
            }
        }
        code
    }

    /// Requires `keeps_imports(module)`.
    pub(in crate::link::render) fn write_external_import(
        &self,
        code: &mut Code,
        module: LinkModuleId,
        import: ImportRecordId,
        external: ExternalTarget,
    ) {
        let graph = self.graph;
        let object = graph.get_object(module);
        let mut names = Vec::new();
        for &symbol in self.bindings.get_external_symbols(module, import) {
            let symbol_ref = graph.get_symbol_ref(module, symbol);
            if let SymbolKind::Import { export, .. } = &object.get_symbol(symbol).kind
                && self.liveness.is_symbol_live(symbol_ref)
            {
                names.push((export.as_deref(), symbol_ref));
            }
        }
        if self.reexports_at_run_time(module, import) {
            let member = graph.find_output_link(module, import).and_then(|link| link.member);
            names.push((member, graph.get_import_ref(module, import)));
        }
        let is_entry_star = !graph.compile_options.splitting
            && object.star_exports.binary_search(&import).is_ok()
            && graph.is_entry(module);
        let source = self.build_import_source(module, import, external);
        let phase = graph.get_import_phase(module, import);
        if !names.is_empty() || self.liveness.keeps_external(external) && !is_entry_star && phase.is_none() {
            self.write_import_statement(code, &names, phase, &source);
        }
        if is_entry_star {
            self.write_export_star(code, &source);
        }
    }

    /// The imports of helpers and injected symbols that are not bundled. No import record stands for those.
    pub(in crate::link::render) fn build_implicit_imports(&self, module: LinkModuleId) -> Code {
        let (graph, builder) = (self.graph, self.builder);
        let mut code = Code::default();
        let iter_injected_externals = || graph.iter_injected().filter_map(ImportTarget::as_external);
        if !graph.compile_options.external_helpers && iter_injected_externals().next().is_none() {
            return code;
        }
        let mut names_by_source: IndexMap<ExternalTarget, Vec<ImportedName>> = IndexMap::new();
        if graph.is_entry(module) {
            names_by_source.extend(iter_injected_externals().map(|external| (external, Vec::new())));
        }
        for (id, symbol) in graph.iter_symbols(module) {
            let (source, name) = match &symbol.kind {
                SymbolKind::Helper => (HELPERS_MODULE, &symbol.name),
                SymbolKind::Injected { file, export }
                    if let Some(ImportTarget::External(external)) = graph.iter_injected().nth(*file as usize) =>
                {
                    (external, export)
                }
                _ => continue,
            };
            let symbol_ref = graph.get_symbol_ref(module, id);
            if self.liveness.is_symbol_live(symbol_ref) {
                names_by_source.entry(source).or_default().push((Some(name), symbol_ref));
            }
        }
        for (source, names) in names_by_source {
            if graph.keeps_imports(module) {
                self.write_import_statement(&mut code, &names, None, &builder.build_fragment(source));
            } else if names.is_empty() {
                write_code!(builder, &mut code, "require(${source});\n", source);
            } else {
                for (name, local) in names {
                    let member = Member(name.unwrap_or_default());
                    write_code!(
                        builder,
                        &mut code,
                        "var ${local} = require(${source})${member};\n",
                        local,
                        source,
                        member
                    );
                }
            }
        }
        code
    }

    /// The specifier of `external`, followed by the attributes of `import`.
    pub(in crate::link::render) fn build_import_source(
        &self,
        module: LinkModuleId,
        import: ImportRecordId,
        external: ExternalTarget,
    ) -> Code {
        let mut source = self.builder.build_fragment(external);
        if let Some(attributes) = &self.graph.get_object(module).imports[import.index()].attributes {
            attributes.write(&mut source.text, self.graph.compile_options);
        }
        source
    }

    pub(in crate::link::render) fn write_export_star(&self, code: &mut Code, source: &Code) {
        let space = self.builder.get_optional_space();
        write_code!(self.builder, code, "export * from${space}${source};\n", space, source);
    }

    /// Writes one statement, and another for each namespace or list of names that the grammar does not allow in it.
    pub(in crate::link::render) fn write_import_statement(
        &self,
        code: &mut Code,
        names: &[ImportedName],
        phase: Option<ImportPhase>,
        source: &Code,
    ) {
        let builder = self.builder;
        let space = builder.get_optional_space();
        let (mut default_ref, mut specifiers) = (None, Vec::new());
        // Each clause ends with the whitespace that has to precede `from`.
        let mut clauses = Vec::new();
        for &(name, local) in names {
            match name {
                Some("default") if default_ref.is_none() => default_ref = Some(local),
                Some(name) => specifiers.push(ImportSpecifier(name, local)),
                None => clauses.push(code!(builder, "* as ${local}${separator}", local, separator = " ")),
            }
        }
        if !specifiers.is_empty() {
            clauses.push(code!(builder, "{ ${specifiers} } ", specifiers = builder.build_list(specifiers)));
        }
        write_code!(builder, code, "import");
        if let Some(phase) = phase
            && !names.is_empty()
        {
            code.text.extend([" ", phase.as_str()]);
        }
        match (default_ref, clauses.pop()) {
            (None, None) => {}
            (Some(local), None) => write_code!(builder, code, "${separator}${local} from", separator = " ", local),
            (Some(local), Some(clause)) => {
                write_code!(builder, code, "${separator}${local}, ${clause}from", separator = " ", local, clause);
            }
            (None, Some(clause)) => write_code!(builder, code, " ${clause}from", clause),
        }
        write_code!(builder, code, " ${source};\n", source);
        for clause in clauses {
            write_code!(builder, code, "import${space}${clause}from${space}${source};\n", space, clause, source);
        }
    }
}
