//! Converts type syntax, and the initializers that `typeof` can see, to [`Type`].

use swc_core::atoms::Atom;
use swc_core::ecma::ast::*;

use super::collect::Collector;
use super::model::{EntityName, Kinds, ObjectType, Root, Selector, Type};
use crate::js::ast;

/// A type that is nested more deeply is unresolved.
const MAX_TYPE_DEPTH: u32 = 48;

pub(super) fn get_entity_path(mut name: &TsEntityName) -> Vec<Atom> {
    let mut path = Vec::new();
    while let TsEntityName::TsQualifiedName(qualified) = name {
        path.push(qualified.right.sym.clone());
        name = &qualified.left;
    }
    path.extend(name.as_ident().map(|root| root.sym.clone()));
    path.reverse();
    path
}

pub(super) fn get_keyword_kinds(keyword: TsKeywordTypeKind) -> Kinds {
    use TsKeywordTypeKind::*;
    match keyword {
        TsNeverKeyword => Kinds::empty(),
        TsVoidKeyword => Kinds::VOID,
        TsUndefinedKeyword => Kinds::UNDEFINED,
        TsNullKeyword => Kinds::NULL,
        TsBooleanKeyword => Kinds::BOOLEAN,
        TsNumberKeyword => Kinds::NUMBER,
        TsBigIntKeyword => Kinds::BIGINT,
        TsStringKeyword => Kinds::STRING,
        TsSymbolKeyword => Kinds::SYMBOL,
        TsAnyKeyword | TsUnknownKeyword | TsObjectKeyword | TsIntrinsicKeyword => Kinds::OBJECT,
    }
}

pub(super) fn get_literal_kinds(literal: &TsLit) -> Kinds {
    match literal {
        TsLit::Number(_) => Kinds::NUMBER,
        TsLit::Str(_) | TsLit::Tpl(_) => Kinds::STRING,
        TsLit::Bool(_) => Kinds::BOOLEAN,
        TsLit::BigInt(_) => Kinds::BIGINT,
    }
}

impl ObjectType {
    /// `name` is `None` for a numeric or computed key.
    pub(super) fn add_property(&mut self, name: Option<&Atom>, value: Type, is_optional: bool) {
        self.key_kinds |= if name.is_some() { Kinds::STRING } else { Kinds::UNRESOLVED };
        let value = if is_optional { Type::create_union([value, Type::Kinds(Kinds::UNDEFINED)]) } else { value };
        self.properties.push((name.cloned().unwrap_or_default(), value));
    }
}

impl Collector {
    fn convert_nested(&mut self, convert: impl FnOnce(&mut Self) -> Type) -> Type {
        if self.type_depth >= MAX_TYPE_DEPTH {
            return Type::UNRESOLVED;
        }
        self.type_depth += 1;
        let converted = convert(self);
        self.type_depth -= 1;
        converted
    }

    pub fn convert_name(&self, name: &TsEntityName) -> EntityName {
        EntityName { root: Root::Scope(self.scope), path: get_entity_path(name) }
    }

    /// Returns `None` unless `expr` is a dotted name.
    pub fn convert_dotted_name(&self, mut expr: &Expr) -> Option<EntityName> {
        let mut path = Vec::new();
        while let Expr::Member(member) = expr {
            path.push(ast::get_static_property(&member.prop)?.clone());
            expr = &member.obj;
        }
        path.push(expr.as_ident()?.sym.clone());
        path.reverse();
        Some(EntityName { root: Root::Scope(self.scope), path })
    }

    pub fn convert_annotation(&mut self, annotation: Option<&TsTypeAnn>) -> Type {
        annotation.map_or(Type::UNRESOLVED, |annotation| self.convert_type(&annotation.type_ann))
    }

    pub fn convert_arguments(&mut self, arguments: Option<&TsTypeParamInstantiation>) -> Vec<Type> {
        arguments.map(|arguments| self.convert_types(&arguments.params)).unwrap_or_default()
    }

    fn convert_types(&mut self, types: &[Box<TsType>]) -> Vec<Type> {
        types.iter().map(|member| self.convert_type(member)).collect()
    }

