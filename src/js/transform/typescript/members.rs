//! The members of enums and namespaces. Merged declarations share one table, and their bodies can refer to its members
//! without qualification.
//!
//! Each enum or namespace body is converted to a closure whose parameter holds the object. The conversion fills the
//! tables, and the binder opens them again when it reaches the closure.

use rustc_hash::FxHashMap;
use swc_core::atoms::Atom;
use swc_core::common::{DUMMY_SP, util::take::Take};
use swc_core::ecma::ast::*;

use crate::js::ast::{self, BindingKey, HasBinding};
use crate::js::semantic::bind::{Binder, ExprContext};
use crate::js::semantic::fold::Value;
use crate::js::semantic::scope_builder::{Access, EntryKind, ScopeBuilder};
use crate::js::semantic::scopes::{BindingFlags, BindingId};

#[derive(Clone, Copy)]
pub(crate) struct MemberId(u32);

/// Identifies the members of an enum or a namespace, or the local declarations of one statement list.
#[derive(Clone, Copy)]
pub(crate) struct TableId(u32);

pub(super) enum Member {
    EnumConstant(Value),
    EnumComputed,
    /// Holds the value of a constant, which only enum initializers use.
    Variable(Option<Value>),
    /// A nested enum or namespace.
    Object(TableId),
}

/// A table whose members are visible without qualification.
#[derive(Clone, Copy)]
pub(super) struct OpenTable {
    pub id: TableId,
    pub is_enum: bool,
}

/// The closure of an enum or a namespace.
pub(super) struct Closure {
    pub members: TableId,
    /// The local declarations of a namespace body. `None` for an enum.
    pub locals: Option<TableId>,
}

/// An enum or a namespace whose closure is being bound. Its members get no scope entries, because that would take
/// quadratic time in the number of merged declarations.
struct OpenObject {
    table: OpenTable,
    parameter: BindingId,
    /// The members shadow the scope entries below this index.
    entry_count: usize,
}

#[derive(Default)]
pub(crate) struct MemberTables {
    members: Vec<Member>,
    tables: Vec<FxHashMap<Atom, MemberId>>,
    pub(super) has_enums: bool,
    pub(super) top_level_enums: FxHashMap<Atom, TableId>,
    /// The tables around the declaration that is being converted, outermost first.
    pub(super) enclosing_tables: Vec<OpenTable>,
    /// The closures that are not bound yet, by the key of their parameter.
    pub(super) closures: FxHashMap<BindingKey, Closure>,
    /// The objects around the node that is being bound, outermost first.
    open_objects: Vec<OpenObject>,
    /// The local declarations of the closure whose body is bound next.
    pub(super) pending_locals: Option<TableId>,
}

impl MemberTables {
    pub(super) fn create_table(&mut self) -> TableId {
        self.tables.push(FxHashMap::default());
        TableId(self.tables.len() as u32 - 1)
    }

    fn get_table(&self, table: TableId) -> &FxHashMap<Atom, MemberId> {
        &self.tables[table.0 as usize]
    }

    pub(super) fn get_member(&self, id: MemberId) -> &Member {
        &self.members[id.0 as usize]
    }

    pub(super) fn find_member(&self, table: TableId, name: &Atom) -> Option<&Member> {
        Some(self.get_member(*self.get_table(table).get(name)?))
    }

    pub(super) fn insert_member(&mut self, table: TableId, name: Atom, member: Member) {
        self.tables[table.0 as usize].insert(name, MemberId(self.members.len() as u32));
        self.members.push(member);
    }

    /// Does nothing if `table` already has a member called `name`.
    pub(super) fn declare_variable(&mut self, table: TableId, name: &Atom) {
        if self.find_member(table, name).is_none() {
            self.insert_member(table, name.clone(), Member::Variable(None));
        }
    }

    /// An enum and a namespace that merge do not see each other's members without qualification.
    fn find_visible_member(&self, table: OpenTable, name: &Atom) -> Option<MemberId> {
        let id = *self.get_table(table.id).get(name)?;
        let is_enum_member = matches!(self.get_member(id), Member::EnumConstant(_) | Member::EnumComputed);
        (is_enum_member == table.is_enum).then_some(id)
    }

    /// Returns the constant members of each top-level enum.
    pub(super) fn collect_enum_constants(&self) -> Vec<(Atom, Vec<(Atom, Value)>)> {
        let get_constant = |(name, &id): (&Atom, &MemberId)| match self.get_member(id) {
            Member::EnumConstant(value) => Some((name.clone(), value.clone())),
            _ => None,
        };
        let collect_constants = |table| self.get_table(table).iter().filter_map(get_constant).collect();
        self.top_level_enums.iter().map(|(name, &table)| (name.clone(), collect_constants(table))).collect()
    }

