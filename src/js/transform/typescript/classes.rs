//! TypeScript's syntax in classes. `lower` implements what the binder records here.

use swc_core::ecma::ast::*;

use crate::js::semantic::bind::Binder;

impl Binder<'_> {
    pub fn uses_legacy_decorators(&self) -> bool {
        self.typescript.is_enabled && self.input.file.experimental_decorators
    }

    /// Removes the overloads, abstract members and other members of `class` that generate no code.
    pub fn erase_type_only_members(&self, class: &mut Class) {
        class.body.retain(|member| match member {
            ClassMember::Constructor(constructor) => constructor.body.is_some(),
            ClassMember::Method(ClassMethod { function, .. })
            | ClassMember::PrivateMethod(PrivateMethod { function, .. }) => function.body.is_some(),
            ClassMember::ClassProp(field) => {
                !(field.declare || field.is_abstract) || self.uses_legacy_decorators() && !field.decorators.is_empty()
            }
            ClassMember::AutoAccessor(accessor) => !accessor.is_abstract,
            ClassMember::TsIndexSignature(_) | ClassMember::Empty(_) => false,
            ClassMember::PrivateProp(_) | ClassMember::StaticBlock(_) => true,
        });
    }

    /// Binds or rejects the parameter decorators of `member`, and records whether it needs lowering.
    pub fn bind_typescript_member_syntax(&mut self, member: &mut ClassMember) {
        if self.typescript.is_enabled {
            self.info.has_typescript_classes |= match &*member {
                ClassMember::Constructor(constructor) => {
                    constructor.params.iter().any(ParamOrTsParamProp::is_ts_param_prop)
                }
                ClassMember::ClassProp(_) => self.input.file.assign_class_fields,
                _ => false,
            };
        }
        if self.uses_legacy_decorators() {
            self.info.has_typescript_classes |= has_decorators(member);
            for decorators in iter_parameter_decorators(member) {
                self.info.has_typescript_classes |= !decorators.is_empty();
                self.bind_decorators(decorators);
            }
        } else if self.is_first_pass()
            && let Some(decorator) = iter_parameter_decorators(member).flatten().next()
        {
            let text = if self.typescript.is_enabled {
                "Parameter decorators only work when experimental decorators are enabled"
            } else {
                "Parameter decorators are not allowed in JavaScript"
            };
            self.reporter.report_error(decorator.span, text);
        }
    }
}

fn has_decorators(member: &ClassMember) -> bool {
    match member {
        ClassMember::Method(method) => !method.function.decorators.is_empty(),
        ClassMember::ClassProp(field) => !field.decorators.is_empty(),
        ClassMember::AutoAccessor(accessor) => !accessor.decorators.is_empty(),
        _ => false,
    }
}

/// Yields the decorator list of each parameter of `member`.
fn iter_parameter_decorators(member: &mut ClassMember) -> impl Iterator<Item = &mut Vec<Decorator>> {
    let (method_params, constructor_params): (&mut [Param], &mut [ParamOrTsParamProp]) = match member {
        ClassMember::Method(method) => (&mut method.function.params, &mut []),
        ClassMember::Constructor(constructor) => (&mut [], &mut constructor.params),
        _ => (&mut [], &mut []),
    };
    let constructor_decorators = constructor_params.iter_mut().map(|param| match param {
        ParamOrTsParamProp::Param(param) => &mut param.decorators,
        ParamOrTsParamProp::TsParamProp(property) => &mut property.decorators,
    });
    method_params.iter_mut().map(|param| &mut param.decorators).chain(constructor_decorators)
}
