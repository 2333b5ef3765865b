//! The parsed `define` and `pure` options. `js::parse_defines` creates them once for a build.

use rustc_hash::FxHashMap;
use swc_core::ecma::ast::Expr;

#[derive(Clone, Debug)]
pub(crate) struct Define {
    /// The segments of the dotted name. `this` and `import.meta` are each one segment.
    pub path: Vec<String>,
    /// The replacement expression. `None` for an entry of `pure`.
    pub value: Option<Expr>,
}

/// An array or object value of `define`. It is emitted once for a build, as the default export of its own module.
#[derive(Clone, Debug)]
pub(crate) struct SharedValue {
    pub key: String,
    /// The helper name by which modules refer to the value.
    pub export: String,
    pub json: String,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Defines {
    by_last_segment: FxHashMap<String, Vec<Define>>,
    /// One bit for the length of each key of `by_last_segment`, so that most names skip the hash lookup.
    length_mask: u64,
    pub shared_values: Vec<SharedValue>,
}

impl Defines {
    pub fn insert(&mut self, define: Define) {
        let last_segment = define.path.last().cloned().unwrap_or_default();
        self.length_mask |= get_length_bit(&last_segment);
        self.by_last_segment.entry(last_segment).or_default().push(define);
    }

    #[inline]
    pub fn find_by_last_segment(&self, name: &str) -> &[Define] {
        if self.length_mask & get_length_bit(name) == 0 {
            return &[];
        }
        self.by_last_segment.get(name).map_or(&[], Vec::as_slice)
    }
}

fn get_length_bit(name: &str) -> u64 {
    1 << (name.len() % 64)
}
