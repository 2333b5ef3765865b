//! Assigns a name to each top-level symbol that a chunk refers to.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::name_pool::{NamePool, PreferredName};
use super::name_source::NameSource;
use super::shadowed_globals::MAX_MINIFIED_NAME_LENGTH;
use super::short_names::assign_short_names;
use super::usage::{ChunkSymbols, ReferenceSite, SymbolUsage};
use crate::base::pool::{join_if, par_map_if};
use crate::ir::object::{SymbolFlags, hash_name, hash_numbered_name};
use crate::link::analyze::bind::Binding;
use crate::link::chunk::split::Chunk;
use crate::link::graph::{LinkGraph, SymbolRef};
use crate::options::{Format, LinkOptions};

/// The free names and parameters of generated code.
const GENERATED_CODE_NAMES: [&str; 7] = ["require", "exports", "module", "Promise", "__chunks", "chunk$", "self"];

/// With fewer symbols than this, naming finishes before a worker thread wakes up.
const MIN_PARALLEL_SYMBOLS: usize = 1024;

pub(crate) struct SymbolName<'a> {
    pub text: Cow<'a, str>,
    /// `text` has the form `object.name`, so a call of it would pass `object` as `this`.
    pub is_property: bool,
}

#[derive(Default)]
pub(crate) struct SymbolNames<'a> {
    names: FxHashMap<SymbolRef, SymbolName<'a>>,
    /// The names that differ outside the strict scope.
    accessor_names: FxHashMap<SymbolRef, SymbolName<'a>>,
}

impl<'a> SymbolNames<'a> {
    #[inline]
    pub fn get(&self, symbol_ref: SymbolRef, is_outside_strict_scope: bool) -> Option<&SymbolName<'a>> {
        if is_outside_strict_scope
            && !self.accessor_names.is_empty()
            && let Some(name) = self.accessor_names.get(&symbol_ref)
        {
            return Some(name);
        }
        self.names.get(&symbol_ref)
    }

    /// Whether any symbol outside the runtime has a different name than in its source.
    pub fn has_renamed_symbol(&self, graph: &LinkGraph) -> bool {
        self.names.iter().any(|(&symbol_ref, name)| {
            let declaration = graph.find_symbol(symbol_ref);
            declaration.is_some_and(|(module, symbol)| !graph.is_runtime(module) && symbol.name != *name.text)
        })
    }

    fn insert_identifier(&mut self, symbol_ref: SymbolRef, text: Cow<'a, str>) {
        self.names.insert(symbol_ref, SymbolName { text, is_property: false });
    }

    /// Names each symbol in `aliases` as `object.alias`.
    fn build_property_names(
        &self,
        object_ref: SymbolRef,
        aliases: &[(SymbolRef, String)],
    ) -> Vec<(SymbolRef, SymbolName<'a>)> {
        let object = &self.names[&object_ref].text;
        let build_name = |alias| SymbolName { text: format!("{object}.{alias}").into(), is_property: true };
        aliases.iter().map(|(symbol_ref, alias)| (*symbol_ref, build_name(alias))).collect()
    }
}

/// What naming a symbol needs from its modules. Reading the modules is the slow step, and is done in parallel.
struct NameRequest<'a, 'b> {
    symbol_ref: SymbolRef,
    usage: &'b SymbolUsage,
    required_name: Option<&'a str>,
    // The remaining fields are not computed when identifiers are minified.
    preferred_name: PreferredName<'a>,
    is_generated: bool,
    /// A nested scope may declare `preferred_name` with a numeric suffix.
    may_capture_suffixed: bool,
}

