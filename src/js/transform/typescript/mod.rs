//! Converts TypeScript to JavaScript, one statement list at a time, just before the binder declares that list.
//!
//! Type annotations need no work, because no later pass reads them.

mod classes;
mod decorator_metadata;
mod enums;
mod import_extensions;
mod imports;
mod members;
mod namespaces;
mod statements;
pub(crate) mod type_metadata;

use rustc_hash::FxHashSet;
use swc_core::common::BytePos;

use self::imports::ImportElision;
pub(crate) use self::members::MemberId;
use self::members::MemberTables;
use crate::options::MetadataTypes;

#[derive(Default)]
pub(crate) struct TypeScriptState {
    /// False for JavaScript and when rebinding.
    pub is_enabled: bool,
    pub members: MemberTables,
    pub imports: ImportElision,
    /// The positions of the `import a =`, `export default` and `export =` statements that name only a type.
    type_aliases: FxHashSet<u32>,
    /// The position of the call that each `import a = require(…)` was converted to.
    require_aliases: FxHashSet<BytePos>,
    /// Replaces `FileOptions::metadata_types` if the scanner did not compute it.
    local_metadata_types: MetadataTypes,
}

impl TypeScriptState {
    pub fn new(is_enabled: bool) -> Self {
        Self { is_enabled, ..Self::default() }
    }
}
