//! The output without `bundle` and `format`: imports and exports stay as the compiler printed them.

use super::OutputFormat;
use crate::ir::object::{ModuleKind, Object};
use crate::link::rename::usage::ChunkSymbols;
use crate::link::render::RenderContext;
use crate::link::render::entry::{EntryCode, EntryModule};

pub(super) struct Preserve;

impl OutputFormat for Preserve {
    fn write_entry_exports(
        &self,
        context: &RenderContext,
        entry: EntryModule,
        code: &mut EntryCode,
        _: &mut ChunkSymbols,
    ) {
        let names = &context.graph.get_object(entry.module).printed_export_names;
        code.export_names.extend(names.iter().map(ToString::to_string));
        code.export_names.sort_unstable();
        code.export_names.dedup();
    }

    fn is_implicitly_strict(&self, object: &Object) -> bool {
        object.kind == ModuleKind::Esm
    }
}