pub(crate) fn assign_symbol_names<'a>(
    source: NameSource<'a>,
    chunk: &Chunk,
    symbols: &ChunkSymbols,
) -> SymbolNames<'a> {
    let mut names = SymbolNames::default();
    if symbols.usages.is_empty() {
        return names;
    }
    ChunkRenamer { graph: source.graph, source, symbols }.assign_identifiers(chunk, &mut names);
    for import in symbols.imports.values() {
        if let Some(namespace_ref) = import.namespace_ref {
            let property_names = names.build_property_names(namespace_ref, &import.aliases);
            names.names.extend(property_names);
        }
    }
    if let Some(accessors) = &symbols.strict_scope_accessors {
        names.accessor_names =
            names.build_property_names(accessors.object_ref, &accessors.aliases).into_iter().collect();
    }
    names
}

struct ChunkRenamer<'a, 'b> {
    graph: &'a LinkGraph<'a>,
    source: NameSource<'a>,
    symbols: &'b ChunkSymbols,
}

impl<'a, 'b> ChunkRenamer<'a, 'b> {
    /// Names every symbol that is not a property of another chunk's exports.
    fn assign_identifiers(&self, chunk: &Chunk, names: &mut SymbolNames<'a>) {
        let symbols = self.symbols;
        let property_refs: FxHashSet<SymbolRef> = symbols
            .imports
            .values()
            .filter(|import| import.namespace_ref.is_some())
            .flat_map(|import| import.aliases.iter().map(|(symbol_ref, _)| *symbol_ref))
            .collect();
        let usages: Vec<_> =
            symbols.usages.iter().filter(|(symbol_ref, _)| !property_refs.contains(symbol_ref)).collect();
        let is_parallel = usages.len() >= MIN_PARALLEL_SYMBOLS;
        let (mut pool, mut requests) = join_if(
            is_parallel,
            || self.create_name_pool(chunk),
            || par_map_if(is_parallel, usages, |(&symbol_ref, usage)| self.create_request(symbol_ref, usage)),
        );
        names.names.reserve(symbols.usages.len());

        // If several symbols require the same name, the first one gets it.
        let mut required_names = FxHashSet::default();
        requests.retain(|request| match request.required_name {
            Some(name) if required_names.insert(name) => {
                names.insert_identifier(request.symbol_ref, name.into());
                false
            }
            _ => true,
        });
        pool.reserve_names(required_names);

        // A banner may declare its own names, but it may also refer to source symbols, so those keep theirs.
        let banner_words = iter_banner_words(self.graph.options);
        if self.graph.compile_options.minify.identifiers {
            pool.reserve_names(banner_words);
            let usages: Vec<_> = requests.iter().map(|request| request.usage).collect();
            assign_short_names(&usages, &pool, |index, name| {
                names.insert_identifier(requests[index].symbol_ref, name.to_owned().into());
            });
        } else {
            self.assign_readable_names(requests.iter_mut().filter(|request| !request.is_generated), &mut pool, names);
            pool.reserve_names(banner_words);
            self.assign_readable_names(requests.iter_mut().filter(|request| request.is_generated), &mut pool, names);
        }
    }

