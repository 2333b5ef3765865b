//! The entries that `emitDecoratorMetadata` gives each decorated member, as tsc serializes them.

use rustc_hash::FxHashMap;
use swc_core::atoms::Atom;
use swc_core::ecma::ast::*;

use super::convert::{get_entity_path, get_keyword_kinds, get_literal_kinds};
use super::evaluate::classify_kinds;
use crate::js::ast;
use crate::options::TypeReferenceKind;

/// The run-time value that represents a type. `path` is the type's name if `kind` is `Constructor` or `Unknown`.
#[derive(Clone, PartialEq)]
pub(crate) struct SerializedType {
    pub kind: TypeReferenceKind,
    pub path: Vec<Atom>,
}

impl From<TypeReferenceKind> for SerializedType {
    fn from(kind: TypeReferenceKind) -> Self {
        Self { kind, path: Vec::new() }
    }
}

#[derive(Default)]
pub(crate) struct Metadata {
    /// The index in the class body. The entries of a constructor belong to the class.
    pub member_index: usize,
    pub value_type: Option<SerializedType>,
    pub parameter_types: Option<Vec<SerializedType>>,
    pub return_type: Option<SerializedType>,
}

/// Whether `decorator` is a metadata entry, which the binder appends as a decorator without a source position.
pub(crate) fn is_metadata_decorator(decorator: &Decorator) -> bool {
    ast::is_generated_span(decorator.span)
}

struct Serializer<'a> {
    strict_null_checks: bool,
    classify: &'a mut dyn FnMut(&TsTypeRef) -> TypeReferenceKind,
}

/// Calls `classify` for every type name that the result can depend on, regardless of what `classify` returns for other
/// names.
pub(crate) fn collect_metadata(
    class: &Class,
    strict_null_checks: bool,
    classify: &mut dyn FnMut(&TsTypeRef) -> TypeReferenceKind,
) -> Vec<Metadata> {
    let mut serializer = Serializer { strict_null_checks, classify };
    let accessors =
        class.body.iter().filter_map(ClassMember::as_method).filter(|method| method.kind != MethodKind::Method);
    let accessors: FxHashMap<_, _> =
        accessors.filter_map(|method| Some((get_accessor_key(method, method.kind)?, &*method.function))).collect();
    let mut entries = Vec::new();
    for (member_index, member) in class.body.iter().enumerate() {
        let mut metadata = Metadata { member_index, ..Metadata::default() };
        match member {
            ClassMember::ClassProp(ClassProp { decorators, type_ann, .. })
            | ClassMember::AutoAccessor(AutoAccessor { decorators, type_ann, .. })
                if !decorators.is_empty() =>
            {
                metadata.value_type = Some(serializer.serialize_annotation(type_ann.as_deref()));
            }
            ClassMember::Constructor(Constructor { params, body: Some(_), .. })
                if !class.decorators.is_empty() || params.iter().any(is_decorated_parameter) =>
            {
                metadata.parameter_types =
                    Some(params.iter().map(|param| serializer.serialize_constructor_parameter(param)).collect());
            }
            ClassMember::Method(method @ ClassMethod { function, .. })
                if !function.decorators.is_empty()
                    || function.params.iter().any(|param| !param.decorators.is_empty()) =>
            {
                let find_accessor = |kind| {
                    if method.kind == kind {
                        Some(&**function)
                    } else {
                        accessors.get(&get_accessor_key(method, kind)?).copied()
                    }
                };
                let mut parameters = &function.params;
                if method.kind == MethodKind::Method {
                    metadata.value_type = Some(TypeReferenceKind::Function.into());
                    metadata.return_type = Some(serializer.serialize_return_type(function));
                } else {
                    parameters = find_accessor(MethodKind::Setter).map_or(parameters, |setter| &setter.params);
                    let annotation = parameters.first().and_then(|parameter| get_annotation(&parameter.pat));
                    let annotation = annotation.or_else(|| find_accessor(MethodKind::Getter)?.return_type.as_deref());
                    metadata.value_type = Some(serializer.serialize_annotation(annotation));
                }
                metadata.parameter_types =
                    Some(parameters.iter().map(|param| serializer.serialize_parameter(&param.pat)).collect());
            }
            _ => continue,
        }
        entries.push(metadata);
    }
    entries
}

#[derive(PartialEq, Eq, Hash)]
struct AccessorKey {
    name: Atom,
    /// `name` is the variable in a computed key.
    is_variable: bool,
    is_static: bool,
    is_getter: bool,
}

/// Returns the key of the accessor of `kind` that pairs with `method`.
fn get_accessor_key(method: &ClassMethod, kind: MethodKind) -> Option<AccessorKey> {
    let (name, is_variable) = match &method.key {
        PropName::Num(number) => (number.value.to_string().into(), false),
        PropName::Computed(key) if let Expr::Ident(variable) = &*key.expr => (variable.sym.clone(), true),
        key => (ast::get_static_key(key)?.clone(), false),
    };
    Some(AccessorKey { name, is_variable, is_static: method.is_static, is_getter: kind == MethodKind::Getter })
}

fn is_decorated_parameter(parameter: &ParamOrTsParamProp) -> bool {
    let (ParamOrTsParamProp::Param(Param { decorators, .. })
    | ParamOrTsParamProp::TsParamProp(TsParamProp { decorators, .. })) = parameter;
    !decorators.is_empty()
}

