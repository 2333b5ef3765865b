//! Which CSS features the browsers in `target` lack, after the overrides in `supported`.

use rustc_hash::FxHashMap;

use super::compat::{FEATURES, PROPERTIES, SYNONYMS};
use crate::options::CompileOptions;

const BROWSERS: [&str; 7] = ["chrome", "edge", "firefox", "ie", "ios", "opera", "safari"];

/// A version of each of `BROWSERS`, as 100 × major + minor.
pub(super) type Versions = [u32; BROWSERS.len()];
pub(super) const NEVER: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Feature {
    Clamp,
    ColorFunctions,
    ColorMix,
    DirSelector,
    GradientDoublePosition,
    GradientInterpolation,
    GradientMidpoints,
    HexAlpha,
    Hwb,
    Inset,
    IsSelector,
    LangList,
    LightDark,
    MediaRange,
    MediaResolution,
    ModernRgbHsl,
    Nesting,
    NotList,
    OverflowPair,
    RebeccaPurple,
    RelativeColors,
}

/// The names in `supported`.
const OVERRIDES: [(&str, &[Feature]); 12] = [
    ("color-functions", &[Feature::ColorFunctions, Feature::ColorMix, Feature::RelativeColors]),
    ("gradient-double-position", &[Feature::GradientDoublePosition]),
    ("gradient-interpolation", &[Feature::GradientInterpolation]),
    ("gradient-midpoints", &[Feature::GradientMidpoints]),
    ("hex-rgba", &[Feature::HexAlpha]),
    ("hwb", &[Feature::Hwb]),
    ("inset-property", &[Feature::Inset]),
    ("is-pseudo-class", &[Feature::IsSelector]),
    ("media-range", &[Feature::MediaRange]),
    ("modern-rgb-hsl", &[Feature::ModernRgbHsl]),
    ("nesting", &[Feature::Nesting]),
    ("rebecca-purple", &[Feature::RebeccaPurple]),
];

/// Why a feature is unavailable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    /// The first browser that lacks it, with its version.
    Browser(&'static str, [u32; 3]),
    /// Its name in `supported`.
    Override(&'static str),
}

#[derive(Default)]
pub(crate) struct Targets {
    missing_features: FxHashMap<Feature, Cause>,
    missing_properties: FxHashMap<&'static str, Cause>,
    /// By the two sides of the colon in a key of `SYNONYMS`.
    synonyms: FxHashMap<(&'static str, &'static str), Vec<&'static str>>,
}

impl Targets {
    pub fn from_options(options: &CompileOptions) -> Self {
        let browsers: Vec<(usize, [u32; 3])> = (options.target.engines.iter())
            .filter_map(|(name, version)| Some((BROWSERS.iter().position(|browser| browser == name)?, *version)))
            .collect();
        let find_cause = |first_versions: &Versions| {
            let is_older = |&&(index, [major, minor, _]): &&(usize, [u32; 3])| {
                major.min(9999) * 100 + minor.min(99) < first_versions[index]
            };
            browsers.iter().find(is_older).map(|&(index, version)| Cause::Browser(BROWSERS[index], version))
        };
        let mut targets = Self::default();
        if !browsers.is_empty() {
            targets.missing_features =
                FEATURES.iter().filter_map(|(feature, versions)| Some((*feature, find_cause(versions)?))).collect();
            targets.missing_properties =
                PROPERTIES.iter().filter_map(|(name, versions)| Some((*name, find_cause(versions)?))).collect();
            for (key, synonym, _) in SYNONYMS.iter().filter(|(_, _, versions)| find_cause(versions).is_some()) {
                targets.synonyms.entry(key.split_once(':').unwrap_or((key, ""))).or_default().push(synonym);
            }
        }
        for (name, is_supported) in &options.target.css_overrides {
            let Some(&(name, features)) = OVERRIDES.iter().find(|(known, _)| known == name) else { continue };
            for &feature in features {
                if *is_supported {
                    targets.missing_features.remove(&feature);
                } else {
                    targets.missing_features.insert(feature, Cause::Override(name));
                }
            }
        }
        targets
    }

    pub fn needs_lowering(&self) -> bool {
        !(self.missing_features.is_empty() && self.missing_properties.is_empty() && self.synonyms.is_empty())
    }

    pub fn supports(&self, feature: Feature) -> bool {
        !self.missing_features.contains_key(&feature)
    }

    pub(super) fn get_feature_cause(&self, feature: Feature) -> Option<Cause> {
        self.missing_features.get(&feature).copied()
    }

    pub(super) fn get_property_cause(&self, name: &str) -> Option<Cause> {
        self.missing_properties.get(name).copied()
    }

    /// The synonyms that some browser needs. `keyword` is a value of the property `name`, a pseudo-class or
    /// pseudo-element if `name` is empty, or empty for the synonyms of `name` itself.
    pub(super) fn get_synonyms(&self, name: &str, keyword: &str) -> Vec<&'static str> {
        let synonyms: &FxHashMap<(&str, &str), _> = &self.synonyms;
        synonyms.get(&(name, keyword)).cloned().unwrap_or_default()
    }
}

impl std::fmt::Display for Cause {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Browser(name, [major, 0, _]) => write!(formatter, "is not available in \"{name}{major}\""),
            Self::Browser(name, [major, minor, _]) => {
                write!(formatter, "is not available in \"{name}{major}.{minor}\"")
            }
            Self::Override(name) => write!(formatter, "is disabled by \"{name}\" in \"supported\""),
        }
    }
}
