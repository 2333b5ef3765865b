//! Lowers `export * as name from "path"` to an import and an export, for output that preserves module syntax.

use swc_core::common::util::take::Take;
use swc_core::ecma::ast::*;

use super::context::Context;
use crate::js::ast::*;

pub(super) fn lower_module(module: &mut Module, cx: &mut Context) {
    insert_after_each(&mut module.body, |item| {
        let ModuleItem::ModuleDecl(ModuleDecl::ExportNamed(export)) = item else { return None };
        let [ExportSpecifier::Namespace(ExportNamespaceSpecifier { span, name })] = export.specifiers.as_slice() else {
            return None;
        };
        let local = cx.create_short_variable();
        let export_item = named_export(&local, Some(name.clone()));
        let specifiers = vec![ImportStarAsSpecifier { span: *span, local }.into()];
        let (span, src, with) = (export.span, export.src.take()?, export.with.take());
        *item = ImportDecl { span, specifiers, src, with, ..Take::dummy() }.into();
        Some(export_item)
    });
}
