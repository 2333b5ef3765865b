//! Renders one object as a function, whose parameters are the module's context and the namespaces that it imports.
//!
//! An ES module becomes a generator. Its first step declares the exports, which hoists its functions as linking does
//! in a browser, and its second step runs the body.

use std::fmt::Write;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::registry::{LoadKind, Registry, RegistryImport};
use crate::base::escape::{Escaper, is_reserved_word, quote};
use crate::ir::graph::{Module, ModuleId, Resolution};
use crate::ir::object::{
    ImportKind, ImportPhase, ImportRecordId, Intrinsic, Mapping, ModuleKind, Object, ReferenceContext, Relocation,
    RelocationKind, SymbolFlags, SymbolId, SymbolKind, hash_name,
};
use crate::link::output::source_map::{MappingsEncoder, OriginalPositionResolver, RawMapping};

/// What a reference to a symbol becomes.
#[derive(Clone, Copy)]
enum Reference<'a> {
    Unchanged,
    /// The name gets a suffix.
    Renamed,
    /// An index into the import list, and the export. `None` is the namespace itself.
    Import(usize, Option<&'a str>),
}

pub(super) struct FactoryWriter<'a, 'w> {
    registry: &'a Registry,
    id: ModuleId,
    module: &'a Module,
    object: &'a Object,
    /// The name of the context parameter. It occurs nowhere in the object, so every generated name contains it.
    context: String,
    static_import_count: usize,
    /// For each import record, its index in the import list.
    import_indices: Vec<Option<usize>>,
    /// The string that replaces the specifier of each import record of kind `Url`, by the index of the record.
    url_values: FxHashMap<usize, String>,
    /// Indexed by `SymbolId`.
    references: Vec<Reference<'a>>,
    text: &'w mut String,
    encoder: &'w mut MappingsEncoder<'a>,
    /// The text of the object before this offset has been copied or skipped.
    offset: usize,
    /// The mappings at or after `offset`.
    mappings: &'a [Mapping],
    position_resolver: OriginalPositionResolver<'a>,
}

impl<'a, 'w> FactoryWriter<'a, 'w> {
    pub fn new(
        registry: &'a Registry,
        id: ModuleId,
        imports: &[RegistryImport],
        url_values: FxHashMap<usize, String>,
        first_source_index: u32,
        text: &'w mut String,
        encoder: &'w mut MappingsEncoder<'a>,
    ) -> Self {
        let module = &registry.graph[id];
        let object = &*module.object;
        let mut context = String::from("_$");
        while object.text.contains(&context) {
            context.push('$');
        }
        let mut import_indices = vec![None; object.imports.len()];
        for (index, import) in imports.iter().enumerate() {
            if let Some((record_index, _)) = import.record {
                import_indices[record_index] = Some(index);
            }
        }
        Self {
            registry,
            id,
            module,
            object,
            context,
            static_import_count: imports.partition_point(|import| import.kind.is_static()),
            references: resolve_symbols(registry, object, imports, &import_indices),
            import_indices,
            url_values,
            text,
            encoder,
            offset: 0,
            mappings: &object.mappings,
            position_resolver: OriginalPositionResolver::new(module, &object.line_index, first_source_index),
        }
    }

    /// The parentheses make V8 compile the function while it parses the file, instead of parsing it twice.
    pub fn write(mut self) {
        let object = self.object;
        let keyword = match object.kind {
            ModuleKind::Esm if object.top_level_await.is_some() => "async function*",
            ModuleKind::Esm => "function*",
            ModuleKind::CommonJs | ModuleKind::Plain => "function",
        };
        _ = write!(self.text, "({keyword}({}", self.context);
        for index in 0..self.static_import_count {
            _ = write!(self.text, ",{}{index}", self.context);
        }
        if !object.wrapper_parameters.is_empty() {
            self.text.extend([",", &object.wrapper_parameters]);
        }
        self.text.push_str("){");
        if object.kind == ModuleKind::Esm {
            self.write_exports();
        }
        self.text.push('\n');
        for relocation in &object.relocations {
            // A relocation inside one that was replaced is skipped.
            if relocation.text.start as usize >= self.offset {
                self.apply_relocation(relocation);
            }
        }
        self.copy_until(object.text.len());
        self.text.push_str("})");
    }

