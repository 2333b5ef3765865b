//! The options that hot mode overrides, because the registry format depends on them or cannot express them.

use super::schema::{HelperMode, RawOptions, RawSourceMap};
use super::target::Feature;
use super::{Format, LegalComments, SourceMapMode};

pub(super) fn override_options(options: &mut RawOptions) {
    *options = RawOptions {
        bundle: true,
        format: Format::Esm,
        sourcemap: RawSourceMap::Mode(SourceMapMode::Linked),
        legal_comments: Some(LegalComments::Inline),
        helpers: HelperMode::default(),
        write: Some(false),
        metafile: false,
        dts: None,
        preserve_modules: false,
        // These make the code of a module depend on the other modules.
        tree_shaking: Some(false),
        minify: false,
        minify_identifiers: false,
        minify_syntax: false,
        minify_whitespace: false,
        mangle_props: None,
        // The runtime loads lazy modules, from files whose paths do not change.
        splitting: false,
        manual_chunks: Vec::new(),
        min_chunk_size: None,
        chunk_loading_global: None,
        chunk_load_timeout: None,
        cross_origin: None,
        entry_names: String::new(),
        out_extension: Vec::new(),
        ..std::mem::take(options)
    };
    options.define.retain(|(key, _)| key != "import.meta.hot");
    for feature in [Feature::ImportMeta, Feature::DynamicImport] {
        options.supported.retain(|(name, _)| name != feature.name());
        options.supported.push((feature.name().to_owned(), true));
    }
    // A definition has the same URLs in a file, in an update and in a `<style>` element.
    if !options.public_path.starts_with('/') {
        options.public_path = "/".to_owned();
    }
}