fn get_annotation(pattern: &Pat) -> Option<&TsTypeAnn> {
    match pattern {
        Pat::Ident(BindingIdent { type_ann, .. })
        | Pat::Array(ArrayPat { type_ann, .. })
        | Pat::Object(ObjectPat { type_ann, .. }) => type_ann.as_deref(),
        Pat::Rest(rest) => rest.type_ann.as_deref().or_else(|| get_annotation(&rest.arg)),
        Pat::Assign(default) => get_annotation(&default.left),
        Pat::Expr(_) | Pat::Invalid(_) => None,
    }
}

impl Serializer<'_> {
    fn serialize_constructor_parameter(&mut self, parameter: &ParamOrTsParamProp) -> SerializedType {
        match parameter {
            ParamOrTsParamProp::Param(parameter) => self.serialize_parameter(&parameter.pat),
            ParamOrTsParamProp::TsParamProp(property) => match &property.param {
                TsParamPropParam::Ident(name) => self.serialize_annotation(name.type_ann.as_deref()),
                TsParamPropParam::Assign(default) => self.serialize_parameter(&default.left),
            },
        }
    }

    /// A rest parameter has the type of its elements.
    fn serialize_parameter(&mut self, pattern: &Pat) -> SerializedType {
        let annotation = get_annotation(pattern);
        match annotation.map(|annotation| &*annotation.type_ann) {
            _ if !pattern.is_rest() => self.serialize_annotation(annotation),
            Some(TsType::TsArrayType(array)) => self.serialize_type(&array.elem_type),
            Some(TsType::TsTypeRef(TsTypeRef { type_params: Some(arguments), .. }))
                if let [element] = &arguments.params[..] =>
            {
                self.serialize_type(element)
            }
            _ => TypeReferenceKind::Object.into(),
        }
    }

    fn serialize_return_type(&mut self, function: &Function) -> SerializedType {
        match &function.return_type {
            Some(annotation) => self.serialize_type(&annotation.type_ann),
            None if function.is_async && !function.is_generator => TypeReferenceKind::Promise.into(),
            None => TypeReferenceKind::Undefined.into(),
        }
    }

    fn serialize_annotation(&mut self, annotation: Option<&TsTypeAnn>) -> SerializedType {
        annotation.map_or(TypeReferenceKind::Object.into(), |annotation| self.serialize_type(&annotation.type_ann))
    }

    fn serialize_type(&mut self, node: &TsType) -> SerializedType {
        let kind = match skip_parentheses(node) {
            TsType::TsKeywordType(keyword) => classify_kinds(get_keyword_kinds(keyword.kind)),
            TsType::TsLitType(literal) => classify_kinds(get_literal_kinds(&literal.lit)),
            TsType::TsFnOrConstructorType(_) => TypeReferenceKind::Function,
            TsType::TsArrayType(_) | TsType::TsTupleType(_) => TypeReferenceKind::Array,
            TsType::TsTypePredicate(predicate) if predicate.asserts => TypeReferenceKind::Undefined,
            TsType::TsTypePredicate(_) => TypeReferenceKind::Boolean,
            TsType::TsTypeRef(reference) => match (self.classify)(reference) {
                kind @ (TypeReferenceKind::Constructor | TypeReferenceKind::Unknown) => {
                    return SerializedType { kind, path: get_entity_path(&reference.type_name) };
                }
                kind => kind,
            },
            TsType::TsTypeOperator(TsTypeOperator { op: TsTypeOperatorOp::ReadOnly, type_ann, .. }) => {
                return self.serialize_type(type_ann);
            }
            TsType::TsUnionOrIntersectionType(TsUnionOrIntersectionType::TsUnionType(union)) => {
                return self.serialize_members(&union.types, false);
            }
            TsType::TsUnionOrIntersectionType(TsUnionOrIntersectionType::TsIntersectionType(intersection)) => {
                return self.serialize_members(&intersection.types, true);
            }
            TsType::TsConditionalType(choice) => {
                return self.serialize_members([&choice.true_type, &choice.false_type], false);
            }
            _ => TypeReferenceKind::Object,
        };
        kind.into()
    }

    /// Returns the value that all `members` of a union or an intersection share, or else `Object`.
    fn serialize_members<'t>(
        &mut self,
        members: impl IntoIterator<Item = &'t Box<TsType>>,
        is_intersection: bool,
    ) -> SerializedType {
        use TsKeywordTypeKind::*;
        let mut serialized = Vec::new();
        for member in members {
            match skip_parentheses(member).as_ts_keyword_type().map(|keyword| keyword.kind) {
                Some(TsNeverKeyword) if is_intersection => return TypeReferenceKind::Undefined.into(),
                Some(TsNeverKeyword) => {}
                Some(TsUnknownKeyword) if is_intersection => {}
                Some(TsNullKeyword | TsUndefinedKeyword) if !self.strict_null_checks => {}
                _ => serialized.push(self.serialize_type(member)),
            }
        }
        let Some(last) = serialized.pop() else { return TypeReferenceKind::Undefined.into() };
        if serialized.iter().all(|other| *other == last) { last } else { TypeReferenceKind::Object.into() }
    }
}

fn skip_parentheses(mut node: &TsType) -> &TsType {
    while let TsType::TsParenthesizedType(parenthesized) = node {
        node = &parenthesized.type_ann;
    }
    node
}