    fn write_exports(&mut self) {
        let object = self.object;
        _ = write!(self.text, "{}.export([", self.context);
        for export in &object.exports {
            self.text.extend([&quote(&export.name), ","]);
            match self.references[export.symbol.index()] {
                Reference::Import(index, Some(name)) => _ = write!(self.text, "[{index},{}]", quote(name)),
                Reference::Import(index, None) => _ = write!(self.text, "[{index}]"),
                Reference::Unchanged | Reference::Renamed => {
                    self.text.push_str("()=>");
                    self.write_symbol(export.symbol);
                }
            }
            self.text.push(',');
        }
        self.text.push(']');
        for import in &object.star_exports {
            if let Some(index) = self.import_indices[import.index()] {
                _ = write!(self.text, ",{index}");
            }
        }
        self.text.push_str(");yield;");
    }

    fn apply_relocation(&mut self, relocation: &Relocation) {
        let range = relocation.text.to_range();
        match relocation.kind {
            RelocationKind::Symbol(symbol, context) => self.relocate_reference(symbol, context, range),
            RelocationKind::Call(import) => self.relocate_call(import, range),
            RelocationKind::IfRenamed(symbol) => {
                if matches!(self.references[symbol.index()], Reference::Unchanged) {
                    self.replace_range(range, "");
                }
            }
            RelocationKind::AssetUrl => self.replace_range(range, &quote(&self.registry.get_asset_url(self.id))),
            RelocationKind::Intrinsic(intrinsic) => {
                let property = if intrinsic == Intrinsic::IsMain { "meta.main" } else { "meta" };
                self.replace_range(range, &format!("{}.{property}", self.context));
            }
            RelocationKind::Keyword { .. } | RelocationKind::Property { .. } => {}
        }
    }

    fn relocate_reference(&mut self, mut symbol: SymbolId, mut context: ReferenceContext, mut range: Range<usize>) {
        // Only the import at the start of a member chain is replaced.
        while let SymbolKind::Member { object, object_len, .. } = self.object.get_symbol(symbol).kind {
            (symbol, context, range.end) = (object, ReferenceContext::Object, range.start + object_len as usize);
        }
        let reference = self.references[symbol.index()];
        if matches!(reference, Reference::Unchanged) {
            return;
        }
        self.replace_range(range.clone(), "");
        if context == ReferenceContext::Shorthand {
            self.text.extend([&self.object.text[range], ": "]);
        }
        // `(0, a.b)()` calls `b` without `a` as its receiver.
        if context == ReferenceContext::Callee && matches!(reference, Reference::Import(_, Some(_))) {
            self.text.push_str("(0, ");
            self.write_symbol(symbol);
            self.text.push(')');
        } else {
            self.write_symbol(symbol);
        }
    }

    fn write_symbol(&mut self, symbol: SymbolId) {
        let name = &self.object.get_symbol(symbol).name;
        match self.references[symbol.index()] {
            Reference::Unchanged => self.text.push_str(name),
            Reference::Renamed => _ = write!(self.text, "{name}{}{}", self.context, symbol.0),
            Reference::Import(index, export) => {
                _ = write!(self.text, "{}{index}", self.context);
                if let Some(export) = export {
                    Escaper::from(&*self.registry.options.compile).write_member_access(self.text, export);
                }
            }
        }
    }

