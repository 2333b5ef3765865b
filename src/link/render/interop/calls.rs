//! The code that replaces `require()`, `require.resolve()`, `import()` and the specifier of `new URL()`.

use crate::ir::object::{ImportKind, ImportPhase, ImportRecord, ImportRecordId, UrlUsage};
use crate::link::chunk::split::ChunkId;
use crate::link::graph::{ExternalTarget, ImportTarget, LinkModuleId};
use crate::link::output::urls::UrlTarget;
use crate::link::render::RenderContext;
use crate::link::render::code::{Code, PathPlaceholder, StringLiteral, code, write_code};
use crate::options::target::Feature;

pub(crate) enum CallReplacement {
    Whole(Code),
    /// The call stays. The fields are its new specifier, and the code that is appended to the call.
    Path(Code, Code),
}

impl CallReplacement {
    pub fn iter_code(&self) -> impl Iterator<Item = &Code> {
        let (first, second) = match self {
            Self::Whole(code) => (code, None),
            Self::Path(specifier, suffix) => (specifier, Some(suffix)),
        };
        std::iter::once(first).chain(second)
    }
}

impl RenderContext<'_> {
    pub(in crate::link::render) fn build_call(&self, module: LinkModuleId, import: ImportRecordId) -> CallReplacement {
        let (graph, builder) = (self.graph, self.builder);
        let record = &graph.get_object(module).imports[import.index()];
        let target = match graph.get_target(module, import) {
            ImportTarget::Module(target) => target,
            ImportTarget::External(output) if let Some(link) = graph.find_output_link(module, import) => {
                return self.build_output_call(record.kind, output, link);
            }
            ImportTarget::External(external) => return self.build_external_call(module, record, external),
        };
        if graph.is_deferred(module, import) {
            let namespace = self.build_deferred_namespace(module, target);
            return CallReplacement::Whole(code!(builder, "Promise.resolve(${namespace})", namespace));
        }
        let mut call = if record.kind != ImportKind::Dynamic {
            CallReplacement::Whole(self.build_bundled_require(target))
        } else if graph.compile_options.splitting
            && let Some(&chunk) = self.chunks.dynamic_chunks.get(&target)
        {
            self.build_chunk_import_call(module, record, target, chunk)
        } else {
            CallReplacement::Whole(self.build_bundled_import_call(module, target))
        };
        // The module source is the default export of the module that the loader generates.
        if record.phase == Some(ImportPhase::Source) {
            let (CallReplacement::Whole(code) | CallReplacement::Path(_, code)) = &mut call;
            write_code!(
                builder,
                code,
                ".then(${callback})",
                callback = builder.build_lambda("chunk$", "chunk$.default")
            );
        }
        call
    }

    /// A promise for `value`, which is evaluated in a microtask.
    pub(in crate::link::render) fn build_promise(&self, value: Code) -> Code {
        code!(self.builder, "Promise.resolve().then(${callback})", callback = self.builder.build_lambda("", value))
    }

    fn build_external_call(
        &self,
        module: LinkModuleId,
        record: &ImportRecord,
        external: ExternalTarget,
    ) -> CallReplacement {
        let builder = self.builder;
        CallReplacement::Whole(match record.kind {
            ImportKind::Url(usage) => self.build_url_specifier(&record.specifier, external, usage),
            ImportKind::RequireResolve => {
                code!(builder, "${require}.resolve(${external})", require = self.build_require_function(), external)
            }
            ImportKind::Dynamic => {
                if builder.supports(Feature::DynamicImport) && self.find_external_global(external).is_none() {
                    return CallReplacement::Path(builder.build_fragment(external), Code::default());
                }
                let mode = self.graph.get_interop_mode(module, None);
                self.build_promise(self.convert_external_exports(self.build_external_exports(external), mode))
            }
            ImportKind::Statement | ImportKind::Require => self.build_external_exports(external),
        })
    }

    /// The first argument of `new URL(specifier, import.meta.url)`.
    fn build_url_specifier(&self, specifier: &str, target: ExternalTarget, usage: UrlUsage) -> Code {
        let builder = self.builder;
        let module = match target {
            ExternalTarget::Path { path, .. } => {
                return builder.build_fragment(StringLiteral(if path.is_empty() { specifier } else { path }));
            }
            ExternalTarget::File(module) => module,
        };
        // The result is not the argument of `new URL`.
        if matches!(usage, UrlUsage::Stylesheet | UrlUsage::StylesheetText) {
            return builder
                .build_fragment(PathPlaceholder::Url { target: UrlTarget { module, usage }, is_from_root: false });
        }
        let base_url = self.format.get_base_url(self.graph.compile_options);
        let path = PathPlaceholder::Url { target: UrlTarget { module, usage }, is_from_root: base_url.is_some() };
        let mut code = match base_url {
            Some(base_url) => code!(builder, "${base_url} + ${path}", base_url, path),
            None => builder.build_fragment(path),
        };
        if let Some(suffix_start) = specifier.find(['?', '#']) {
            write_code!(builder, &mut code, " + ${suffix}", suffix = StringLiteral(&specifier[suffix_start..]));
        }
        code
    }

    fn build_bundled_require(&self, target: LinkModuleId) -> Code {
        let call = self.build_wrapper_call(target);
        let namespace = self.graph.get_namespace_ref(target);
        if self.wraps.is_commonjs(target) {
            call
        } else if self.bindings.exports.resolve_export(target, &"module.exports".into()).is_some() {
            code!(self.builder, "(${call}, ${namespace}[\"module.exports\"])", call, namespace)
        } else {
            code!(self.builder, "(${call}, ${__required}(${namespace}))", call, namespace)
        }
    }

    /// An `import()` of a module in the same output file.
    fn build_bundled_import_call(&self, module: LinkModuleId, target: LinkModuleId) -> Code {
        if self.wraps.is_commonjs(target) || !self.wraps.is_async(target) {
            return self.build_promise(self.build_evaluated_namespace(module, target));
        }
        code!(
            self.builder,
            "Promise.resolve().then(${wrapper}).then(${callback})",
            wrapper = self.graph.get_wrapper_ref(target),
            callback = self.builder.build_lambda("", self.graph.get_namespace_ref(target)),
        )
    }

    /// An `import()` of the module `target`, which is the entry module of `chunk`.
    fn build_chunk_import_call(
        &self,
        module: LinkModuleId,
        record: &ImportRecord,
        target: LinkModuleId,
        chunk: ChunkId,
    ) -> CallReplacement {
        let builder = self.builder;
        let is_commonjs = self.wraps.is_commonjs(target);
        let mut suffix = Code::default();
        // These chunks provide the exports of `target` as their default export.
        if is_commonjs || self.format.is_es_module() && self.bindings.exports.has_dynamic_exports(target) {
            let mut namespace = code!(builder, "chunk$.default");
            if is_commonjs {
                namespace = self.convert_exports(namespace, self.graph.get_interop_mode(module, Some(target)));
            }
            suffix = code!(builder, ".then(${callback})", callback = builder.build_lambda("chunk$", namespace));
        }
        self.format.build_chunk_load(self, record, chunk, suffix)
    }
}
