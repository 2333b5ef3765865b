//! The code for each [`Intrinsic`], which depends on the output file that contains its module.

use super::RenderContext;
use super::code::{Code, code};
use crate::ir::object::Intrinsic;
use crate::link::graph::LinkModuleId;

impl RenderContext<'_> {
    /// Returns `None` if the text in the object needs no replacement.
    pub(super) fn build_intrinsic(&self, module: LinkModuleId, intrinsic: Intrinsic) -> Option<Code> {
        match intrinsic {
            Intrinsic::ImportMeta if self.format.is_es_module() => None,
            Intrinsic::ImportMeta => Some(code!(self.builder, "${__scriptMeta}")),
            Intrinsic::IsMain => match self.graph.find_entry_index(module) {
                None => Some(code!(self.builder, "false")),
                Some(_) if self.uses_native_main(module) => None,
                Some(entry_index) => Some(code!(self.builder, "${__isMain}(${entry_index})", entry_index)),
            },
        }
    }

    /// The statement with which the chunk of `entry` records whether it is the main module, before any module runs.
    pub(super) fn build_main_registration(&self, entry: LinkModuleId) -> Code {
        if self.liveness.has_intrinsic(entry, Intrinsic::IsMain)
            && !self.uses_native_main(entry)
            && let Some(entry_index) = self.graph.find_entry_index(entry)
        {
            let is_main = self.format.build_main_check(self);
            return code!(self.builder, "${__setMain}(${entry_index}, ${is_main});\n", entry_index, is_main);
        }
        Code::default()
    }

    /// Whether the code of `entry` is in its own output file, and `import.meta.main` works there.
    fn uses_native_main(&self, entry: LinkModuleId) -> bool {
        self.format.has_native_main(self.graph.compile_options)
            && self.chunks.find_chunk(entry).is_some_and(|chunk| !self.chunks.is_shared(chunk))
    }
}
