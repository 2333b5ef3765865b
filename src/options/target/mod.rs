//! Parses the `target` and `supported` options into the set of unsupported features.

mod compat;
mod engine;
mod feature;

use std::collections::BTreeMap;

use engine::{Engine, Support, Version, since};
pub(crate) use feature::{Feature, FeatureSet};

use crate::base::diagnostics::Diagnostic;

const LATEST_EDITION: u32 = 2026;

/// Features that only a `node` target constrains.
const NODE_SUPPORT: &[(Feature, &[Support])] = &[
    (Feature::NodeColonPrefixImport, &[since(Engine::Node, 12, 20, 0).until(13, 0, 0), since(Engine::Node, 14, 13, 1)]),
    (Feature::NodeColonPrefixRequire, &[since(Engine::Node, 14, 18, 0).until(15, 0, 0), since(Engine::Node, 16, 0, 0)]),
];

const NON_SYNTAX_FEATURES: [Feature; 5] = [
    Feature::InlineScript,
    Feature::ModulePreload,
    Feature::NodeColonPrefixImport,
    Feature::NodeColonPrefixRequire,
    Feature::FromBase64,
];

const CSS_FEATURES: &[&str] = &[
    "color-functions",
    "gradient-double-position",
    "gradient-interpolation",
    "gradient-midpoints",
    "hex-rgba",
    "hwb",
    "inline-style",
    "inset-property",
    "is-pseudo-class",
    "media-range",
    "modern-rgb-hsl",
    "nesting",
    "rebecca-purple",
];

/// Disabling a feature in `supported` also disables the features that depend on it.
const DEPENDENT_FEATURES: &[(Feature, &[Feature])] = &[
    (Feature::AsyncAwait, &[Feature::AsyncGenerator, Feature::ForAwait, Feature::TopLevelAwait]),
    (Feature::Generator, &[Feature::AsyncGenerator]),
];

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Target {
    pub unsupported: FeatureSet,
    /// Each named engine (`chrome`, `node`, …) with its lowest version.
    pub engines: Vec<(String, [u32; 3])>,
    /// The entries of `supported` that name a CSS feature.
    pub css_overrides: Vec<(String, bool)>,
    /// Names the target in diagnostics: `the configured target environment ("es2015" + 1 override)`.
    pub description: String,
}

impl Target {
    /// Parses the `target` option (`targets`) and the `supported` option.
    pub fn parse(targets: &[String], supported: &[(String, bool)]) -> Result<Self, Diagnostic> {
        let mut target = Self::default();
        let mut lowest_versions: BTreeMap<Engine, (Version, String)> = BTreeMap::new();
        for text in targets.iter().filter(|text| !text.is_empty() && !text.eq_ignore_ascii_case("esnext")) {
            let (engine, version) = parse_target(text)?;
            target.add_engine(engine, version);
            if lowest_versions.get(&engine).is_none_or(|(previous, _)| version < *previous) {
                let label = if engine == Engine::Es { format!("es{}", version[0]) } else { text.clone() };
                lowest_versions.insert(engine, (version, label));
            }
        }
        let mut override_count = 0;
        for (name, is_supported) in supported {
            if let Some(&(feature, _)) = Feature::ALL.iter().find(|(_, feature_name)| feature_name == name) {
                target.unsupported.set(feature, !is_supported);
                override_count += 1;
            } else if CSS_FEATURES.contains(&name.as_str()) {
                target.css_overrides.push((name.clone(), *is_supported));
            } else {
                return Err(Diagnostic::error(format!(
                    "{name:?} is not a valid feature name for the \"supported\" setting"
                )));
            }
        }
        for &(feature, dependents) in DEPENDENT_FEATURES {
            if supported.iter().any(|(name, is_supported)| !is_supported && name == feature.name()) {
                target.unsupported.insert_all(dependents);
            }
        }
        target.description = format_description(lowest_versions.values().map(|(_, label)| label), override_count);
        lowest_versions.remove(&Engine::Es);
        target.engines =
            lowest_versions.into_iter().map(|(engine, (version, _))| (engine.name().to_owned(), version)).collect();
        Ok(target)
    }

    /// Whether any unsupported feature needs lowering. The printer and the linker handle `NON_SYNTAX_FEATURES`.
    pub fn has_unsupported_syntax(&self) -> bool {
        let mut unsupported = self.unsupported;
        for feature in NON_SYNTAX_FEATURES {
            unsupported.set(feature, false);
        }
        !unsupported.is_empty()
    }

    pub fn supports(&self, feature: Feature) -> bool {
        !self.unsupported.contains(feature)
    }

    fn add_engine(&mut self, engine: Engine, version: Version) {
        let node_support = if engine == Engine::Node { NODE_SUPPORT } else { &[] };
        for (feature, ranges) in compat::SUPPORT.iter().chain(node_support) {
            if !ranges.iter().any(|range| range.contains(engine, version)) {
                self.unsupported.set(*feature, true);
            }
        }
    }
}

fn parse_target(text: &str) -> Result<(Engine, Version), Diagnostic> {
    let create_error = || {
        Diagnostic::error(format!("Invalid target {text:?} in \"--target={text}\"")).with_note(
            format!(
                "Valid targets are \"es5\", \"es2015\" to \"es{LATEST_EDITION}\", \"esnext\", and one of these with a \
                 version: chrome, deno, edge, firefox, hermes, ie, ios, node, opera, rhino, safari."
            ),
            None,
        )
    };
    if let Some(edition) = text.to_ascii_lowercase().strip_prefix("es") {
        return match edition.parse() {
            Ok(6) => Ok((Engine::Es, [2015, 0, 0])),
            Ok(edition @ (5 | 2015..=LATEST_EDITION)) => Ok((Engine::Es, [edition, 0, 0])),
            _ => Err(create_error()),
        };
    }
    let (engine, version) = Engine::ALL
        .iter()
        .find_map(|&(engine, name)| Some((engine, text.strip_prefix(name)?)))
        .ok_or_else(create_error)?;
    if version.is_empty() {
        return Err(Diagnostic::error(format!("Target {text:?} is missing a version number in \"--target={text}\"")));
    }
    let version = parse_version(version).ok_or_else(|| {
        Diagnostic::error(format!("Invalid version: {version:?}"))
            .with_note("A version is \"X\", \"X.Y\" or \"X.Y.Z\", where X, Y and Z are whole numbers.", None)
    })?;
    Ok((engine, version))
}

/// Ignores a prerelease suffix, such as the one in the version of a Node nightly build.
fn parse_version(text: &str) -> Option<Version> {
    let mut version = [0; 3];
    for (index, part) in text.split('-').next()?.split('.').enumerate() {
        *version.get_mut(index)? = part.parse().ok()?;
    }
    Some(version)
}

fn format_description<'a>(labels: impl Iterator<Item = &'a String>, override_count: usize) -> String {
    let labels: Vec<String> = labels.map(|label| format!("{label:?}")).collect();
    let suffix = match override_count {
        0 => String::new(),
        1 => " + 1 override".to_owned(),
        count => format!(" + {count} overrides"),
    };
    let details = if labels.is_empty() { String::new() } else { format!(" ({}{suffix})", labels.join(", ")) };
    format!("the configured target environment{details}")
}
