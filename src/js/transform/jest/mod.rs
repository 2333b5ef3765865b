//! Implements the `jest` option as two passes over the syntax tree. The printer and the linker see an
//! ordinary script.
//!
//! [`instrument_module`] runs before binding, so coverage counts the source and never generated code.
//! [`transform_module`] runs after lowering, so it also converts the imports and assignments that earlier passes
//! generate.

mod commonjs;
mod coverage;
mod coverage_hints;
mod coverage_map;
mod hoisting;
mod references;
mod usage;

use swc_core::ecma::ast::Module;

pub(crate) use self::coverage::instrument_module;
use crate::base::diagnostics::Diagnostic;
use crate::ir::object::ModuleKind;
use crate::js::CompileInput;
use crate::js::semantic::bind;
use crate::js::semantic::bind::ModuleInfo;
use crate::js::semantic::scopes::{BindingFlags, BindingKind, ScopeId, Scopes};
use crate::options::{Format, JestOptions};

/// The parameters of the function in which Jest runs a CommonJS module.
const WRAPPER_PARAMETERS: [&str; 6] = ["module", "exports", "require", "__dirname", "__filename", "jest"];

/// Hoists mock calls and, for CommonJS output, converts imports and exports. Replaces `scopes` after rebinding.
pub(crate) fn transform_module(
    module: &mut Module,
    scopes: &mut Scopes,
    info: &mut ModuleInfo,
    options: JestOptions,
    input: CompileInput,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let jest = hoisting::JestBindings::from_imports(module);
    hoisting::hoist_mock_calls(module, &jest, scopes);
    if input.get_format() != Format::Cjs {
        return;
    }
    if !options.ts_jest {
        hoisting::hoist_imports(module, &jest, scopes, input.syntax.is_typescript());
    }
    commonjs::convert_module(module, scopes, info.has_export_keyword, options, input, diagnostics);
    if info.kind == ModuleKind::Esm {
        (info.kind, info.has_use_strict) = (ModuleKind::Plain, true);
    }
    info.has_export_keyword = false;
    *scopes = bind::rebind_module(module, scopes, info, input, diagnostics);
    rename_wrapper_conflicts(scopes);
}

/// A lexical declaration such as `const __dirname` is a syntax error if a wrapper parameter has the same name.
fn rename_wrapper_conflicts(scopes: &mut Scopes) {
    for binding in &mut scopes.bindings {
        if binding.scope == ScopeId::MODULE
            && matches!(binding.kind, BindingKind::Let | BindingKind::Const | BindingKind::Class)
            && WRAPPER_PARAMETERS.contains(&binding.name.as_str())
        {
            binding.flags = (binding.flags | BindingFlags::NEEDS_UNIQUE_NAME) - BindingFlags::MUST_NOT_BE_RENAMED;
            scopes.globals.insert(binding.name.clone());
        }
    }
}
