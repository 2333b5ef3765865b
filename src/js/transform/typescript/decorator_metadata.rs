//! `emitDecoratorMetadata`: appends the `__metadata` calls to the decorators of a class and its members.

use swc_core::atoms::Atom;
use swc_core::common::DUMMY_SP;
use swc_core::ecma::ast::*;

use super::type_metadata::metadata::{Metadata, SerializedType, collect_metadata};
use super::type_metadata::{self, syntax};
use crate::js::ast;
use crate::js::semantic::bind::Binder;
use crate::js::semantic::scope_builder::Access;
use crate::js::semantic::scopes::BindingKind;
use crate::options::TypeReferenceKind;
use crate::options::target::Feature;

impl Binder<'_> {
    /// Must run before any declaration of `module` is erased.
    pub(super) fn prepare_decorator_metadata(&mut self, module: &Module) {
        let file = self.input.file;
        if !file.emits_metadata() {
            return;
        }
        if file.metadata_types.is_none() {
            self.typescript.local_metadata_types =
                type_metadata::classify_local_references(module, file.strict_null_checks);
        }
        let imports = module.body.iter().filter_map(|item| item.as_module_decl()?.as_import());
        for specifier in imports.flat_map(|import| &import.specifiers) {
            if let Some(imported_name) = syntax::get_imported_name(specifier) {
                self.typescript.imports.imported_names.insert(specifier.local().sym.clone(), imported_name);
            }
        }
    }

    /// `class` is already bound, so the added decorators are created bound.
    pub fn add_decorator_metadata(&mut self, class: &mut Class) {
        let file = self.input.file;
        let kinds = file.metadata_types.as_ref().unwrap_or(&self.typescript.local_metadata_types);
        let mut classify = |name: &TsTypeRef| kinds.get(&name.span.lo.0).copied().unwrap_or(TypeReferenceKind::Unknown);
        for metadata in collect_metadata(class, file.strict_null_checks, &mut classify) {
            let decorators = match &mut class.body[metadata.member_index] {
                ClassMember::Method(method) => &mut method.function.decorators,
                ClassMember::ClassProp(ClassProp { decorators, .. })
                | ClassMember::AutoAccessor(AutoAccessor { decorators, .. }) => decorators,
                _ => &mut class.decorators,
            };
            self.push_metadata_decorators(metadata, decorators);
        }
    }

    fn push_metadata_decorators(&mut self, metadata: Metadata, decorators: &mut Vec<Decorator>) {
        let value_type = metadata.value_type.map(|serialized| self.create_type_value(serialized));
        let parameter_types = metadata
            .parameter_types
            .map(|types| ast::array_literal(types.into_iter().map(|serialized| self.create_type_value(serialized))));
        let return_type = metadata.return_type.map(|serialized| self.create_type_value(serialized));
        let entries =
            [("design:type", value_type), ("design:paramtypes", parameter_types), ("design:returntype", return_type)];
        for (key, value) in entries {
            if let Some(value) = value {
                let callee = self.create_helper_reference("__metadata", DUMMY_SP);
                let call = ast::call_expr(callee, [ast::string_literal(key), value], DUMMY_SP);
                decorators.push(Decorator { span: DUMMY_SP, expr: Box::new(call) });
            }
        }
    }

    /// Returns the bound expression that represents a type at run time.
    fn create_type_value(&mut self, SerializedType { kind, path }: SerializedType) -> Expr {
        let global_name = match (kind, &path[..]) {
            (TypeReferenceKind::Constructor, [root, members @ ..]) => {
                let mut value = ast::identifier(root.clone(), DUMMY_SP).into();
                for name in members {
                    value = ast::member_node(value, name.clone(), DUMMY_SP).into();
                }
                self.bind_expr(&mut value);
                return value;
            }
            (TypeReferenceKind::Unknown, [root, members @ ..]) => {
                return self.create_runtime_lookup(ast::identifier(root.clone(), DUMMY_SP), members);
            }
            (TypeReferenceKind::Undefined, _) => return ast::undefined_expr(),
            (TypeReferenceKind::Array, _) => "Array",
            (TypeReferenceKind::BigInt, _) => "BigInt",
            (TypeReferenceKind::Boolean, _) => "Boolean",
            (TypeReferenceKind::Function, _) => "Function",
            (TypeReferenceKind::Number, _) => "Number",
            (TypeReferenceKind::Promise, _) => "Promise",
            (TypeReferenceKind::String, _) => "String",
            (TypeReferenceKind::Symbol, _) => "Symbol",
            (TypeReferenceKind::Object | TypeReferenceKind::Constructor | TypeReferenceKind::Unknown, _) => "Object",
        };
        let global = ast::identifier(global_name, DUMMY_SP);
        // The target's engines may lack `BigInt` and `Symbol`.
        let may_be_missing = matches!(kind, TypeReferenceKind::BigInt | TypeReferenceKind::Symbol)
            && !self.input.options.target.supports(Feature::Bigint);
        let mut value = if self.resolves_to_global(&global) && !may_be_missing {
            global.into()
        } else {
            ast::member_expr(ast::helper_expr("__global", DUMMY_SP), global_name)
        };
        self.bind_expr(&mut value);
        value
    }

    /// `__metadataType(function () { return root }, ...members)`. An imported `root` is read from a namespace instead,
    /// because importing an interface by name would be a link error.
    fn create_runtime_lookup(&mut self, root: Ident, members: &[Atom]) -> Expr {
        let mut arguments = if let Some(id) = self.scopes.find_binding(&root)
            && self.scopes[id].kind == BindingKind::Import
            && let Some(imported_name) = self.typescript.imports.imported_names.get(&root.sym).cloned()
        {
            let namespace = self.typescript.imports.get_or_create_namespace(id, &mut self.scopes);
            vec![
                self.scopes.create_reference(namespace, DUMMY_SP, Access::Read).into(),
                ast::string_literal(imported_name),
            ]
        } else {
            let mut getter =
                ast::function_expr(ast::function_node(Vec::new(), vec![ast::return_stmt(root.into())], DUMMY_SP));
            self.bind_expr(&mut getter);
            vec![getter]
        };
        arguments.extend(members.iter().map(|name| ast::string_literal(name.clone())));
        ast::call_expr(self.create_helper_reference("__metadataType", DUMMY_SP), arguments, DUMMY_SP)
    }
}
