//! Renders pages. No output refers to a page, so pages are rendered last, from the final paths of the other outputs.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::base::paths as base_paths;
use crate::ir::graph::{Entry, Graph, ModuleId, Resolution};
use crate::ir::object::ImportKind;
use crate::ir::page::{PageModule, PagePart, PageReference, PageUsage};
use crate::link::output::metafile::{OutputImport, OutputMetadata, OutputReference};
use crate::link::output::urls::UrlOutputs;
use crate::link::output::{FinalOutput, Language, paths};
use crate::link::{OutputFile, walk};
use crate::options::{Format, LinkOptions};

/// Without these characters, a URL needs no escaping in an attribute, in `srcset` or in CSS, with or without quotes.
const UNSAFE_IN_PAGE: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'\'').add(b'(').add(b')').add(b'<').add(b'>').add(b'\\').add(b'`').add(b',');
/// `&` is a separator in a query, so only a path can encode it.
const UNSAFE_IN_PATH: &AsciiSet = &UNSAFE_IN_PAGE.add(b'&');

/// The outputs that pages can refer to.
struct OutputIndex<'a> {
    outputs: &'a [FinalOutput],
    indices_by_path: FxHashMap<&'a Path, usize>,
    /// The first output of each entry module. The key also has whether that output is CSS.
    indices_by_entry: FxHashMap<(ModuleId, bool), usize>,
}

struct PageRenderer<'a> {
    graph: &'a Graph,
    options: &'a LinkOptions,
    urls: &'a UrlOutputs<'a>,
    index: &'a OutputIndex<'a>,
    module: &'a PageModule,
    path: PathBuf,
    /// The metafile `kind` of each output that the page refers to.
    imports: IndexMap<PathBuf, &'static str, FxBuildHasher>,
}

/// Returns the output of each page. `outputs` are all the other outputs.
pub(in crate::link) fn render_pages(
    graph: &Graph,
    outputs: &[FinalOutput],
    urls: &UrlOutputs,
    options: &LinkOptions,
) -> Vec<FinalOutput> {
    let index = &OutputIndex::new(outputs, options);
    let render_page = |(entry, module): (&Entry, &PageModule)| {
        let path = base_paths::absolute(&options.outdir, format!("./{}.html", entry.output_stem));
        PageRenderer { graph, options, urls, index, module, path, imports: IndexMap::default() }.render(entry.module)
    };
    graph.iter_pages().map(render_page).collect()
}

impl<'a> OutputIndex<'a> {
    fn new(outputs: &'a [FinalOutput], options: &LinkOptions) -> Self {
        let mut result =
            Self { outputs, indices_by_path: FxHashMap::default(), indices_by_entry: FxHashMap::default() };
        for (index, FinalOutput { file, metadata }) in outputs.iter().enumerate() {
            result.indices_by_path.insert(&file.path, index);
            if let Some(module) = metadata.entry {
                let is_css = file.path.to_string_lossy().ends_with(Language::Css.get_extension(options));
                result.indices_by_entry.entry((module, is_css)).or_insert(index);
            }
        }
        result
    }

    fn find_referenced_output(&self, reference: &OutputReference) -> Option<usize> {
        let OutputReference::Path(path) = reference else { return None };
        self.indices_by_path.get(path.as_path()).copied()
    }

    /// Returns `root` after the chunks that it imports statically, in evaluation order.
    fn list_static_chunks(&self, root: usize) -> Vec<usize> {
        walk::collect_post_order([root], |index: usize| {
            let imports = self.outputs[index].metadata.imports.iter();
            imports
                .filter(|import| {
                    [ImportKind::Statement, ImportKind::Require].map(ImportKind::as_str).contains(&import.kind)
                })
                .filter_map(|import| self.find_referenced_output(&import.target))
        })
    }
}