    pub fn convert_type(&mut self, node: &TsType) -> Type {
        self.convert_nested(|this| match node {
            TsType::TsKeywordType(keyword) => Type::Kinds(get_keyword_kinds(keyword.kind)),
            TsType::TsLitType(literal) => Type::Kinds(get_literal_kinds(&literal.lit)),
            TsType::TsFnOrConstructorType(TsFnOrConstructorType::TsFnType(_)) => Type::Kinds(Kinds::FUNCTION),
            TsType::TsFnOrConstructorType(_) => Type::Kinds(Kinds::CONSTRUCTOR),
            TsType::TsTypeRef(reference) => Type::Reference(
                this.convert_name(&reference.type_name),
                this.convert_arguments(reference.type_params.as_deref()),
            ),
            TsType::TsImportType(TsImportType { arg, qualifier, type_args, .. }) => {
                let path = qualifier.as_ref().map(get_entity_path).unwrap_or_default();
                let root = Root::Import(this.add_import(arg));
                Type::Reference(EntityName { root, path }, this.convert_arguments(type_args.as_deref()))
            }
            TsType::TsTypeQuery(TsTypeQuery { expr_name: TsTypeQueryExpr::TsEntityName(name), .. }) => {
                Type::Query(this.convert_name(name))
            }
            TsType::TsTypeLit(literal) => Type::Object(Box::new(this.convert_members(&literal.members))),
            TsType::TsArrayType(array) => Type::Array(Box::new(this.convert_type(&array.elem_type))),
            TsType::TsTupleType(tuple) => {
                let elements = tuple.elem_types.iter().map(|element| this.convert_type(&element.ty));
                Type::Array(Box::new(Type::create_union(elements)))
            }
            TsType::TsUnionOrIntersectionType(TsUnionOrIntersectionType::TsUnionType(union)) => {
                Type::create_union(this.convert_types(&union.types))
            }
            TsType::TsUnionOrIntersectionType(TsUnionOrIntersectionType::TsIntersectionType(intersection)) => {
                Type::Intersection(this.convert_types(&intersection.types))
            }
            // Whichever branch applies, the result is right if both have the same kind.
            TsType::TsConditionalType(TsConditionalType { true_type, false_type, .. }) => {
                Type::create_union([this.convert_type(true_type), this.convert_type(false_type)])
            }
            TsType::TsParenthesizedType(TsParenthesizedType { type_ann, .. })
            | TsType::TsTypeOperator(TsTypeOperator {
                op: TsTypeOperatorOp::ReadOnly | TsTypeOperatorOp::Unique,
                type_ann,
                ..
            }) => this.convert_type(type_ann),
            TsType::TsTypeOperator(keyof) => Type::Select(Box::new(this.convert_type(&keyof.type_ann)), Selector::Keys),
            TsType::TsIndexedAccessType(access) => {
                Type::Select(Box::new(this.convert_type(&access.obj_type)), convert_index(&access.index_type))
            }
            TsType::TsMappedType(_) | TsType::TsThisType(_) => Type::OBJECT,
            _ => Type::UNRESOLVED,
        })
    }

    pub fn convert_members(&mut self, members: &[TsTypeElement]) -> ObjectType {
        let mut object = ObjectType::default();
        for member in members {
            let (key, is_computed, value, is_optional) = match member {
                TsTypeElement::TsCallSignatureDecl(_) => {
                    object.signatures |= Kinds::FUNCTION;
                    continue;
                }
                TsTypeElement::TsConstructSignatureDecl(_) => {
                    object.signatures |= Kinds::CONSTRUCTOR;
                    continue;
                }
                TsTypeElement::TsPropertySignature(signature) => (
                    &signature.key,
                    signature.computed,
                    self.convert_annotation(signature.type_ann.as_deref()),
                    signature.optional,
                ),
                TsTypeElement::TsGetterSignature(signature) => {
                    (&signature.key, signature.computed, self.convert_annotation(signature.type_ann.as_deref()), false)
                }
                TsTypeElement::TsMethodSignature(signature) => {
                    (&signature.key, signature.computed, Type::Kinds(Kinds::FUNCTION), signature.optional)
                }
                TsTypeElement::TsSetterSignature(_) | TsTypeElement::TsIndexSignature(_) => {
                    object.add_property(None, Type::UNRESOLVED, false);
                    continue;
                }
            };
            let name = match &**key {
                Expr::Ident(name) if !is_computed => Some(&name.sym),
                other => ast::get_string_value(other).and_then(|text| text.as_atom()),
            };
            object.add_property(name, value, is_optional);
        }
        object
    }

