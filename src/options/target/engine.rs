//! The engines that `target` can name, and ranges of their versions.

pub(super) type Version = [u32; 3];

/// `Es` is the ECMAScript specification, with the edition as its version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Engine {
    Chrome,
    Deno,
    Edge,
    Es,
    Firefox,
    Hermes,
    Ie,
    Ios,
    Node,
    Opera,
    Rhino,
    Safari,
}

impl Engine {
    pub const ALL: &[(Self, &str)] = &[
        (Self::Chrome, "chrome"),
        (Self::Deno, "deno"),
        (Self::Edge, "edge"),
        (Self::Es, "es"),
        (Self::Firefox, "firefox"),
        (Self::Hermes, "hermes"),
        (Self::Ie, "ie"),
        (Self::Ios, "ios"),
        (Self::Node, "node"),
        (Self::Opera, "opera"),
        (Self::Rhino, "rhino"),
        (Self::Safari, "safari"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// The half-open range of versions of `engine` that support a feature.
#[derive(Clone, Copy)]
pub(super) struct Support {
    engine: Engine,
    since: Version,
    until: Version,
}

pub(super) const fn since(engine: Engine, major: u32, minor: u32, patch: u32) -> Support {
    Support { engine, since: [major, minor, patch], until: [u32::MAX; 3] }
}

impl Support {
    pub const fn until(self, major: u32, minor: u32, patch: u32) -> Self {
        Self { until: [major, minor, patch], ..self }
    }

    pub fn contains(&self, engine: Engine, version: Version) -> bool {
        self.engine == engine && (self.since..self.until).contains(&version)
    }
}
