//! The binding that an identifier refers to, stored in its `ctxt` field.
//!
//! Invariant: after binding, every `Ident` that declares or references a variable has a [`BindingId`],
//! [`BindingKey::UNBOUND`] or [`BindingKey::HELPER`], so no later pass looks a name up.

use swc_core::atoms::Atom;
use swc_core::common::{Span, SyntaxContext};
use swc_core::ecma::ast::{Class, Ident};

use crate::js::semantic::scopes::BindingId;

/// Distinguishes variables that have the same name: a [`BindingId`] or one of the constants below.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct BindingKey(u32);

impl BindingKey {
    /// The key of an identifier as parsed, before binding.
    pub const UNRESOLVED: Self = Self(0);
    /// The key of a reference to a global.
    pub const UNBOUND: Self = Self(1);
    /// The key of a reference to the runtime's export of the same name.
    pub const HELPER: Self = Self(2);
    const FIRST_BINDING: u32 = 4;

    /// Returns a key for a generated name. Distinct values of `index` give distinct keys, none of
    /// which collides with the id of a declared binding.
    #[inline]
    pub fn generated(index: u32) -> Self {
        Self(u32::MAX / 2 + index)
    }

    /// Returns `None` for `UNRESOLVED`, `UNBOUND` and `HELPER`.
    #[inline]
    pub fn binding_id(self) -> Option<BindingId> {
        self.0.checked_sub(Self::FIRST_BINDING).map(BindingId)
    }
}

impl From<BindingId> for BindingKey {
    #[inline]
    fn from(id: BindingId) -> Self {
        Self(id.0 + Self::FIRST_BINDING)
    }
}

/// A node that stores a [`BindingKey`]. For a `Class` this is the key of the immutable binding that the
/// class name has inside the class body, or `UNRESOLVED` if nothing references that binding.
pub(crate) trait HasBinding {
    fn binding_key(&self) -> BindingKey;

    fn set_binding_key(&mut self, key: impl Into<BindingKey>);

    /// Returns `None` for a global, a runtime helper or an unresolved name.
    #[inline]
    fn binding_id(&self) -> Option<BindingId> {
        self.binding_key().binding_id()
    }

    #[inline]
    fn is_unresolved(&self) -> bool {
        self.binding_key() == BindingKey::UNRESOLVED
    }

    #[inline]
    fn is_unbound(&self) -> bool {
        self.binding_key() == BindingKey::UNBOUND
    }

    #[inline]
    fn is_helper(&self) -> bool {
        self.binding_key() == BindingKey::HELPER
    }

    /// Compares the keys only, so any two globals compare equal.
    #[inline]
    fn has_same_binding(&self, other: &Ident) -> bool {
        self.binding_key() == other.binding_key()
    }
}

macro_rules! impl_has_binding {
    ($($node:ty),*) => {$(
        impl HasBinding for $node {
            #[inline]
            fn binding_key(&self) -> BindingKey {
                BindingKey(self.ctxt.as_u32())
            }

            #[inline]
            fn set_binding_key(&mut self, key: impl Into<BindingKey>) {
                self.ctxt = SyntaxContext::from_u32(key.into().0);
            }
        }
    )*};
}

impl_has_binding!(Ident, Class);

/// An identifier that refers to the binding `key`.
#[inline]
pub(crate) fn bound_identifier(name: impl Into<Atom>, key: impl Into<BindingKey>, span: Span) -> Ident {
    Ident::new(name.into(), span, SyntaxContext::from_u32(key.into().0))
}

/// Returns a copy of `ident` that refers to the binding `key`.
#[inline]
pub(crate) fn rebind_identifier(ident: &Ident, key: impl Into<BindingKey>) -> Ident {
    bound_identifier(ident.sym.clone(), key, ident.span)
}
