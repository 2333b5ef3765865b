//! The declarations of one module, reduced to the information that determines the kind of a type.

use std::sync::{OnceLock, Weak};

use rustc_hash::FxHashMap;
use swc_core::atoms::Atom;

bitflags::bitflags! {
    /// The kinds of value that a type allows. `never` is the empty set.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Kinds: u16 {
        const VOID = 1;
        const UNDEFINED = 1 << 1;
        const NULL = 1 << 2;
        const BOOLEAN = 1 << 3;
        const NUMBER = 1 << 4;
        const BIGINT = 1 << 5;
        const STRING = 1 << 6;
        const SYMBOL = 1 << 7;
        const ARRAY = 1 << 8;
        /// Has a call signature.
        const FUNCTION = 1 << 9;
        /// Has a construct signature.
        const CONSTRUCTOR = 1 << 10;
        /// Any other object, and also `any` and `unknown`.
        const OBJECT = 1 << 11;
        /// Depends on a module that is not available, or on inference.
        const UNRESOLVED = 1 << 12;

        const NULLISH = Self::UNDEFINED.bits() | Self::NULL.bits();
        const SIGNATURES = Self::FUNCTION.bits() | Self::CONSTRUCTOR.bits();
        const PRIMITIVE = Self::ARRAY.bits() - 1;
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TableId(pub u32);

#[derive(Clone, Copy)]
pub(super) struct ScopeId(pub u32);

/// An index into [`ModuleTypes::imports`].
#[derive(Clone, Copy)]
pub(super) struct ImportId(pub u32);

#[derive(Clone, Copy)]
pub(super) enum Root {
    Scope(ScopeId),
    /// The exports of an imported module.
    Import(ImportId),
}

/// A dotted name.
#[derive(Clone)]
pub(super) struct EntityName {
    pub root: Root,
    pub path: Vec<Atom>,
}

/// The part of an object type that an indexed access or `keyof` selects.
#[derive(Clone)]
pub(super) enum Selector {
    Element,
    Property(Atom),
    AllProperties,
    Keys,
}

#[derive(Clone)]
pub(super) enum Type {
    Kinds(Kinds),
    /// A name with its type arguments.
    Reference(EntityName, Vec<Type>),
    /// `typeof`.
    Query(EntityName),
    /// An enum member that is initialized from this name.
    EnumInitializer(EntityName),
    Union(Vec<Type>),
    Intersection(Vec<Type>),
    Array(Box<Type>),
    Object(Box<ObjectType>),
    Select(Box<Type>, Selector),
    /// A type parameter with its constraint. Only those of an alias or an interface have an index.
    Parameter(Option<usize>, Box<Type>),
}

#[derive(Clone, Default)]
pub(super) struct ObjectType {
    pub signatures: Kinds,
    pub key_kinds: Kinds,
    pub properties: Vec<(Atom, Type)>,
    /// The types that the object extends or spreads.
    pub bases: Vec<Type>,
}

/// Everything that one name declares in one table.
#[derive(Default)]
pub(super) struct Symbol {
    /// One type for each merged declaration.
    pub declared_types: Vec<Type>,
    pub value_type: Option<Type>,
    /// The members of a namespace or an enum.
    pub members: Option<TableId>,
    pub alias: Option<Alias>,
}

/// An import, an export specifier or `import a = b`.
pub(super) struct Alias {
    pub target: EntityName,
    pub is_type_only: bool,
}

pub(super) struct Scope {
    pub parent: Option<ScopeId>,
    pub table: TableId,
}

pub(super) struct ModuleRequest {
    pub specifier: String,
    /// `Weak`, because imports form cycles.
    pub module: OnceLock<Option<Weak<ModuleTypes>>>,
}

/// A module that `export *` reaches.
pub(super) struct StarExport {
    pub module: Weak<ModuleTypes>,
    pub is_type_only: bool,
}

#[derive(Default)]
pub(crate) struct ModuleTypes {
    pub(super) path: String,
    pub(super) tables: Vec<FxHashMap<Atom, Symbol>>,
    pub(super) scopes: Vec<Scope>,
    pub(super) imports: Vec<ModuleRequest>,
    /// Each `export *`, with whether it is type-only.
    pub(super) star_imports: Vec<(ImportId, bool)>,
    /// The module that provides each name through `star_imports`.
    pub(super) star_exports: OnceLock<FxHashMap<Atom, StarExport>>,
    /// The operand of `export =`.
    pub(super) export_assignment: Option<EntityName>,
    /// The type names that decorator metadata depends on, by source position.
    pub(super) references: Vec<(u32, EntityName)>,
    /// The operands of `import a =`, `export default` and `export =` that are names, by the statement's position.
    pub(super) alias_targets: Vec<(u32, EntityName)>,
}

impl ModuleTypes {
    pub(super) const EXPORTS: TableId = TableId(0);
    pub(super) const TOP_LEVEL: TableId = TableId(1);

    pub(super) fn get_symbol(&self, table: TableId, name: &Atom) -> Option<&Symbol> {
        self.tables[table.0 as usize].get(name)
    }
}

impl Type {
    pub const UNRESOLVED: Self = Self::Kinds(Kinds::UNRESOLVED);
    pub const OBJECT: Self = Self::Kinds(Kinds::OBJECT);

    /// Merges the primitive members, so that a union of 10,000 literals is a single node.
    pub fn create_union(members: impl IntoIterator<Item = Self>) -> Self {
        let (mut primitives, mut others) = (Kinds::empty(), Vec::new());
        for member in members {
            match member {
                Self::Kinds(kinds) if Kinds::PRIMITIVE.contains(kinds) => primitives |= kinds,
                other => others.push(other),
            }
        }
        if others.is_empty() {
            return Self::Kinds(primitives);
        }
        others.push(Self::Kinds(primitives));
        Self::Union(others)
    }
}
