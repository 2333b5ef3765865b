//! Recognizes statements such as `Button.displayName = "Button"`, which only code that uses the function can observe.

use swc_core::ecma::ast::{AssignOp, Ident, Stmt};

use super::analyze_expr;
use crate::js::semantic::scopes::{BindingFlags, BindingKind, Scopes};

/// Assigning to one of these properties of a function throws, calls a setter, or lets a later assignment call one.
const SPECIAL_PROPERTIES: [&str; 5] = ["name", "length", "arguments", "caller", "__proto__"];

/// Returns the function declaration to whose property `stmt` assigns a value without side effects.
pub(crate) fn find_extended_function<'a>(stmt: &'a Stmt, scopes: &Scopes) -> Option<&'a Ident> {
    let assignment = stmt.as_expr()?.expr.as_assign().filter(|assignment| assignment.op == AssignOp::Assign)?;
    let member = assignment.left.as_simple()?.as_member()?;
    let (function, property) = (member.obj.as_ident()?, member.prop.as_ident()?);
    let binding = scopes.get_binding(function)?;
    let is_plain_function = binding.kind == BindingKind::Function
        && binding.write_count == 0
        && !binding.flags.intersects(BindingFlags::MUST_NOT_BE_RENAMED | BindingFlags::REDECLARED);
    let is_unobservable = is_plain_function
        && !SPECIAL_PROPERTIES.contains(&&*property.sym)
        && analyze_expr(&assignment.right, scopes).is_removable();
    is_unobservable.then_some(function)
}
