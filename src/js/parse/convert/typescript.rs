//! Converts TypeScript's declarations. One that emits no code becomes an empty declaration with its name, because
//! the binder needs to know which names are types.

use swc_core::common::{Span, Spanned, util::take::Take};
use swc_core::ecma::ast::*;
use swc_next_ecma_ast::{
    self as flat, DeclData, ImportOrExportKind, TsEnumMemberNameData, TsModuleBodyData, TsModuleNameData,
    TsModuleReferenceData,
};

use super::types::create_keyword_type;
use super::{Context, Converter};

impl Converter<'_> {
    #[inline(never)]
    pub(super) fn convert_typescript_decl(&mut self, node: flat::Decl) -> Decl {
        let (ast, span) = (self.ast, self.get_span(node));
        match ast.decl_data(node) {
            DeclData::Class(class) if self.keeps_types => {
                let context = self.state.context | Context::AMBIENT;
                let ClassExpr { ident, class } =
                    self.with_context(context, |converter| converter.convert_class_expr(class));
                ClassDecl { ident: ident.unwrap_or_default(), declare: true, class }.into()
            }
            DeclData::Class(class) => {
                let ident = class.id(ast).map(|name| self.convert_type_name(name)).unwrap_or_default();
                ClassDecl { ident, declare: true, class: Box::new(Class { span, ..Class::default() }) }.into()
            }
            DeclData::TsFunction(signature) => {
                let FnExpr { ident, function } = self.convert_signature(signature);
                FnDecl { ident: ident.unwrap_or_default(), declare: signature.declare(ast), function }.into()
            }
            DeclData::TsTypeAliasDeclaration(alias) => Decl::TsTypeAlias(Box::new(TsTypeAliasDecl {
                span,
                declare: alias.declare(ast),
                id: self.convert_type_name(alias.id(ast)),
                type_params: self.convert_type_parameters(alias.type_parameters(ast)),
                type_ann: if self.keeps_types {
                    self.convert_type(alias.type_annotation(ast))
                } else {
                    Box::new(create_keyword_type(TsKeywordTypeKind::TsAnyKeyword, span))
                },
            })),
            DeclData::TsInterfaceDeclaration(interface) => Decl::TsInterface(self.convert_interface(interface)),
            DeclData::TsEnumDeclaration(decl) => Decl::TsEnum(self.convert_enum(decl)),
            DeclData::TsModuleDeclaration(decl) => Decl::TsModule(self.convert_namespace(decl)),
            DeclData::TsGlobalDeclaration(decl) => {
                let id = TsModuleName::Ident(self.convert_name(decl.id(ast)).into());
                let body = self.keeps_types.then(|| self.convert_namespace_block(decl.body(ast), true));
                Decl::TsModule(Box::new(TsModuleDecl { span, declare: true, global: true, namespace: false, id, body }))
            }
            // `convert_decl` handles variables and functions, and `convert_item` handles an alias where it is valid.
            DeclData::TsImportEqualsDeclaration(_) | DeclData::VariableDeclaration(_) | DeclData::Function(_) => {
                self.report_misplaced_module_decl(span);
                Decl::dummy()
            }
        }
    }

    pub(super) fn convert_signature(&mut self, node: flat::TsFunction) -> FnExpr {
        let ident = node.id(self.ast).map(|name| self.convert_type_name(name));
        let (span, return_type) = (self.get_span(node), self.convert_annotation(node.return_type(self.ast)));
        FnExpr { ident, function: Box::new(Function { span, return_type, body: None, ..Function::default() }) }
    }

    pub(super) fn convert_interface(&mut self, node: flat::TsInterfaceDeclaration) -> Box<TsInterfaceDecl> {
        let ast = self.ast;
        let mut interface = Box::new(TsInterfaceDecl {
            span: self.get_span(node),
            id: self.convert_type_name(node.id(ast)),
            declare: node.declare(ast),
            type_params: self.convert_type_parameters(node.type_parameters(ast)),
            extends: Vec::new(),
            body: TsInterfaceBody { span: self.get_span(node.body(ast)), body: Vec::new() },
        });
        if self.keeps_types {
            interface.extends = self.convert_list(node.extends(ast), |converter, base| TsExprWithTypeArgs {
                span: converter.get_span(base),
                expr: converter.convert_expr(base.expression(ast)),
                type_args: converter.convert_type_arguments(base.type_arguments(ast)),
            });
            interface.body.body = self.convert_type_members(node.body(ast).body(ast));
        }
        interface
    }

    fn convert_enum(&mut self, node: flat::TsEnumDeclaration) -> Box<TsEnumDecl> {
        let ast = self.ast;
        let id = self.convert_binding_name(node.id(ast));
        let members = self.convert_list(node.body(ast).members(ast), |converter, member| {
            let id = match ast.ts_enum_member_name_data(member.id(ast)) {
                TsEnumMemberNameData::IdentifierName(name) => {
                    if member.computed(ast) {
                        converter.report_error(converter.get_span(name), "An enum member name cannot be computed");
                    }
                    TsEnumMemberId::Ident(converter.convert_name(name).into())
                }
                TsEnumMemberNameData::StringLiteral(text) => TsEnumMemberId::Str(converter.convert_string(text)),
                TsEnumMemberNameData::TemplateLiteral(template) => {
                    let Tpl { span, exprs, mut quasis } = converter.convert_template(template, false);
                    if !exprs.is_empty() {
                        converter.report_error(span, "An enum member name cannot be computed");
                    }
                    let value = quasis.pop().and_then(|element| element.cooked).unwrap_or_default();
                    TsEnumMemberId::Str(Str { span, value, raw: None })
                }
            };
            let init = converter.with_context(converter.state.context | Context::FORBIDS_SUSPENSION, |converter| {
                converter.convert_optional_expr(member.initializer(ast))
            });
            TsEnumMember { span: converter.get_span(member), id, init }
        });
        let (declare, is_const) = (node.declare(ast), node.is_const(ast));
        Box::new(TsEnumDecl { span: self.get_span(node), declare, is_const, id, members })
    }

    /// `namespace a.b.c {}` becomes one `TsNamespaceDecl` for each name after the first.
    fn convert_namespace(&mut self, node: flat::TsModuleDeclaration) -> Box<TsModuleDecl> {
        let (ast, span, declare) = (self.ast, self.get_span(node), node.declare(self.ast));
        let create_decl = |id, body| Box::new(TsModuleDecl { span, declare, global: false, namespace: true, id, body });
        let mut name = match ast.ts_module_name_data(node.id(ast)) {
            TsModuleNameData::StringLiteral(path) => return create_decl(self.convert_string(path).into(), None),
            TsModuleNameData::BindingIdentifier(name) => TsEntityName::Ident(self.convert_type_name(name)),
            TsModuleNameData::TsQualifiedName(name) => self.convert_qualified_name(name),
        };
        let mut body = node.body(ast).map(|body| match ast.ts_module_body_data(body) {
            TsModuleBodyData::TsModuleBlock(block) => self.convert_namespace_block(block, declare),
            TsModuleBodyData::TsModuleDeclaration(inner) => {
                let decl = Decl::TsModule(self.convert_namespace(inner));
                TsModuleBlock { span, body: vec![ExportDecl { span, decl }.into()] }.into()
            }
        });
        loop {
            match name {
                TsEntityName::Ident(id) => return create_decl(id.into(), body),
                TsEntityName::TsQualifiedName(qualified) => {
                    let id = qualified.right.into();
                    body = body
                        .map(|body| TsNamespaceDecl { span, declare, global: false, id, body: Box::new(body) }.into());
                    name = qualified.left;
                }
            }
        }
    }

    fn convert_namespace_block(&mut self, node: flat::TsModuleBlock, is_ambient: bool) -> TsNamespaceBody {
        let (ast, span) = (self.ast, self.get_span(node));
        let mut context =
            self.state.context | Context::IN_FUNCTION | Context::FORBIDS_RETURN | Context::FORBIDS_SUSPENSION;
        if is_ambient {
            context |= Context::AMBIENT;
        }
        let body =
            self.with_context(context, |converter| converter.convert_items(node.directives(ast), node.body(ast)));
        self.keep_comments_before_brace(span);
        if !context.contains(Context::AMBIENT) {
            for decl in body.iter().filter_map(ModuleItem::as_module_decl) {
                if !matches!(decl, ModuleDecl::ExportDecl(_) | ModuleDecl::TsImportEquals(_)) {
                    self.report_misplaced_module_decl(decl.span());
                }
            }
        }
        TsModuleBlock { span, body }.into()
    }

    pub(super) fn convert_import_equals(
        &mut self,
        node: flat::TsImportEqualsDeclaration,
        span: Span,
        is_export: bool,
    ) -> ModuleDecl {
        let ast = self.ast;
        let id = self.convert_binding_name(node.id(ast));
        let module_ref = match ast.ts_module_reference_data(node.module_reference(ast)) {
            TsModuleReferenceData::TsTypeName(name) => self.convert_entity_name(name).into(),
            TsModuleReferenceData::TsExternalModuleReference(path) => {
                TsExternalModuleRef { span: self.get_span(path), expr: self.convert_string(path.expression(ast)) }
                    .into()
            }
        };
        let is_type_only = node.import_kind(ast) == ImportOrExportKind::Type;
        ModuleDecl::TsImportEquals(Box::new(TsImportEqualsDecl { span, is_export, is_type_only, id, module_ref }))
    }
}