    /// Returns the member of an open object that `ident` refers to, with the parameter that holds the object.
    /// `entry_index` is the scope entry of `ident`, which takes precedence if it is declared inside the object.
    #[inline]
    pub fn find_open_member(&self, ident: &Ident, entry_index: Option<usize>) -> Option<(BindingId, MemberId)> {
        if self.open_objects.is_empty() || !ident.is_unresolved() {
            return None;
        }
        let objects = self.open_objects.iter().rev();
        objects
            .take_while(|object| entry_index.is_none_or(|index| index < object.entry_count))
            .find_map(|object| Some((object.parameter, self.find_visible_member(object.table, &ident.sym)?)))
    }

    /// Returns the member that `expr` refers to, if it is an unbound dotted name of a constant, an enum, a namespace
    /// or one of their members.
    pub(super) fn resolve_dotted_name(&self, expr: &Expr, scopes: &ScopeBuilder) -> Option<&Member> {
        const MAX_SEGMENT_COUNT: usize = 16;
        let mut reversed_path = smallvec::SmallVec::<&Atom, 4>::new();
        let mut root = expr;
        while let Expr::Member(access) = root
            && reversed_path.len() < MAX_SEGMENT_COUNT
        {
            reversed_path.push(ast::get_static_property(&access.prop)?);
            root = &access.obj;
        }
        let mut member = self.get_member(self.resolve_root(root.as_ident()?, scopes)?);
        for name in reversed_path.iter().rev() {
            let Member::Object(table) = member else { return None };
            member = self.find_member(*table, name)?;
        }
        Some(member)
    }

    fn resolve_root(&self, root: &Ident, scopes: &ScopeBuilder) -> Option<MemberId> {
        if let Some(id) =
            self.enclosing_tables.iter().rev().find_map(|&table| self.find_visible_member(table, &root.sym))
        {
            return Some(id);
        }
        let entry = scopes.find_entry(root);
        match self.find_open_member(root, entry.map(|(index, _)| index)) {
            Some((_, id)) => Some(id),
            None => entry?.1.member,
        }
    }

    /// If `pattern` is the newly declared parameter of a generated closure, brings the object's members into scope.
    #[inline]
    pub fn open_object(&mut self, pattern: &Pat, scopes: &ScopeBuilder) {
        if let Pat::Ident(parameter) = pattern
            && !parameter.is_unresolved()
            && let Some(Closure { members, locals }) = self.closures.remove(&parameter.binding_key())
            && let Some(parameter) = scopes.find_binding(parameter)
        {
            let table = OpenTable { id: members, is_enum: locals.is_none() };
            self.open_objects.push(OpenObject { table, parameter, entry_count: scopes.entries.len() });
            self.pending_locals = locals;
        }
    }

    /// Closes the object of the scope that the binder is leaving, if it has one. `entry_count` scope entries remain.
    #[inline]
    pub fn close_object(&mut self, entry_count: usize) {
        self.open_objects.pop_if(|object| object.entry_count > entry_count);
    }

    /// Attaches the constants, enums and namespaces in `locals` to their entries in the current scope.
    #[inline]
    pub fn attach_to_entries(&self, locals: Option<TableId>, scopes: &mut ScopeBuilder) {
        let Some(locals) = locals else { return };
        for (name, &id) in self.get_table(locals) {
            let member = self.get_member(id);
            if matches!(member, Member::Variable(None)) {
                continue;
            }
            match scopes.find_entry(&ast::identifier(name.clone(), DUMMY_SP)) {
                Some((index, entry)) if entry.scope == scopes.current => {
                    if let (Some(binding), Member::Object(_)) = (entry.binding_id(), member) {
                        scopes[binding].flags |= BindingFlags::TYPESCRIPT_OBJECT;
                    }
                    scopes.entries[index].member = Some(id);
                }
                _ => scopes.push_entry(name, BindingKey::UNRESOLVED, EntryKind::Ambient, Some(id)),
            }
        }
    }
}

impl Binder<'_> {
    /// Replaces `expr`, the unqualified name of a member of `object`, with its value or with a member expression.
    pub fn qualify_member_reference(&mut self, expr: &mut Expr, object: BindingId, context: ExprContext) {
        if self.try_inline_enum_member(expr, context) {
            return;
        }
        let Expr::Ident(Ident { sym: mut name, span, .. }) = expr.take() else { return };
        self.mangler.mark_name(&mut name, &mut self.reporter);
        *expr = ast::member_node(self.scopes.create_reference(object, span, Access::Read).into(), name, span).into();
    }
}
