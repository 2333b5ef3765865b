//! Decides which parts of a class must be lowered.

use swc_core::ecma::ast::*;

use crate::js::lower::context::Context;
use crate::js::lower::queries;
use crate::options::target::Feature;

pub(in crate::js::lower) const PRIVATE_FEATURES: &[Feature] = &[
    Feature::ClassPrivateAccessor,
    Feature::ClassPrivateField,
    Feature::ClassPrivateMethod,
    Feature::ClassPrivateStaticAccessor,
    Feature::ClassPrivateStaticField,
    Feature::ClassPrivateStaticMethod,
];

pub(in crate::js::lower) const FEATURES: &[Feature] = &[
    Feature::Class,
    Feature::ClassField,
    Feature::ClassStaticBlocks,
    Feature::ClassStaticField,
    Feature::Decorators,
    Feature::NewTarget,
];

/// Returns the feature that `member` requires in addition to `Feature::Class`.
pub(in crate::js::lower) fn get_member_feature(member: &ClassMember) -> Option<Feature> {
    Some(match member {
        ClassMember::ClassProp(field) if field.is_static => Feature::ClassStaticField,
        ClassMember::ClassProp(_) => Feature::ClassField,
        ClassMember::PrivateProp(field) if field.is_static => Feature::ClassPrivateStaticField,
        ClassMember::PrivateProp(_) => Feature::ClassPrivateField,
        ClassMember::PrivateMethod(method) => match (method.kind, method.is_static) {
            (MethodKind::Method, false) => Feature::ClassPrivateMethod,
            (MethodKind::Method, true) => Feature::ClassPrivateStaticMethod,
            (_, false) => Feature::ClassPrivateAccessor,
            (_, true) => Feature::ClassPrivateStaticAccessor,
        },
        ClassMember::StaticBlock(_) => Feature::ClassStaticBlocks,
        ClassMember::AutoAccessor(_) => Feature::Decorators,
        _ => return None,
    })
}

pub(in crate::js::lower) fn get_decorators_mut(member: &mut ClassMember) -> Option<&mut Vec<Decorator>> {
    match member {
        ClassMember::Method(ClassMethod { function, .. })
        | ClassMember::PrivateMethod(PrivateMethod { function, .. }) => Some(&mut function.decorators),
        ClassMember::ClassProp(ClassProp { decorators, .. })
        | ClassMember::PrivateProp(PrivateProp { decorators, .. })
        | ClassMember::AutoAccessor(AutoAccessor { decorators, .. }) => Some(decorators),
        _ => None,
    }
}

pub(in crate::js::lower) fn get_public_key_mut(member: &mut ClassMember) -> Option<&mut PropName> {
    match member {
        ClassMember::Method(ClassMethod { key, .. })
        | ClassMember::ClassProp(ClassProp { key, .. })
        | ClassMember::AutoAccessor(AutoAccessor { key: Key::Public(key), .. }) => Some(key),
        _ => None,
    }
}

/// Returns the key of `member` if it must be evaluated at run time, exactly once and in source order.
pub(in crate::js::lower) fn get_dynamic_key_mut(member: &mut ClassMember) -> Option<&mut Expr> {
    get_public_key_mut(member)?.as_mut_computed().map(|key| &mut *key.expr).filter(|key| !key.is_lit())
}

#[derive(Clone, Copy)]
pub(super) struct ClassPlan {
    /// The class becomes a constructor function.
    pub becomes_function: bool,
    /// Only the constructor and the public methods stay in the class body. Lowering one field or private name lowers
    /// all of them, because their order is observable and moved code may reference any of them.
    pub lowers_members: bool,
    /// Public fields use assignment instead of definition (`useDefineForClassFields: false`).
    pub assigns_fields: bool,
    /// The initializers of instance fields run in the constructor.
    pub moves_instance_fields: bool,
    pub is_decorated: bool,
}

impl ClassPlan {
    pub fn analyze_class(class: &mut Class, cx: &Context) -> Self {
        let assigns_fields = cx.input.syntax.is_typescript() && cx.input.file.assign_class_fields;
        let becomes_function = cx.should_lower(Feature::Class);
        let mut is_decorated = !class.decorators.is_empty();
        let mut lowers_members = becomes_function;
        let (mut assigns_instance_fields, mut assigns_static_fields) = (false, false);
        // An auto-accessor or a private name in a computed key prevents moving only the assigned fields.
        let mut has_member_dependencies = false;
        for member in &mut class.body {
            is_decorated |= get_decorators_mut(member).is_some_and(|decorators| !decorators.is_empty());
            match member {
                ClassMember::ClassProp(field) if assigns_fields => {
                    assigns_instance_fields |= !field.is_static;
                    assigns_static_fields |= field.is_static;
                    lowers_members |=
                        field.is_static && field.value.is_some() && cx.should_lower(Feature::ClassStaticBlocks);
                }
                ClassMember::Constructor(constructor) => {
                    assigns_instance_fields |=
                        assigns_fields && constructor.params.iter().any(|param| param.is_ts_param_prop());
                }
                _ => lowers_members |= get_member_feature(member).is_some_and(|feature| cx.should_lower(feature)),
            }
            has_member_dependencies |= member.is_auto_accessor()
                || get_dynamic_key_mut(member).is_some_and(|key| queries::references_private_name(&*key));
        }
        lowers_members |= is_decorated && cx.should_lower(Feature::Decorators);
        lowers_members |=
            (assigns_instance_fields || assigns_static_fields) && (is_decorated || has_member_dependencies);
        Self {
            becomes_function,
            lowers_members,
            assigns_fields,
            moves_instance_fields: lowers_members || assigns_instance_fields,
            is_decorated: is_decorated && lowers_members,
        }
    }
}