    /// Returns the type that `expr` has as the initializer of a variable.
    pub fn infer_type(&mut self, expr: &Expr) -> Type {
        self.convert_nested(|this| match expr {
            Expr::Lit(Lit::Str(_)) | Expr::Tpl(_) => Type::Kinds(Kinds::STRING),
            Expr::Lit(Lit::Num(_)) => Type::Kinds(Kinds::NUMBER),
            Expr::Lit(Lit::Bool(_)) => Type::Kinds(Kinds::BOOLEAN),
            Expr::Lit(Lit::BigInt(_)) => Type::Kinds(Kinds::BIGINT),
            Expr::Lit(Lit::Null(_)) => Type::Kinds(Kinds::NULL),
            Expr::Class(_) => Type::Kinds(Kinds::CONSTRUCTOR),
            Expr::Fn(_) | Expr::Arrow(_) => Type::Kinds(Kinds::FUNCTION),
            Expr::Unary(UnaryExpr { op: UnaryOp::Minus, arg: expr, .. })
            | Expr::TsConstAssertion(TsConstAssertion { expr, .. })
            | Expr::TsSatisfies(TsSatisfiesExpr { expr, .. }) => this.infer_type(expr),
            Expr::TsAs(TsAsExpr { type_ann, .. }) | Expr::TsTypeAssertion(TsTypeAssertion { type_ann, .. }) => {
                this.convert_type(type_ann)
            }
            Expr::Array(array) => {
                let infer_element = |element: &ExprOrSpread| match (this.infer_type(&element.expr), element.spread) {
                    (spread, Some(_)) => Type::Select(Box::new(spread), Selector::Element),
                    (element, None) => element,
                };
                Type::Array(Box::new(Type::create_union(array.elems.iter().flatten().map(infer_element))))
            }
            Expr::Object(literal) => this.infer_object_type(literal),
            Expr::Call(CallExpr { callee: Callee::Expr(callee), args, .. })
                if let [argument] = &args[..]
                    && this.convert_dotted_name(callee).is_some_and(|name| name.path == ["Object", "freeze"]) =>
            {
                this.infer_type(&argument.expr)
            }
            _ => this.convert_dotted_name(expr).map_or(Type::UNRESOLVED, Type::Query),
        })
    }

    fn infer_object_type(&mut self, literal: &ObjectLit) -> Type {
        let mut object = ObjectType::default();
        for property in &literal.props {
            match property {
                PropOrSpread::Spread(spread) => object.bases.push(self.infer_type(&spread.expr)),
                PropOrSpread::Prop(property) => match &**property {
                    Prop::KeyValue(pair) => {
                        object.add_property(ast::get_static_key(&pair.key), self.infer_type(&pair.value), false);
                    }
                    Prop::Shorthand(name) => {
                        object.add_property(Some(&name.sym), self.infer_type(&name.clone().into()), false);
                    }
                    _ => object.add_property(None, Type::UNRESOLVED, false),
                },
            }
        }
        Type::Object(Box::new(object))
    }

    /// An enum member is a number unless its initializer is a constant string.
    pub fn infer_enum_member_type(&mut self, mut initializer: &Expr) -> Type {
        loop {
            initializer = match initializer {
                Expr::Lit(Lit::Str(_)) | Expr::Tpl(_) => return Type::Kinds(Kinds::STRING),
                Expr::Bin(sum) if sum.op == BinaryOp::Add => {
                    if matches!(*sum.right, Expr::Lit(Lit::Str(_)) | Expr::Tpl(_)) { &sum.right } else { &sum.left }
                }
                other => {
                    return match self.convert_dotted_name(other) {
                        Some(name) => Type::EnumInitializer(name),
                        None => Type::Kinds(Kinds::NUMBER),
                    };
                }
            };
        }
    }
}

fn convert_index(index: &TsType) -> Selector {
    match index {
        TsType::TsLitType(TsLitType { lit: TsLit::Str(name), .. }) => {
            Selector::Property(name.value.to_atom_lossy().into_owned())
        }
        TsType::TsLitType(TsLitType { lit: TsLit::Number(_), .. })
        | TsType::TsKeywordType(TsKeywordType { kind: TsKeywordTypeKind::TsNumberKeyword, .. }) => Selector::Element,
        // If all properties have one kind, any subset of them has it too.
        _ => Selector::AllProperties,
    }
}
