//! Lowers default, rest and destructured parameters to a `var` declaration at the start of the function body.

use swc_core::common::DUMMY_SP;
use swc_core::ecma::ast::*;

use crate::js::ast::*;
use crate::js::lower::context::Context;
use crate::js::lower::{destructuring, queries};
use crate::js::semantic::scopes::BindingFlags;
use crate::options::target::Feature;

/// A node type that holds a parameter.
pub(super) trait Parameter {
    fn new(pattern: Pat) -> Self;
    fn pattern_mut(&mut self) -> &mut Pat;
}

impl Parameter for Pat {
    fn new(pattern: Pat) -> Self {
        pattern
    }

    fn pattern_mut(&mut self) -> &mut Pat {
        self
    }
}

impl Parameter for Param {
    fn new(pattern: Pat) -> Self {
        pattern.into()
    }

    fn pattern_mut(&mut self) -> &mut Pat {
        &mut self.pat
    }
}

impl Parameter for ParamOrTsParamProp {
    fn new(pattern: Pat) -> Self {
        Self::Param(pattern.into())
    }

    fn pattern_mut(&mut self) -> &mut Pat {
        &mut self.as_mut_param().expect("parameter properties are lowered first").pat
    }
}

pub(super) fn must_lower(param: &Pat, cx: &Context) -> bool {
    match param {
        Pat::Ident(_) => false,
        Pat::Assign(_) if cx.should_lower(Feature::DefaultArgument) => true,
        Pat::Rest(_) if cx.should_lower(Feature::RestArgument) => true,
        _ => destructuring::must_lower(param, cx),
    }
}

/// Returns the declaration to insert at the start of `body`.
pub(super) fn lower_params<P: Parameter>(
    params: &mut Vec<P>,
    body: &[Stmt],
    uses_arguments: bool,
    cx: &mut Context,
) -> Option<Stmt> {
    if !params.iter_mut().any(|param| must_lower(param.pattern_mut(), cx)) {
        return None;
    }
    let mut originals: Vec<Pat> = params.drain(..).map(|mut param| std::mem::take(param.pattern_mut())).collect();
    let copies = rename_redeclared_params(&mut originals, body, cx);
    // In sloppy mode, a simple parameter list is aliased by `arguments`. The original list was not simple.
    let must_avoid_aliasing = uses_arguments && !cx.is_strict_module();
    // A separate binding key stops `arrow_functions` from replacing this with the enclosing function's `arguments`.
    let arguments = cx.create_variable("arguments");
    let read_argument = |index| keyed_member_expr(identifier_expr(&arguments), integer_literal(index));
    let mut decls = Vec::new();
    for (index, param) in originals.into_iter().enumerate() {
        // A parameter that follows a removed one cannot stay in the list, where it would increase `length`.
        let can_stay_in_list = params.len() == index;
        let (target, value) = match param {
            Pat::Assign(default) if cx.should_lower(Feature::DefaultArgument) => {
                destructuring::expand_default(default, read_argument(index), read_argument(index), cx)
            }
            Pat::Assign(default) => {
                let value = cx.create_short_variable();
                let (left, right) = (Box::new(value.clone().into()), Box::new(undefined_expr()));
                params.push(P::new(AssignPat { span: DUMMY_SP, left, right }.into()));
                destructuring::expand_default(default, identifier_expr(&value), identifier_expr(&value), cx)
            }
            Pat::Rest(rest) if !can_stay_in_list || cx.should_lower(Feature::RestArgument) => {
                let slice = member_expr(member_expr(array_literal([]), "slice"), "call");
                (*rest.arg, call_expr(slice, [identifier_expr(&arguments), integer_literal(index)], rest.span))
            }
            Pat::Rest(mut rest) => {
                let values = cx.create_short_variable();
                let target = std::mem::replace(&mut *rest.arg, values.clone().into());
                params.push(P::new(rest.into()));
                (target, values.into())
            }
            _ if !can_stay_in_list => (param, read_argument(index)),
            Pat::Ident(_) if !must_avoid_aliasing => {
                params.push(P::new(param));
                continue;
            }
            _ => {
                let value = cx.create_short_variable();
                params.push(P::new(value.clone().into()));
                (param, value.into())
            }
        };
        decls.push(pattern_declarator(target, value));
    }
    decls.extend(copies);
    Some(var_stmt(VarDeclKind::Var, decls))
}

/// A parameter that `body` redeclares is a separate variable there, initialized to the parameter's value unless it is
/// a function. Renames such parameters, and returns the declarators that copy their values.
fn rename_redeclared_params(params: &mut Vec<Pat>, body: &[Stmt], cx: &mut Context) -> Vec<VarDeclarator> {
    let mut redeclared = Vec::new();
    for param in params.iter() {
        for_each_pattern_name(param, &mut |name| {
            if cx.has_flag(name, BindingFlags::REDECLARED) {
                redeclared.push(name.clone());
            }
        });
    }
    let mut copies = Vec::new();
    for name in redeclared {
        let parameter = cx.create_variable(format!("_{}", name.sym));
        queries::replace_variable(params, name.binding_key(), &parameter);
        if !declares_function(body, &name) {
            copies.push(var_declarator(name, Some(parameter.into())));
        }
    }
    copies
}
