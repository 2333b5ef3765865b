//! Generates the modules that stand for a `.wasm` file.

use std::fmt::Write;

use indexmap::{IndexMap, IndexSet};

use super::format_specifier;
use super::wasm_interface::{WasmExport, WasmInterface};
use crate::base::escape::quote;
use crate::options::target::Feature;
use crate::options::{Format, Platform, ScanOptions};

/// Node compiles an imported module with these options, so the engine provides the imports of `BUILTIN_MODULES`.
const COMPILE_OPTIONS: &str = r#"{ builtins: ["js-string"], importedStringConstants: "wasm:js/string-constants" }"#;
const BUILTIN_MODULES: [&str; 2] = ["wasm:js-string", "wasm:js/string-constants"];

/// How the output obtains the bytes of the file.
#[derive(Clone, Copy, PartialEq)]
enum Delivery {
    Embedded,
    FileSystem,
    Fetch,
}

impl Delivery {
    fn select(options: &ScanOptions, can_await: bool) -> Self {
        let compile = &options.compile;
        match compile.platform {
            _ if options.outdir.is_none() => Self::Embedded,
            Platform::Node if matches!(compile.format, Format::Esm | Format::Cjs) => Self::FileSystem,
            Platform::Browser if can_await => Self::Fetch,
            _ => Self::Embedded,
        }
    }

    /// Returns the declaration of `instantiate(imports, options)`. Its result is a promise for an instance, except
    /// that it is the instance itself if `is_synchronous` is set.
    fn generate_instantiate(self, path: &str, is_synchronous: bool) -> String {
        let specifier = format_specifier(path, "");
        let url = format!("new URL({specifier}, import.meta.url)");
        let (import, bytes) = match self {
            Self::Embedded => (format!("import bytes from {specifier} with {{ type: \"bytes\" }};"), "bytes".into()),
            Self::FileSystem => ("import { readFileSync } from \"node:fs\";".into(), format!("readFileSync({url})")),
            Self::Fetch => (String::new(), String::new()),
        };
        let result = match self {
            // Streaming compilation rejects any other content type.
            Self::Fetch => format!(
                r#"fetch({url}).then((response) => {{
                    if (!response.ok) throw new Error("Could not fetch " + response.url + ": status " + response.status);
                    if (WebAssembly.instantiateStreaming && response.headers.get("content-type") === "application/wasm")
                        return WebAssembly.instantiateStreaming(response, imports, options);
                    return response.arrayBuffer().then((bytes) => WebAssembly.instantiate(bytes, imports, options));
                }}).then((result) => result.instance)"#
            ),
            _ if is_synchronous => {
                format!("new WebAssembly.Instance(new WebAssembly.Module({bytes}, options), imports)")
            }
            _ => format!("WebAssembly.instantiate({bytes}, imports, options).then((result) => result.instance)"),
        };
        format!("{import}\nfunction instantiate(imports, options) {{ return {result}; }}\n")
    }
}

/// Generates the target of `import source`. `path` is relative, as in the other functions.
pub(in crate::scan) fn generate_source_module(path: &str) -> String {
    format!(
        "import bytes from {} with {{ type: \"bytes\" }}; export default /* @__PURE__ */ new WebAssembly.Module(bytes)",
        format_specifier(path, "")
    )
}

/// Generates the module for `?init`, whose default export creates an instance from an import object.
pub(super) fn generate_init_module(path: &str, options: &ScanOptions) -> String {
    Delivery::select(options, true).generate_instantiate(path, false) + "export default instantiate;\n"
}

/// Generates a module with the imports and the exports of `bytes`. Returns `None` if `bytes` is malformed.
pub(super) fn generate_instance_module(path: &str, bytes: &[u8], options: &ScanOptions) -> Option<String> {
    let interface = WasmInterface::parse(bytes)?;
    let compile = &options.compile;
    let can_await = compile.format == Format::Esm && compile.target.supports(Feature::TopLevelAwait);
    let delivery = Delivery::select(options, can_await);
    let mut text = delivery.generate_instantiate(path, true);

    let mut names_by_module = IndexMap::<&str, IndexSet<&str>>::new();
    for (module, name) in interface.imports.into_iter().filter(|(module, _)| !BUILTIN_MODULES.contains(module)) {
        names_by_module.entry(module).or_default().insert(name);
    }
    let mut import_object = String::new();
    for (module_index, (module, names)) in names_by_module.iter().enumerate() {
        let (mut clause, mut properties) = (String::new(), String::new());
        for (name_index, name) in names.iter().enumerate() {
            let local = format!("import_{module_index}_{name_index}");
            _ = write!(clause, "{} as {local}, ", quote(name));
            _ = write!(properties, "[{}]: {local}, ", quote(name));
        }
        _ = writeln!(text, "import {{ {clause}}} from {};", quote(module));
        _ = write!(import_object, "[{}]: {{ {properties}}}, ", quote(module));
    }
    let keyword = if delivery == Delivery::Fetch { "await " } else { "" };
    _ = writeln!(text, "var wasmExports = ({keyword}instantiate({{ {import_object}}}, {COMPILE_OPTIONS})).exports;");

    // Reading a global of the type `v128` throws.
    text.push_str("/* @__NO_SIDE_EFFECTS__ */ function readGlobal(global) { try { return global.value; } catch {} }\n");
    for (index, WasmExport { name, is_global }) in interface.exports.iter().enumerate() {
        let (name, reader) = (quote(name), if *is_global { "readGlobal" } else { "" });
        _ = writeln!(
            text,
            "var export_{index} = {reader}(wasmExports[{name}]); export {{ export_{index} as {name} }};"
        );
    }
    Some(text + "export {};\n")
}
