//! The queries of an import path that select how the file is imported, such as `?raw`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::scan) enum ImportQuery {
    Raw,
    Url,
    /// `?inline` or `?url&inline`.
    Inline,
    Worker(WorkerQuery),
    /// `?init`, which applies to a `.wasm` file.
    Init,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::scan) struct WorkerQuery {
    pub is_shared: bool,
    /// `&url`
    pub exports_url: bool,
    /// `&inline`
    pub is_inline: bool,
}

const FLAGS: [&str; 7] = ["raw", "url", "inline", "no-inline", "worker", "sharedworker", "init"];

/// Returns the parameters of the query in `suffix`, and its `#fragment`.
fn split_suffix(suffix: &str) -> (impl Iterator<Item = &str> + Clone, &str) {
    let (query, fragment) = suffix.split_at(suffix.find('#').unwrap_or(suffix.len()));
    (query.trim_start_matches('?').split('&').filter(|parameter| !parameter.is_empty()), fragment)
}

impl ImportQuery {
    #[inline]
    pub fn from_suffix(suffix: &str) -> Option<Self> {
        if suffix.is_empty() {
            return None;
        }
        let (parameters, _) = split_suffix(suffix);
        let [raw, url, inline, no_inline, worker, shared_worker, init] =
            FLAGS.map(|flag| parameters.clone().any(|parameter| parameter == flag));
        if worker || shared_worker {
            return Some(Self::Worker(WorkerQuery { is_shared: shared_worker, exports_url: url, is_inline: inline }));
        }
        let candidates = [(raw, Self::Raw), (inline, Self::Inline), (url || no_inline, Self::Url), (init, Self::Init)];
        candidates.into_iter().find_map(|(is_present, query)| is_present.then_some(query))
    }
}

/// Returns `suffix` without the parameters that [`ImportQuery`] interprets.
pub(in crate::scan) fn remove_query_flags(suffix: &str) -> String {
    if ImportQuery::from_suffix(suffix).is_none() {
        return suffix.to_owned();
    }
    let (parameters, fragment) = split_suffix(suffix);
    let query = parameters.filter(|parameter| !FLAGS.contains(parameter)).collect::<Vec<_>>().join("&");
    [if query.is_empty() { "" } else { "?" }, &query, fragment].concat()
}
