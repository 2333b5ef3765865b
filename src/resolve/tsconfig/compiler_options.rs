//! Validates the `compilerOptions` of a tsconfig, and converts them to [`FileOptions`].

use serde_json::{Map, Value};

use crate::base::escape::quote;
use crate::options::{FileOptions, JsxMode};

/// The options that affect the output. One of these outside `compilerOptions` gets a warning.
pub(super) const SUPPORTED_OPTIONS: [&str; 17] = [
    "alwaysStrict",
    "baseUrl",
    "emitDecoratorMetadata",
    "experimentalDecorators",
    "importsNotUsedAsValues",
    "jsx",
    "jsxFactory",
    "jsxFragmentFactory",
    "jsxImportSource",
    "paths",
    "preserveValueImports",
    "rewriteRelativeImportExtensions",
    "strict",
    "strictNullChecks",
    "target",
    "useDefineForClassFields",
    "verbatimModuleSyntax",
];

pub(super) struct ValidationError<'a> {
    pub text: String,
    /// The JSON string that the warning points at.
    pub token: &'a str,
}

pub(super) fn validate_option<'a>(name: &str, value: &'a Value) -> Result<(), ValidationError<'a>> {
    let (text, token) = match (name, value) {
        ("target", Value::String(target)) if has_native_class_fields(target).is_none() => {
            (format!("Unrecognized target environment {}", quote(target)), target)
        }
        ("jsxFactory" | "jsxFragmentFactory", Value::String(factory)) if !factory.split('.').all(is_name_segment) => {
            (format!("Invalid JSX member expression: {}", quote(factory)), factory)
        }
        ("importsNotUsedAsValues", Value::String(mode)) if !matches!(&**mode, "remove" | "preserve" | "error") => {
            (format!("Invalid value {} for \"{name}\"", quote(mode)), mode)
        }
        ("paths", Value::Object(mappings)) => return validate_paths(mappings),
        _ => return Ok(()),
    };
    Err(ValidationError { text, token })
}

fn validate_paths(mappings: &Map<String, Value>) -> Result<(), ValidationError<'_>> {
    for (pattern, targets) in mappings {
        let text = if pattern.matches('*').count() > 1 {
            format!("Invalid pattern {}, must have at most one \"*\" character", quote(pattern))
        } else if !targets.is_array() {
            format!("Substitutions for pattern {} should be an array", quote(pattern))
        } else {
            continue;
        };
        return Err(ValidationError { text, token: pattern });
    }
    Ok(())
}

/// Accepts an empty `segment`, because an empty factory selects the default.
fn is_name_segment(segment: &str) -> bool {
    segment.chars().enumerate().all(|(index, character)| {
        matches!(character, '_' | '$') || character.is_alphabetic() || index > 0 && character.is_numeric()
    })
}

/// The default of `useDefineForClassFields`. Returns `None` if `target` is invalid.
fn has_native_class_fields(target: &str) -> Option<bool> {
    match target.to_ascii_lowercase().strip_prefix("es")? {
        "next" => Some(true),
        edition => match edition.parse::<u32>().ok()? {
            3 | 5 | 6 | 2015..2022 => Some(false),
            2022.. => Some(true),
            _ => None,
        },
    }
}

/// Returns `build_options` overridden by the merged `compilerOptions` in `options`.
pub(super) fn apply_options(build_options: &FileOptions, options: &Map<String, Value>) -> FileOptions {
    let get_flag = |name| options.get(name).and_then(Value::as_bool);
    let is_enabled = |name| get_flag(name) == Some(true);
    let get_string = |name| options.get(name).and_then(Value::as_str);

    let mut jsx = build_options.jsx.clone();
    if jsx.mode != JsxMode::Preserve {
        match get_string("jsx").map(str::to_ascii_lowercase).as_deref() {
            Some("react") => (jsx.mode, jsx.development) = (JsxMode::Transform, false),
            Some("react-jsx") => jsx.mode = JsxMode::Automatic,
            Some("react-jsxdev") => (jsx.mode, jsx.development) = (JsxMode::Automatic, true),
            _ => {}
        }
    }
    for (name, field) in [
        ("jsxFactory", &mut jsx.factory),
        ("jsxFragmentFactory", &mut jsx.fragment),
        ("jsxImportSource", &mut jsx.import_source),
    ] {
        if let Some(value) = get_string(name)
            && !value.is_empty()
        {
            *field = Some(value.to_owned());
        }
    }

    let use_define = get_flag("useDefineForClassFields").or(get_string("target").and_then(has_native_class_fields));
    let is_verbatim = is_enabled("verbatimModuleSyntax");
    FileOptions {
        is_classic_script: false,
        is_injected: false,
        jsx,
        assign_class_fields: use_define == Some(false),
        experimental_decorators: is_enabled("experimentalDecorators"),
        emit_decorator_metadata: is_enabled("emitDecoratorMetadata"),
        metadata_types: None,
        strict_null_checks: get_flag("strictNullChecks").or(get_flag("strict")) != Some(false),
        rewrite_import_extensions: is_enabled("rewriteRelativeImportExtensions"),
        always_strict: get_flag("alwaysStrict").or(get_flag("strict")) == Some(true),
        keep_unused_import_names: is_verbatim || is_enabled("preserveValueImports"),
        keep_unused_import_statements: is_verbatim
            || get_string("importsNotUsedAsValues").is_some_and(|mode| mode != "remove"),
    }
}
