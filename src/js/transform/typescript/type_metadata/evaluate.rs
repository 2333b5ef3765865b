//! Computes the [`Kinds`] of a type, and from those the value that decorator metadata has for its name.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use swc_core::atoms::Atom;

use super::TypeLoader;
use super::lookup::{DeclarationSpace, Entity, Resolution, SymbolRef};
use super::model::{EntityName, Kinds, ModuleTypes, ObjectType, Root, Selector, Symbol, Type};
use crate::options::TypeReferenceKind;

/// Limits on the stack and the time for one name, whose declarations may be cyclic.
const MAX_DEPTH: u32 = 128;
const MAX_STEPS: u32 = 20_000;

pub(super) struct Evaluator<'a> {
    pub loader: &'a dyn TypeLoader,
    strict_null_checks: bool,
    depth: u32,
    remaining_steps: u32,
    /// The declared type of each symbol that was classified.
    declared_kinds: FxHashMap<*const Symbol, Kinds>,
}

/// The module that contains a type, and the type arguments of the alias or interface around that type.
#[derive(Clone, Copy)]
struct Environment<'a> {
    module: &'a Arc<ModuleTypes>,
    arguments: Option<(&'a [Type], &'a Environment<'a>)>,
}

/// The selectors to apply to a type, first to last.
type Selection<'a> = Option<&'a SelectorList<'a>>;

struct SelectorList<'a> {
    first: &'a Selector,
    rest: Selection<'a>,
}

impl<'a> Evaluator<'a> {
    pub fn new(loader: &'a dyn TypeLoader, strict_null_checks: bool) -> Self {
        Self { loader, strict_null_checks, depth: 0, remaining_steps: 0, declared_kinds: FxHashMap::default() }
    }

