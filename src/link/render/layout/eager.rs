//! Lays out the unwrapped modules of a chunk in evaluation order.

use rustc_hash::FxHashSet;

use super::ItemList;
use crate::ir::object::{ImportRecordId, ModuleKind, PartKind};
use crate::link::chunk::split::ChunkId;
use crate::link::graph::{ImportTarget, LinkModuleId, SymbolRef};
use crate::link::rename::shadowed_globals::shadows_used_global;
use crate::link::render::RenderContext;
use crate::link::render::code::{Code, code};
use crate::link::render::interop::ImportStep;
use crate::link::walk::{self, WalkEvent};

struct EagerLayout<'a> {
    context: &'a RenderContext<'a>,
    chunk: ChunkId,
    /// The wrappers that earlier statements have called, and the export variables that they have assigned.
    initialized_refs: FxHashSet<SymbolRef>,
    /// With `keepNames`, the modules whose parts have been added.
    finished_modules: FxHashSet<LinkModuleId>,
    has_hoisted_functions: bool,
}

impl RenderContext<'_> {
    /// Returns the sections `eager_modules` and `sloppy_entry`.
    pub(super) fn lay_out_eager_modules(&self, chunk: ChunkId) -> (ItemList, ItemList) {
        let mut layout = EagerLayout {
            context: self,
            chunk,
            initialized_refs: FxHashSet::default(),
            finished_modules: FxHashSet::default(),
            has_hoisted_functions: false,
        };
        match self.chunks[chunk].entry_module() {
            Some(entry) => layout.lay_out_entry_chunk(entry),
            None => (layout.lay_out_shared_chunk(), ItemList::default()),
        }
    }
}

fn is_eager_in_chunk(context: &RenderContext, chunk: ChunkId, module: LinkModuleId) -> bool {
    context.chunks.find_chunk(module) == Some(chunk) && !context.wraps.is_wrapped(module)
}

impl EagerLayout<'_> {
    fn lay_out_shared_chunk(&mut self) -> ItemList {
        let context = self.context;
        let mut items = ItemList::default();
        for &module in context.chunks[self.chunk].modules.iter().filter(|&&module| !context.wraps.is_wrapped(module)) {
            for (import, target) in context.graph.iter_import_statements(module) {
                self.add_import(&mut items, module, import, target);
            }
            self.add_module_parts(&mut items, module);
        }
        items
    }

    fn lay_out_entry_chunk(&mut self, entry: LinkModuleId) -> (ItemList, ItemList) {
        let (context, chunk) = (self.context, self.chunk);
        let graph = context.graph;
        let (mut eager_modules, mut sloppy_entry) = (ItemList::default(), ItemList::default());
        let is_entry_sloppy = graph.get_object(entry).is_sloppy();
        // The path to an eager module of this chunk never leads through another chunk or a wrapped module.
        let iter_edges = |module: LinkModuleId| {
            graph.iter_import_statements(module).map(move |(import, target)| {
                ((import, target), target.as_module().filter(|&target| is_eager_in_chunk(context, chunk, target)))
            })
        };
        // Each root has its own traversal, which may reach the modules of an injected root again.
        let mut injected_dependencies = FxHashSet::default();
        for root in context.liveness.get_roots(entry) {
            if root != entry && context.wraps.is_wrapped(root) {
                let statement = code!(context.builder, "${call};\n", call = context.build_wrapper_call(root));
                context.add_statement(&mut eager_modules, root, statement);
            }
            if !is_eager_in_chunk(context, chunk, root) {
                continue;
            }
            walk::walk_depth_first([root], iter_edges, |event| {
                let (WalkEvent::AfterEdge(module, _) | WalkEvent::Exit(module)) = event;
                if injected_dependencies.contains(&module) {
                    return;
                }
                let items = if module == entry && is_entry_sloppy { &mut sloppy_entry } else { &mut eager_modules };
                if let WalkEvent::AfterEdge(_, (import, target)) = event {
                    return self.add_import(items, module, import, target);
                }
                if shadows_used_global(graph, module, &context.chunks[chunk]) {
                    self.add_module_in_function(items, module);
                } else {
                    self.add_module_parts(items, module);
                }
                if root != entry {
                    injected_dependencies.insert(module);
                }
            });
        }
        (eager_modules, sloppy_entry)
    }

    fn add_import(&mut self, items: &mut ItemList, module: LinkModuleId, import: ImportRecordId, target: ImportTarget) {
        let context = self.context;
        match target {
            ImportTarget::External(external) if context.graph.keeps_imports(module) => {
                let mut statements = Code::default();
                context.write_external_import(&mut statements, module, import, external);
                context.add_statement(items, module, statements);
            }
            // Another importer has already evaluated the target and stored its exports.
            ImportTarget::Module(target)
                if context.wraps.is_commonjs(target)
                    && self.initialized_refs.contains(&context.bindings.get_exports_ref(
                        context.wraps,
                        module,
                        import,
                    ))
                    && !context.reexports_at_run_time(module, import) =>
            {
                return;
            }
            _ => {}
        }
        for step in context.build_import_steps(module, import, target) {
            if let ImportStep::Initialize(symbol_ref) | ImportStep::Assign(symbol_ref, _) = step
                && !self.initialized_refs.insert(symbol_ref)
            {
                continue;
            }
            if matches!(step, ImportStep::Assign(..)) {
                context.add_declaration(items, module, &context.builder.build_fragment(step));
            } else {
                context.add_statement(items, module, code!(context.builder, "${step};\n", step));
            }
        }
    }

    /// With `keepNames`, the part of a function also restores its name, which a module in an import cycle can read
    /// before the declaring module runs. So all remaining functions of the chunk precede the first such module.
    fn add_module_parts(&mut self, items: &mut ItemList, module: LinkModuleId) {
        let (context, graph) = (self.context, self.context.graph);
        if !graph.compile_options.keep_names {
            return context.add_all_parts(items, module);
        }
        let is_pending = |module: LinkModuleId| {
            is_eager_in_chunk(context, self.chunk, module)
                && graph.get_object(module).kind == ModuleKind::Esm
                && !self.finished_modules.contains(&module)
        };
        if !self.has_hoisted_functions && is_pending(module) && graph.iter_imported_modules(module).any(is_pending) {
            self.has_hoisted_functions = true;
            for &pending in context.chunks[self.chunk].modules.iter().filter(|&&module| is_pending(module)) {
                context.add_parts(items, pending, false, |kind| kind == PartKind::Function);
            }
        }
        let skips_functions = self.has_hoisted_functions && is_pending(module);
        context.add_parts(items, module, false, |kind| !skips_functions || kind != PartKind::Function);
        self.finished_modules.insert(module);
    }

    /// Gives its own scope to an unwrapped CommonJS entry module, which uses the output file's `exports` and `module`.
    fn add_module_in_function(&self, items: &mut ItemList, module: LinkModuleId) {
        let (context, builder) = (self.context, self.context.builder);
        context.add_path_comment(items, module);
        let head = builder.build_function_head("exports,module", false);
        items.push_code(Some(module), code!(builder, "(${head}", head));
        items.open_block();
        context.add_all_parts(items, module);
        items.close_block(Some(module), code!(builder, "})(exports, module);\n"));
    }
}