    fn assign_readable_names<'r>(
        &self,
        requests: impl Iterator<Item = &'r mut NameRequest<'a, 'b>>,
        pool: &mut NamePool,
        names: &mut SymbolNames<'a>,
    ) where
        'a: 'r,
        'b: 'r,
    {
        for request in requests {
            let preferred_name = std::mem::take(&mut request.preferred_name);
            let accepts_suffixed = |name: &str| !request.may_capture_suffixed || !self.is_captured(name, request.usage);
            names.insert_identifier(request.symbol_ref, pool.assign_unique_name(preferred_name, accepts_suffixed));
        }
    }

    /// Creates a pool in which the globals and fixed names of `chunk` are reserved.
    fn create_name_pool(&self, chunk: &Chunk) -> NamePool {
        let (graph, options) = (self.graph, self.graph.options);
        let mut pool = NamePool::with_capacity(if graph.compile_options.minify.identifiers {
            0
        } else {
            self.symbols.usages.len()
        });
        if graph.compile_options.format != Format::Esm || graph.compile_options.bundle {
            pool.reserve_names(GENERATED_CODE_NAMES);
        }
        let global_paths = options.globals.values().chain([&options.global_name]);
        pool.reserve_names(global_paths.filter_map(|segments| segments.first()).map(String::as_str));
        for &module in &chunk.modules {
            let object = graph.get_object(module);
            pool.reserve_names(object.globals.iter().map(|name| name.as_str()));
            if !self.source.wraps.is_wrapped(module) {
                pool.reserve_names(object.fixed_names.iter().map(|name| name.as_str()));
            }
        }
        pool
    }

    fn create_request(&self, symbol_ref: SymbolRef, usage: &'b SymbolUsage) -> NameRequest<'a, 'b> {
        let graph = self.graph;
        let mut request = NameRequest {
            symbol_ref,
            usage,
            required_name: self.find_required_name(symbol_ref, usage),
            preferred_name: PreferredName::default(),
            is_generated: false,
            may_capture_suffixed: false,
        };
        if graph.compile_options.minify.identifiers {
            return request;
        }
        let mut name = self.source.get_preferred_name(symbol_ref, self.symbols);
        if usage.is_capitalized && name.starts_with(|c: char| c.is_ascii_lowercase()) {
            name.to_mut()[..1].make_ascii_uppercase();
        }
        request.is_generated = graph
            .find_symbol(symbol_ref)
            .is_none_or(|(module, symbol)| graph.is_runtime(module) || symbol.flags.contains(SymbolFlags::GENERATED));
        let suffixed_hash = hash_numbered_name(&name);
        let mut sites = self.symbols.iter_reference_sites(usage);
        request.may_capture_suffixed =
            sites.any(|site| graph.get_object(site.module).nested_names.binary_search(&suffixed_hash).is_ok());
        let is_captured = self.is_captured(&name, usage);
        request.preferred_name = PreferredName::new(name, is_captured);
        request
    }

    /// The name by which a direct `eval` or another script refers to the symbol.
    fn find_required_name(&self, symbol_ref: SymbolRef, usage: &SymbolUsage) -> Option<&'a str> {
        if let Some((_, symbol)) = self.graph.find_symbol(symbol_ref)
            && symbol.flags.contains(SymbolFlags::MUST_NOT_BE_RENAMED)
        {
            return Some(symbol.name.as_str());
        }
        let name = self.symbols.iter_reference_sites(usage).find_map(|site| self.find_eval_import_name(site))?;
        let is_usable = !self.graph.compile_options.minify.identifiers && !self.is_captured(name, usage)
            || name.len() > MAX_MINIFIED_NAME_LENGTH;
        is_usable.then_some(name)
    }

    /// The local name of an import that a direct `eval` in the importing module can refer to.
    fn find_eval_import_name(&self, site: &ReferenceSite) -> Option<&'a str> {
        let object = self.graph.get_object(site.module);
        if !object.has_direct_eval {
            return None;
        }
        let id = site.local_symbol?;
        let symbol = object.get_symbol(id);
        let is_variable = matches!(self.source.bindings.get_binding(site.module, id), Binding::Symbol(_));
        (is_variable && symbol.flags.contains(SymbolFlags::MUST_NOT_BE_RENAMED)).then_some(symbol.name.as_str())
    }

    /// Whether a nested scope may declare `name` around one of the references in `usage`.
    fn is_captured(&self, name: &str, usage: &SymbolUsage) -> bool {
        let hash = hash_name(name);
        self.symbols.iter_reference_sites(usage).any(|site| {
            let object = self.graph.get_object(site.module);
            site.local_symbol.is_none_or(|symbol| object.get_symbol(symbol).name != *name)
                && object.nested_names.binary_search(&hash).is_ok()
        })
    }
}

/// Every word of the banner and footer that could be an identifier.
fn iter_banner_words(options: &LinkOptions) -> impl Iterator<Item = &str> {
    let is_separator = |c: char| !c.is_alphanumeric() && c != '_' && c != '$';
    [&options.banner.js, &options.footer.js].into_iter().flat_map(move |text| text.split(is_separator))
}