    /// Runs `work` one level deeper. Returns `None` once `MAX_DEPTH` or `MAX_STEPS` is reached.
    pub fn with_depth_limit<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_DEPTH || self.remaining_steps == 0 {
            self.remaining_steps = 0;
            return None;
        }
        (self.depth, self.remaining_steps) = (self.depth + 1, self.remaining_steps - 1);
        let result = work(self);
        self.depth -= 1;
        Some(result)
    }

    /// Classifies `name`, which is in a decorated signature of `module`.
    pub fn classify_name(&mut self, module: &Arc<ModuleTypes>, name: &EntityName) -> TypeReferenceKind {
        self.remaining_steps = MAX_STEPS;
        let resolution = self.resolve_name(module, name, DeclarationSpace::Type);
        let declaration = match resolution.entity {
            Entity::Symbol(declaration) => declaration,
            Entity::Global => return classify_global(&name.path),
            Entity::Unresolved if !resolution.is_type_only => {
                // A local value may have the name of an imported type.
                let is_shadowed =
                    matches!(self.resolve_name(module, name, DeclarationSpace::Value).entity, Entity::Symbol(_));
                return if is_shadowed { TypeReferenceKind::Object } else { TypeReferenceKind::Unknown };
            }
            Entity::Unresolved | Entity::Module(_) => return TypeReferenceKind::Object,
        };
        let symbol = declaration.symbol();
        let value = self.resolve_name(module, name, DeclarationSpace::Value);
        let has_value = matches!(&value.entity, Entity::Symbol(value) if std::ptr::eq(value.symbol(), symbol));
        let value_kinds = if has_value { self.evaluate_value(&declaration, None) } else { Kinds::empty() };
        if value_kinds.contains(Kinds::CONSTRUCTOR) {
            return if value.is_type_only { TypeReferenceKind::Function } else { TypeReferenceKind::Constructor };
        }
        let kinds = match self.declared_kinds.get(&std::ptr::from_ref(symbol)) {
            Some(&kinds) => kinds,
            None => {
                self.remaining_steps = MAX_STEPS;
                let environment = Environment { module: &declaration.module, arguments: None };
                let kinds = self.evaluate_merged(&symbol.declared_types, environment, None);
                *self.declared_kinds.entry(symbol).or_insert(kinds)
            }
        };
        let kind = classify_kinds(kinds);
        let is_unresolved_enum = symbol.members.is_some() && kinds.contains(Kinds::UNRESOLVED);
        let needs_value = value_kinds.contains(Kinds::UNRESOLVED) || has_value && is_unresolved_enum;
        if kind == TypeReferenceKind::Object && needs_value && !value.is_type_only {
            return TypeReferenceKind::Unknown;
        }
        kind
    }

    /// Whether `name` is declared, but only as a type or as a namespace of types.
    pub fn is_type_only(&mut self, module: &Arc<ModuleTypes>, name: &EntityName) -> bool {
        self.remaining_steps = MAX_STEPS;
        match self.resolve_path(module, name.root, &name.path, DeclarationSpace::Value) {
            Some(Resolution { entity: Entity::Global, .. }) => [DeclarationSpace::Type, DeclarationSpace::Namespace]
                .into_iter()
                .any(|space| matches!(self.resolve_name(module, name, space).entity, Entity::Symbol(_))),
            Some(value) => value.is_type_only,
            None => true,
        }
    }

    fn evaluate_type(&mut self, node: &Type, environment: Environment, selection: Selection) -> Kinds {
        self.with_depth_limit(|this| this.evaluate_node(node, environment, selection)).unwrap_or(Kinds::UNRESOLVED)
    }

    fn evaluate_node(&mut self, node: &Type, environment: Environment, selection: Selection) -> Kinds {
        match (node, selection) {
            (Type::Kinds(kinds), None) if self.strict_null_checks => *kinds,
            // Without `strictNullChecks`, every type includes `null` and `undefined`.
            (Type::Kinds(kinds), None) => *kinds - Kinds::NULLISH,
            (Type::Kinds(kinds), Some(_)) if Kinds::NULLISH.contains(*kinds) => Kinds::empty(),
            (Type::Reference(name, arguments), _) => self.evaluate_reference(name, arguments, environment, selection),
            (Type::Query(name), _) => self.evaluate_query(environment.module, name.root, &name.path, selection),
            (Type::EnumInitializer(name), None) => {
                match self.evaluate_query(environment.module, name.root, &name.path, None) {
                    kinds @ (Kinds::STRING | Kinds::UNRESOLVED) => kinds,
                    _ => Kinds::NUMBER,
                }
            }
            (Type::Union(members), _) | (Type::Intersection(members), Some(_)) => {
                union_kinds(members.iter().map(|member| self.evaluate_type(member, environment, selection)))
            }
            (Type::Intersection(members), None) => {
                intersect_kinds(members.iter().map(|member| self.evaluate_type(member, environment, None)))
            }
            (Type::Array(element), _) => self.evaluate_array(element, environment, selection),
            (Type::Object(object), _) => self.evaluate_object(object, environment, selection),
            (Type::Select(object, first), rest) => {
                let kinds = self.evaluate_type(object, environment, Some(&SelectorList { first, rest }));
                if kinds.is_empty() { Kinds::UNRESOLVED } else { kinds }
            }
            (Type::Parameter(index, constraint), _) => {
                if let (Some(index), Some((arguments, outer))) = (index, environment.arguments)
                    && let Some(argument) = arguments.get(*index)
                {
                    return self.evaluate_type(argument, *outer, selection);
                }
                // Only a primitive constraint decides the kind of a type parameter.
                let kinds = self.evaluate_type(constraint, environment, selection);
                if Kinds::PRIMITIVE.contains(kinds) { kinds } else { Kinds::OBJECT }
            }
            (Type::Kinds(_) | Type::EnumInitializer(_), Some(_)) => Kinds::UNRESOLVED,
        }
    }

    fn evaluate_merged(&mut self, declarations: &[Type], environment: Environment, selection: Selection) -> Kinds {
        let kinds: Kinds = declarations.iter().map(|node| self.evaluate_type(node, environment, selection)).collect();
        // One declaration of an interface may add a signature to the others.
        if declarations.len() > 1 && selection.is_none() && kinds.intersects(Kinds::SIGNATURES) {
            return kinds & Kinds::SIGNATURES;
        }
        kinds
    }

    fn evaluate_array(&mut self, element: &Type, environment: Environment, selection: Selection) -> Kinds {
        match selection {
            None => Kinds::ARRAY,
            Some(SelectorList { first: Selector::Element, rest }) => self.evaluate_type(element, environment, *rest),
            Some(_) => Kinds::UNRESOLVED,
        }
    }

    fn evaluate_object(&mut self, object: &ObjectType, environment: Environment, selection: Selection) -> Kinds {
        let direct_kinds = match selection {
            None => object.signatures,
            Some(SelectorList { first: Selector::Keys, .. }) => object.key_kinds,
            Some(SelectorList { first: Selector::Property(name), rest }) => {
                match object.properties.iter().rfind(|(key, _)| key == name) {
                    Some((_, value)) => return self.evaluate_type(value, environment, *rest),
                    None => Kinds::empty(),
                }
            }
            Some(SelectorList { first: Selector::AllProperties | Selector::Element, rest }) => {
                union_kinds(object.properties.iter().map(|(_, value)| self.evaluate_type(value, environment, *rest)))
            }
        };
        let kinds =
            direct_kinds | object.bases.iter().map(|base| self.evaluate_type(base, environment, selection)).collect();
        match selection {
            Some(_) => kinds,
            None if kinds.intersects(Kinds::SIGNATURES) => kinds & Kinds::SIGNATURES,
            None => Kinds::OBJECT,
        }
    }

    fn evaluate_reference(
        &mut self,
        name: &EntityName,
        arguments: &[Type],
        environment: Environment,
        selection: Selection,
    ) -> Kinds {
        match (self.resolve_name(environment.module, name, DeclarationSpace::Type).entity, &name.path[..]) {
            (Entity::Symbol(declaration), _) => {
                let declared_types = &declaration.symbol().declared_types[..];
                let inner = match declared_types {
                    [Type::Parameter(..)] => environment,
                    _ => Environment { module: &declaration.module, arguments: Some((arguments, &environment)) },
                };
                self.evaluate_merged(declared_types, inner, selection)
            }
            (Entity::Global, [name]) => self.evaluate_global(name, arguments, environment, selection),
            _ => Kinds::UNRESOLVED,
        }
    }

    /// Evaluates the types of TypeScript's standard library that are not plain objects.
    fn evaluate_global(
        &mut self,
        name: &str,
        arguments: &[Type],
        environment: Environment,
        selection: Selection,
    ) -> Kinds {
        match (name, arguments) {
            ("Array" | "ReadonlyArray", [element]) => self.evaluate_array(element, environment, selection),
            ("Readonly" | "Partial" | "Required" | "NoInfer", [inner]) => {
                self.evaluate_type(inner, environment, selection)
            }
            ("Pick" | "Omit", [inner, _]) if selection.is_some() => self.evaluate_type(inner, environment, selection),
            ("NonNullable", [inner]) => self.evaluate_type(inner, environment, selection) - Kinds::NULLISH,
            _ if selection.is_some() => Kinds::UNRESOLVED,
            ("Exclude", [inner, excluded]) => {
                self.evaluate_type(inner, environment, None)
                    - (self.evaluate_type(excluded, environment, None) & Kinds::NULLISH)
            }
            ("Extract", [_, _]) => {
                intersect_kinds(arguments.iter().map(|argument| self.evaluate_type(argument, environment, None)))
            }
            ("Uppercase" | "Lowercase" | "Capitalize" | "Uncapitalize", [_]) => Kinds::STRING,
            _ if is_global_function_type(name) => Kinds::FUNCTION,
            _ => Kinds::OBJECT,
        }
    }

    /// Evaluates `typeof` of the dotted name `path`.
    fn evaluate_query(&mut self, module: &Arc<ModuleTypes>, root: Root, path: &[Atom], selection: Selection) -> Kinds {
        let entity = self.resolve_path(module, root, path, DeclarationSpace::Value).map(|resolution| resolution.entity);
        match (entity, path) {
            (Some(Entity::Symbol(declaration)), _) => self.evaluate_value(&declaration, selection),
            (_, [prefix @ .., name]) if !prefix.is_empty() => {
                let selection = SelectorList { first: &Selector::Property(name.clone()), rest: selection };
                let kinds = self.with_depth_limit(|this| this.evaluate_query(module, root, prefix, Some(&selection)));
                kinds.filter(|kinds| !kinds.is_empty()).unwrap_or(Kinds::UNRESOLVED)
            }
            _ => Kinds::UNRESOLVED,
        }
    }

    fn evaluate_value(&mut self, declaration: &SymbolRef, selection: Selection) -> Kinds {
        let environment = Environment { module: &declaration.module, arguments: None };
        let value_type = declaration.symbol().value_type.as_ref();
        value_type.map_or(Kinds::UNRESOLVED, |node| self.evaluate_type(node, environment, selection))
    }
}

