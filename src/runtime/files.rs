//! The runtime's source files, and the file that exports each helper.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::options::{CompileOptions, Format, Platform};

macro_rules! runtime_files {
    ($($variant:ident = $name:literal,)*) => {
        /// A source file of the runtime. Files are emitted in declaration order.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum File {
            $($variant,)*
        }

        impl File {
            const ALL: &[Self] = &[$(Self::$variant,)*];

            pub(super) fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            fn contents(self) -> &'static str {
                match self {
                    $(Self::$variant => include_str!($name),)*
                }
            }
        }
    };
}

runtime_files! {
    Global = "global.js",
    Interop = "interop.js",
    Host = "host.js",
    Node = "node.js",
    Modules = "modules.js",
    Loader = "loader.js",
    Prefetch = "prefetch.js",
    Preload = "preload.js",
    Styles = "styles.js",
    Jest = "jest.js",
    Properties = "properties.js",
    Objects = "objects.js",
    Operators = "operators.js",
    Iterators = "iterators.js",
    Generators = "generators.js",
    Async = "async.js",
    AsyncIterators = "async-iterators.js",
    Classes = "classes.js",
    Private = "private.js",
    Decorators = "decorators.js",
    TypeScript = "typescript.js",
    Using = "using.js",
}

impl File {
    /// Whether lowered code calls this file's helpers, in which case `rbundle/helpers` exports them.
    pub fn is_for_lowering(self) -> bool {
        use File::*;
        !matches!(self, Global | Interop | Host | Node | Modules | Jest) && !self.is_inline_function()
    }

    /// Whether the file is one function expression, which the linker copies into each chunk that calls it.
    pub fn is_inline_function(self) -> bool {
        matches!(self, Self::Loader | Self::Prefetch | Self::Preload | Self::Styles)
    }

    /// Returns the source text to compile.
    pub(super) fn get_source_text(self) -> String {
        let contents = self.contents();
        if self.is_inline_function() {
            // The file is a parenthesized function, which the linker calls. `return` prevents its removal as unused.
            let (_, function) = contents.split_once("\n(").expect("the file contains a parenthesized function");
            return format!("return ({function}");
        }
        // The imports of sibling files serve `rbundle/helpers` and the linters. In a build, every helper is in scope.
        match contents.rsplit_once(".js'") {
            Some((_imports, code)) if self.is_for_lowering() => code.to_owned(),
            _ => contents.to_owned(),
        }
    }

    /// Yields the name in each `export function name` and `export var name`.
    fn iter_export_names(self) -> impl Iterator<Item = &'static str> {
        self.contents().split("\nexport ").skip(1).filter_map(|declaration| {
            let (_keyword, rest) = declaration.split_once(' ')?;
            rest.split([' ', '(', ';', '\n', '\r']).next()
        })
    }
}

static FILE_BY_HELPER: LazyLock<FxHashMap<&str, File>> = LazyLock::new(|| {
    let mut file_by_helper = FxHashMap::default();
    for &file in File::ALL {
        for name in file.iter_export_names() {
            file_by_helper.entry(name).or_insert(file);
        }
    }
    file_by_helper
});

/// Returns the file that exports `helper`.
pub(crate) fn find_helper_file(helper: &str, options: &CompileOptions) -> Option<File> {
    // Both host.js and node.js export `__require`.
    if helper == "__require" && options.platform == Platform::Node && options.format == Format::Esm {
        return Some(File::Node);
    }
    FILE_BY_HELPER.get(helper).copied()
}