impl PageRenderer<'_> {
    fn render(mut self, page_id: ModuleId) -> FinalOutput {
        let PageModule { page, resolutions } = self.module;
        let mut bytes = Vec::new();
        for part in &page.parts {
            match part {
                PagePart::Text(text) => bytes.extend(text),
                PagePart::Url { reference, original } => match &resolutions[*reference] {
                    Resolution::Module(id) => {
                        bytes.extend(self.render_reference(&page.references[*reference], *id).bytes())
                    }
                    Resolution::External { path, .. } if path.is_empty() => bytes.extend(original),
                    Resolution::External { path, .. } => {
                        bytes.extend(utf8_percent_encode(path, UNSAFE_IN_PAGE).flat_map(str::bytes));
                    }
                },
                PagePart::Integrity { reference, original } => {
                    if !matches!(resolutions[*reference], Resolution::Module(id) if self.graph[id].as_asset().is_none())
                    {
                        bytes.extend(original);
                    }
                }
                PagePart::Links { separator } => {
                    for link in self.render_links() {
                        bytes.extend(link.as_bytes().iter().chain(separator));
                    }
                }
            }
        }
        let imports = self.imports.into_iter();
        let metadata = OutputMetadata {
            imports: imports.map(|(path, kind)| OutputImport { target: OutputReference::Path(path), kind }).collect(),
            entry: Some(page_id),
            inputs: vec![(page_id, bytes.len())],
            ..OutputMetadata::default()
        };
        FinalOutput { file: OutputFile { path: self.path, contents: bytes.into(), is_executable: false }, metadata }
    }

    /// Returns `None` if `id` is an asset.
    fn find_entry_output(&self, id: ModuleId) -> Option<usize> {
        let module = &self.graph[id];
        if module.as_asset().is_some() {
            return None;
        }
        self.index.indices_by_entry.get(&(id, module.as_stylesheet().is_some())).copied()
    }

    fn render_reference(&mut self, reference: &PageReference, id: ModuleId) -> String {
        if let Some(index) = self.find_entry_output(id) {
            return self.render_url(&self.index.outputs[index].file.path, reference.usage);
        }
        let suffix = reference.specifier.find(['?', '#']).map_or("", |start| &reference.specifier[start..]);
        let url = self.render_url(&self.urls.get_asset_path(id), reference.usage);
        format!("{url}{}", utf8_percent_encode(suffix, UNSAFE_IN_PAGE))
    }

    /// Also records `target` for the metafile.
    fn render_url(&mut self, target: &Path, usage: PageUsage) -> String {
        self.imports.entry(target.to_owned()).or_insert(usage.as_str());
        utf8_percent_encode(&paths::get_escaped_url(&self.path, target, self.options), UNSAFE_IN_PATH).to_string()
    }

    /// Returns a `<link>` for each chunk and style sheet that the module scripts import statically.
    fn render_links(&mut self) -> Vec<String> {
        let index = self.index;
        let roots: FxHashSet<usize> =
            self.module.iter_module_scripts().filter_map(|id| self.find_entry_output(id)).collect();
        // The attributes of the first script that needs each output.
        let (mut chunks, mut stylesheets) = (IndexMap::new(), IndexMap::new());
        for (script, id) in self.module.iter_targets() {
            // Nothing else would load the style sheets of a module that a classic script imports.
            if !matches!(script.usage, PageUsage::ModuleScript | PageUsage::DynamicImport) {
                continue;
            }
            let is_preloaded = self.options.compile.format == Format::Esm && script.usage == PageUsage::ModuleScript;
            for chunk in self.find_entry_output(id).map(|root| index.list_static_chunks(root)).unwrap_or_default() {
                let metadata = &index.outputs[chunk].metadata;
                if is_preloaded && !roots.contains(&chunk) {
                    chunks.entry(chunk).or_insert(&script.link_attributes);
                }
                for stylesheet in metadata.stylesheets.iter().filter_map(|css| index.find_referenced_output(css)) {
                    stylesheets.entry(stylesheet).or_insert(&script.link_attributes);
                }
            }
        }
        let mut links = Vec::new();
        for (outputs, relation, usage) in
            [(chunks, "modulepreload", PageUsage::ModulePreload), (stylesheets, "stylesheet", PageUsage::Stylesheet)]
        {
            for (output, attributes) in outputs {
                let url = self.render_url(&index.outputs[output].file.path, usage);
                links.push(format!("<link rel=\"{relation}\" href=\"{url}\"{attributes}>"));
            }
        }
        links
    }
}
