//! Generates the metafile, which describes the inputs and the outputs of a build.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::{FinalOutput, OutputKey};
use crate::base::paths;
use crate::ir::graph::{Graph, Module, ModuleId, Resolution};
use crate::ir::object::ModuleKind;
use crate::options::LinkOptions;

#[derive(Default)]
pub(crate) struct OutputMetadata {
    pub imports: Vec<OutputImport>,
    pub exports: Vec<String>,
    pub entry: Option<ModuleId>,
    pub css_bundle: Option<OutputReference>,
    /// The CSS outputs that have to be in the document before this entry chunk runs, in cascade order.
    pub stylesheets: Vec<OutputReference>,
    /// Each module, with the number of bytes that it contributes.
    pub inputs: Vec<(ModuleId, usize)>,
}

pub(crate) struct OutputImport {
    pub target: OutputReference,
    /// The value of `kind` in the metafile, such as `import-statement`.
    pub kind: &'static str,
}

pub(crate) enum OutputReference {
    /// An output whose path is not known yet. `OutputMetadata::resolve_keys` turns it into `Path`.
    Key(OutputKey),
    Path(PathBuf),
    /// The data URL of an inlined file.
    Inline(String),
    External(String),
}

impl OutputMetadata {
    pub(super) fn resolve_keys(&mut self, get_path: impl Fn(OutputKey) -> PathBuf) {
        let import_targets = self.imports.iter_mut().map(|import| &mut import.target);
        for reference in import_targets.chain(&mut self.css_bundle).chain(&mut self.stylesheets) {
            if let OutputReference::Key(key) = *reference {
                *reference = OutputReference::Path(get_path(key));
            }
        }
    }
}

/// Returns JSON text.
pub(in crate::link) fn generate_metafile(graph: &Graph, outputs: &[FinalOutput], options: &LinkOptions) -> String {
    let builder = MetafileBuilder { graph, options };
    let mut input_entries = Map::new();
    for module in graph.modules.iter().filter(|module| is_listed_input(module)) {
        input_entries.insert(builder.format_input_path(module), builder.describe_input(module));
    }
    let mut output_entries = Map::new();
    for output in outputs {
        output_entries.insert(builder.format_output_path(&output.file.path), builder.describe_output(output));
    }
    format!("{:#}\n", json!({ "inputs": input_entries, "outputs": output_entries }))
}

/// The module of a glob import is synthetic, and an unused module behind a barrel is not compiled.
fn is_listed_input(module: &Module) -> bool {
    !module.source.is_glob() && !module.is_unused
}

fn describe_attributes(attributes: &[(String, String)]) -> Value {
    Value::Object(attributes.iter().map(|(key, value)| (key.clone(), json!(value))).collect())
}

struct MetafileBuilder<'a> {
    graph: &'a Graph,
    options: &'a LinkOptions,
}

impl MetafileBuilder<'_> {
    fn format_input_path(&self, module: &Module) -> String {
        let source = &module.source;
        if self.options.absolute_paths_in_metafile && source.is_file() {
            source.path.clone()
        } else {
            source.display_path.clone()
        }
    }

    fn format_output_path(&self, path: &Path) -> String {
        if self.options.absolute_paths_in_metafile {
            path.display().to_string()
        } else {
            paths::relative(&self.options.working_dir, path)
        }
    }

    fn format_reference(&self, reference: &OutputReference) -> String {
        match reference {
            OutputReference::Path(path) => self.format_output_path(path),
            OutputReference::Inline(url) | OutputReference::External(url) => url.clone(),
            OutputReference::Key(key) => unreachable!("{key:?} is resolved when the output graph is finalized"),
        }
    }

    fn describe_input(&self, module: &Module) -> Value {
        let mut imports = Vec::new();
        self.collect_input_imports(module, &mut imports);
        let mut input = json!({ "bytes": module.input_byte_count, "imports": imports });
        if !module.object.is_data {
            match module.object.kind {
                ModuleKind::Esm => input["format"] = json!("esm"),
                ModuleKind::CommonJs => input["format"] = json!("cjs"),
                ModuleKind::Plain => {}
            }
        }
        if !module.attributes.is_empty() {
            input["with"] = describe_attributes(&module.attributes);
        }
        input
    }

    fn collect_input_imports(&self, module: &Module, imports: &mut Vec<Value>) {
        for (import, resolution) in module.object.imports.iter().zip(&module.resolutions) {
            if let Some(entry) = self.add_input_import(&import.specifier, import.kind.as_str(), resolution, imports)
                && let Some(attributes) = &import.attributes
            {
                entry["with"] = describe_attributes(&attributes.entries);
            }
        }
        if let Some(page) = module.as_page() {
            for (reference, resolution) in page.page.references.iter().zip(&page.resolutions) {
                self.add_input_import(&reference.specifier, reference.usage.as_str(), resolution, imports);
            }
        }
        if let Some(style) = module.as_stylesheet() {
            for (import, link) in style.sheet.imports.iter().zip(&style.resolved_imports) {
                self.add_input_import(&import.specifier, import.kind.as_str(), &link.resolution, imports);
            }
        }
    }

    /// Returns the entry that it added to `imports`. A glob import adds the entries of its matches instead.
    fn add_input_import<'v>(
        &self,
        specifier: &str,
        kind: &str,
        resolution: &Resolution,
        imports: &'v mut Vec<Value>,
    ) -> Option<&'v mut Value> {
        let entry = match resolution {
            Resolution::Module(id) if self.graph[*id].is_unused => return None,
            Resolution::Module(id) if self.graph[*id].source.is_glob() => {
                self.collect_input_imports(&self.graph[*id], imports);
                return None;
            }
            Resolution::Module(id) => {
                json!({ "path": self.format_input_path(&self.graph[*id]), "kind": kind, "original": specifier })
            }
            Resolution::External { path, .. } if path.is_empty() => return None,
            Resolution::External { path, .. } => json!({ "path": &**path, "kind": kind, "external": true }),
        };
        Some(imports.push_mut(entry))
    }

    fn describe_output(&self, FinalOutput { file, metadata }: &FinalOutput) -> Value {
        let imports: Vec<Value> = metadata.imports.iter().map(|import| self.describe_output_import(import)).collect();
        let mut output = json!({ "imports": imports, "exports": metadata.exports });
        if let Some(entry) = metadata.entry {
            output["entryPoint"] = json!(self.format_input_path(&self.graph[entry]));
        }
        if let Some(css_bundle) = &metadata.css_bundle {
            output["cssBundle"] = json!(self.format_reference(css_bundle));
        }
        let mut inputs = Map::new();
        for &(id, byte_count) in &metadata.inputs {
            if is_listed_input(&self.graph[id]) {
                inputs.insert(self.format_input_path(&self.graph[id]), json!({ "bytesInOutput": byte_count }));
            }
        }
        output["inputs"] = Value::Object(inputs);
        output["bytes"] = json!(file.contents.len());
        output
    }

    fn describe_output_import(&self, import: &OutputImport) -> Value {
        let mut entry = json!({ "path": self.format_reference(&import.target), "kind": import.kind });
        if matches!(import.target, OutputReference::External(_)) {
            entry["external"] = json!(true);
        }
        entry
    }
}