/// To tsc, a union of two array types or of two function types is neither an array nor a function.
fn union_kinds(members: impl Iterator<Item = Kinds>) -> Kinds {
    let mut union = Kinds::empty();
    for member in members {
        if (union & member).intersects(Kinds::ARRAY | Kinds::FUNCTION) {
            union |= Kinds::OBJECT;
        }
        union |= member;
    }
    union
}

/// An intersection of a primitive with an object type (a brand) is that primitive.
fn intersect_kinds(members: impl Iterator<Item = Kinds>) -> Kinds {
    let (mut primitives, mut others) = (None, Kinds::empty());
    for member in members {
        if Kinds::PRIMITIVE.contains(member) {
            primitives = Some(primitives.unwrap_or(member) & member);
        } else {
            others |= member;
        }
    }
    match primitives {
        Some(kinds) if others.is_empty() => kinds,
        Some(kinds) => kinds - Kinds::NULLISH,
        None => Kinds::OBJECT | others & (Kinds::UNRESOLVED | Kinds::CONSTRUCTOR),
    }
}

pub(super) fn classify_kinds(kinds: Kinds) -> TypeReferenceKind {
    match kinds {
        _ if (Kinds::VOID | Kinds::UNDEFINED).contains(kinds) => TypeReferenceKind::Undefined,
        Kinds::NULL => TypeReferenceKind::Undefined,
        Kinds::BOOLEAN => TypeReferenceKind::Boolean,
        Kinds::NUMBER => TypeReferenceKind::Number,
        Kinds::BIGINT => TypeReferenceKind::BigInt,
        Kinds::STRING => TypeReferenceKind::String,
        Kinds::SYMBOL => TypeReferenceKind::Symbol,
        Kinds::ARRAY => TypeReferenceKind::Array,
        Kinds::FUNCTION | Kinds::SIGNATURES => TypeReferenceKind::Function,
        _ => TypeReferenceKind::Object,
    }
}

fn is_global_function_type(name: &str) -> bool {
    matches!(name, "VoidFunction" | "ClassDecorator" | "MethodDecorator" | "PropertyDecorator" | "ParameterDecorator")
}

fn classify_global(path: &[Atom]) -> TypeReferenceKind {
    let [name] = path else { return TypeReferenceKind::Unknown };
    match name.as_str() {
        "Array" | "ReadonlyArray" => TypeReferenceKind::Array,
        "Promise" => TypeReferenceKind::Promise,
        "Boolean" | "Date" | "Error" | "Function" | "Number" | "RegExp" | "String" => TypeReferenceKind::Constructor,
        // `Symbol` and `BigInt` are functions, but not constructors.
        "Object" | "Symbol" | "BigInt" | "Record" | "Partial" | "Pick" | "Omit" => TypeReferenceKind::Object,
        name if is_global_function_type(name) => TypeReferenceKind::Function,
        _ => TypeReferenceKind::Unknown,
    }
}
