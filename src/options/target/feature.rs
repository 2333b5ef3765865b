//! The JavaScript features that a target may not support, with their names in the `supported` option.

macro_rules! features {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Feature {
            $($variant,)*
        }

        impl Feature {
            pub const ALL: &[(Feature, &str)] = &[$((Feature::$variant, $name),)*];
        }
    };
}

features! {
    ArbitraryModuleNamespaceNames = "arbitrary-module-namespace-names",
    ArraySpread = "array-spread",
    Arrow = "arrow",
    AsyncAwait = "async-await",
    AsyncGenerator = "async-generator",
    Bigint = "bigint",
    Class = "class",
    ClassField = "class-field",
    ClassPrivateAccessor = "class-private-accessor",
    ClassPrivateBrandCheck = "class-private-brand-check",
    ClassPrivateField = "class-private-field",
    ClassPrivateMethod = "class-private-method",
    ClassPrivateStaticAccessor = "class-private-static-accessor",
    ClassPrivateStaticField = "class-private-static-field",
    ClassPrivateStaticMethod = "class-private-static-method",
    ClassStaticBlocks = "class-static-blocks",
    ClassStaticField = "class-static-field",
    ConstAndLet = "const-and-let",
    Decorators = "decorators",
    DefaultArgument = "default-argument",
    Destructuring = "destructuring",
    DynamicImport = "dynamic-import",
    ExponentOperator = "exponent-operator",
    ExportStarAs = "export-star-as",
    ForAwait = "for-await",
    ForOf = "for-of",
    FromBase64 = "from-base64",
    FunctionNameConfigurable = "function-name-configurable",
    FunctionOrClassPropertyAccess = "function-or-class-property-access",
    Generator = "generator",
    Hashbang = "hashbang",
    ImportAssertions = "import-assertions",
    ImportAttributes = "import-attributes",
    ImportDefer = "import-defer",
    ImportMeta = "import-meta",
    ImportSource = "import-source",
    InlineScript = "inline-script",
    LogicalAssignment = "logical-assignment",
    ModulePreload = "module-preload",
    NestedRestBinding = "nested-rest-binding",
    NewTarget = "new-target",
    NodeColonPrefixImport = "node-colon-prefix-import",
    NodeColonPrefixRequire = "node-colon-prefix-require",
    NullishCoalescing = "nullish-coalescing",
    ObjectAccessors = "object-accessors",
    ObjectExtensions = "object-extensions",
    ObjectRestSpread = "object-rest-spread",
    OptionalCatchBinding = "optional-catch-binding",
    OptionalChain = "optional-chain",
    RegexpBufferBoundaries = "regexp-buffer-boundaries",
    RegexpDotAllFlag = "regexp-dot-all-flag",
    RegexpDuplicateNamedGroups = "regexp-duplicate-named-groups",
    RegexpLookbehindAssertions = "regexp-lookbehind-assertions",
    RegexpMatchIndices = "regexp-match-indices",
    RegexpModifiers = "regexp-modifiers",
    RegexpNamedCaptureGroups = "regexp-named-capture-groups",
    RegexpSetNotation = "regexp-set-notation",
    RegexpStickyAndUnicodeFlags = "regexp-sticky-and-unicode-flags",
    RegexpUnicodePropertyEscapes = "regexp-unicode-property-escapes",
    RestArgument = "rest-argument",
    TemplateLiteral = "template-literal",
    TopLevelAwait = "top-level-await",
    TypeofExoticObjectIsObject = "typeof-exotic-object-is-object",
    UnicodeEscapes = "unicode-escapes",
    Using = "using",
}

impl Feature {
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct FeatureSet(u128);

impl std::ops::BitAnd for FeatureSet {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl FeatureSet {
    fn from_slice(features: &[Feature]) -> Self {
        Self(features.iter().fold(0, |bits, &feature| bits | 1 << feature as u32))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains_any(self, features: &[Feature]) -> bool {
        !(self & Self::from_slice(features)).is_empty()
    }

    pub fn contains(self, feature: Feature) -> bool {
        self.0 & (1 << feature as u32) != 0
    }

    pub fn insert_all(&mut self, features: &[Feature]) {
        self.0 |= Self::from_slice(features).0;
    }

    pub fn set(&mut self, feature: Feature, is_present: bool) {
        self.0 = self.0 & !(1 << feature as u32) | (u128::from(is_present) << feature as u32);
    }
}