    /// `range` is that of the call expression of `import`.
    fn relocate_call(&mut self, import: ImportRecordId, range: Range<usize>) {
        let (registry, record) = (self.registry, &self.object.imports[import.index()]);
        if let Some(index) = self.import_indices[import.index()] {
            let method = if record.kind == ImportKind::Require { "require" } else { "import" };
            let suffix =
                if record.phase == Some(ImportPhase::Source) { ".then((module) => module.default)" } else { "" };
            return self.replace_range(range, &format!("{}.{method}({index}){suffix}", self.context));
        }
        let specifier = match (record.kind, &self.module.resolutions[import.index()]) {
            (_, Resolution::External { path, .. }) if path.is_empty() => return,
            (ImportKind::Url(_), Resolution::Module(_)) => self.url_values.remove(&import.index()).unwrap_or_default(),
            (_, resolution) => registry.get_external_specifier(resolution),
        };
        self.replace_range(record.printed_range.to_range(), &quote(&specifier));
    }

    /// Copies the text before `range`, and writes `replacement`, which inherits the mapping at `range.start`.
    fn replace_range(&mut self, range: Range<usize>, replacement: &str) {
        self.copy_until(range.start);
        self.add_mappings(range.start + usize::from(!range.is_empty()), self.text.len());
        self.mappings =
            &self.mappings[self.mappings.iter().take_while(|next| (next.offset as usize) < range.end).count()..];
        self.offset = range.end;
        self.text.push_str(replacement);
    }

    fn copy_until(&mut self, end: usize) {
        let output_start = self.text.len();
        self.text.push_str(&self.object.text[self.offset..end]);
        self.add_mappings(end, output_start);
        self.offset = end;
    }

    /// Adds the mappings before `end`. `output_start` is the offset in `text` that corresponds to `self.offset`.
    fn add_mappings(&mut self, end: usize, output_start: usize) {
        while let [mapping, later_mappings @ ..] = self.mappings
            && (mapping.offset as usize) < end
        {
            self.mappings = later_mappings;
            let offset = (output_start + mapping.offset as usize - self.offset) as u32;
            if !self.encoder.is_mapped(offset)
                && let Some(original) = self.position_resolver.resolve_offset(mapping.source_offset)
            {
                let (source_index, original_position) = (original.source_index, original.position);
                let raw_mapping = RawMapping { offset, source_index, original_position, name_index: None };
                self.encoder.add_mapping(self.text, raw_mapping);
            }
        }
    }
}

/// Returns one element for each symbol of `object`.
fn resolve_symbols<'a>(
    registry: &'a Registry,
    object: &'a Object,
    imports: &[RegistryImport],
    import_indices: &[Option<usize>],
) -> Vec<Reference<'a>> {
    let mut used_names: FxHashSet<&str> =
        object.globals.iter().chain(&object.fixed_names).map(|name| &**name).collect();
    let mut references = Vec::with_capacity(object.symbols.len());
    for symbol in &object.symbols {
        references.push(match &symbol.kind {
            SymbolKind::Import { import, export, .. } => import_indices[import.index()]
                .map_or(Reference::Unchanged, |index| Reference::Import(index, export.as_deref())),
            SymbolKind::Helper | SymbolKind::Injected { .. } => {
                let implicit_import = registry.find_implicit_import(&symbol.name, &symbol.kind);
                let reference = implicit_import.and_then(|(resolution, export)| {
                    let name = registry.create_import(&resolution, LoadKind::Static, None).name;
                    Some(Reference::Import(imports.iter().position(|import| import.name == name)?, Some(export)))
                });
                reference.unwrap_or(Reference::Unchanged)
            }
            SymbolKind::Member { .. } | SymbolKind::CommonJs => Reference::Unchanged,
            SymbolKind::Declared | SymbolKind::Constant(_) | SymbolKind::Enum(_) => {
                let may_be_shadowed = symbol.flags.contains(SymbolFlags::GENERATED)
                    && object.nested_names.binary_search(&hash_name(&symbol.name)).is_ok();
                let has_conflict =
                    !used_names.insert(&symbol.name) || may_be_shadowed || is_reserved_word(&symbol.name);
                let can_rename = !symbol.flags.contains(SymbolFlags::MUST_NOT_BE_RENAMED);
                if has_conflict && can_rename { Reference::Renamed } else { Reference::Unchanged }
            }
        });
    }
    references
}
