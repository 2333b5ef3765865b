//! A module's scopes and bindings, and how a bound syntax tree refers to them.
//!
//! Invariant: after binding, the `ctxt` of every `Ident` that declares or refers to a variable is a
//! [`BindingId`], or one of the marks below. So no later pass looks a name up.

use std::ops::{Index, IndexMut};

use swc_core::atoms::Atom;
use swc_core::common::{Span, SyntaxContext};
use swc_core::ecma::ast::Ident;

/// The `ctxt` of a reference to a global.
pub(crate) const UNBOUND: SyntaxContext = mark(1);
/// The `ctxt` of a reference to the runtime's export of that name.
pub(crate) const HELPER: SyntaxContext = mark(2);
/// The `ctxt` of a call, `new` or tagged template that can be dropped when its value is unused.
pub(crate) const PURE: SyntaxContext = mark(3);
const FIRST_BINDING: u32 = 4;

const fn mark(raw: u32) -> SyntaxContext {
    // SAFETY: `SyntaxContext` wraps one `u32`. This is `from_u32`, which is not `const`.
    unsafe { std::mem::transmute::<u32, SyntaxContext>(raw) }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BindingId(pub u32);

impl BindingId {
    /// The binding that `ident` names; none for a global or a helper.
    #[inline]
    #[doc(alias = "from_ident")]
    pub fn of(ident: &Ident) -> Option<Self> {
        Self::from_ctxt(ident.ctxt)
    }

    #[inline]
    pub fn from_ctxt(ctxt: SyntaxContext) -> Option<Self> {
        ctxt.as_u32().checked_sub(FIRST_BINDING).map(Self)
    }

    pub fn ctxt(self) -> SyntaxContext {
        SyntaxContext::from_u32(self.0 + FIRST_BINDING)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Numbered in the order of entry, so a scope comes after its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ScopeId(pub u32);

impl ScopeId {
    pub const MODULE: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScopeKind {
    Module,
    /// Parameters and body together; also a field initializer and a static block.
    Function,
    /// The body of a function whose parameters have expressions. Its bindings must not share a name with a parameter.
    FunctionBody,
    /// A block, loop header, `switch`, or `catch` with its parameter.
    Block,
    /// Holds the name by which a class or a function expression sees itself.
    #[doc(alias = "InnerName")]
    OwnName,
    With,
}

#[derive(Clone, Debug)]
pub(crate) struct Scope {
    /// The module's scope is its own parent.
    pub parent: ScopeId,
    pub kind: ScopeKind,
    pub is_strict: bool,
    /// A direct `eval` is called in it, or in a scope within it.
    pub has_direct_eval: bool,
    /// For a function: `arguments` is used, which in sloppy mode aliases its parameters.
    pub uses_arguments: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BindingKind {
    Var,
    Let,
    /// Also `using`.
    Const,
    Function,
    Class,
    Parameter,
    CatchParameter,
    /// The name by which a class or a function expression sees itself. A class declaration has one too: within
    /// the class, its name refers to this binding, which `Class::ctxt` holds if anything does refer to it.
    #[doc(alias = "InnerName")]
    OwnName,
    Import,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct BindingFlags: u16 {
        /// Can be reached by name (`eval`, `with`, other scripts, a sloppy block function): it keeps its
        /// name, and its counts say nothing.
        #[doc(alias = "MUST_NOT_BE_RENAMED")]
        const PINNED = 1;
        const EXPORTED = 1 << 1;
        /// Has more than one declaration.
        const REDECLARED = 1 << 2;
        /// Used from a function other than the one that declares it.
        const CAPTURED = 1 << 3;
        /// A function marked `@__NO_SIDE_EFFECTS__`.
        const NO_SIDE_EFFECTS = 1 << 4;
        /// Its declaration, or a value that is assigned to it, has a function that uses `this`.
        const USES_THIS = 1 << 5;
        /// It is declared as a function that has no `this` at all.
        const IGNORES_THIS = 1 << 14;
        /// Names a component in preserved JSX, so it must not begin with a lowercase letter.
        const CAPITALIZED = 1 << 6;
        /// Made by the compiler, or in the way of another binding: it may need a name of its own.
        #[doc(alias = "NEEDS_UNIQUE_NAME")]
        const CLASHES = 1 << 7;
        /// A name that decorator metadata mentions, which may be only a type.
        const MAY_BE_TYPE = 1 << 8;
        /// A `var` that holds a TypeScript enum or namespace.
        const TYPESCRIPT_OBJECT = 1 << 9;
        /// The binding of an `import * as`.
        const NAMESPACE = 1 << 10;
        /// Holds a default export that has no name in the source.
        const DEFAULT_EXPORT = 1 << 11;
        /// The minifier removed its declaration, so it needs no name.
        const REMOVED = 1 << 15;
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub name: Atom,
    pub kind: BindingKind,
    pub flags: BindingFlags,
    pub scope: ScopeId,
    /// Its first declaration.
    pub span: Span,
    /// References, never fewer than there are. Declarations count as neither; `x++` counts as both.
    #[doc(alias = "read_count")]
    pub reads: u32,
    #[doc(alias = "write_count")]
    pub writes: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Scopes {
    pub scopes: Vec<Scope>,
    pub bindings: Vec<Binding>,
    /// Each binding with the scopes, other than its own, that mention it (a `var` is mentioned where it is
    /// written). May repeat. A rewrite that moves a reference into another scope must add to this.
    pub uses: Vec<(BindingId, ScopeId)>,
    /// The scopes that mention a helper.
    pub helper_uses: Vec<ScopeId>,
    /// The globals that the module mentions.
    pub globals: rustc_hash::FxHashSet<Atom>,
}

impl Scopes {
    /// A copy without what only naming needs.
    #[doc(alias = "clone_without_uses")]
    pub fn for_counting(&self) -> Self {
        Self { scopes: self.scopes.clone(), bindings: self.bindings.clone(), ..Self::default() }
    }

    #[doc(alias = "get_binding")]
    pub fn binding_of(&self, ident: &Ident) -> Option<&Binding> {
        BindingId::of(ident).map(|id| &self[id])
    }
}

impl Index<BindingId> for Scopes {
    type Output = Binding;
    fn index(&self, id: BindingId) -> &Binding {
        &self.bindings[id.index()]
    }
}

impl IndexMut<BindingId> for Scopes {
    fn index_mut(&mut self, id: BindingId) -> &mut Binding {
        &mut self.bindings[id.index()]
    }
}

impl Index<ScopeId> for Scopes {
    type Output = Scope;
    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.index()]
    }
}

impl IndexMut<ScopeId> for Scopes {
    fn index_mut(&mut self, id: ScopeId) -> &mut Scope {
        &mut self.scopes[id.index()]
    }
}
