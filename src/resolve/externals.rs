//! The `external` option, indexed so that the cost of a lookup does not depend on the number of entries.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(super) struct Externals {
    exact_entries: FxHashSet<String>,
    /// The entries with a wildcard: maps the text before `*` to the texts after it.
    suffixes_by_prefix: FxHashMap<String, FxHashSet<String>>,
    prefix_lengths: BTreeSet<usize>,
    suffix_lengths: BTreeSet<usize>,
}

impl Externals {
    pub fn add_entry(&mut self, entry: String) {
        if let Some((prefix, suffix)) = entry.split_once('*') {
            self.prefix_lengths.insert(prefix.len());
            self.suffix_lengths.insert(suffix.len());
            self.suffixes_by_prefix.entry(prefix.to_owned()).or_default().insert(suffix.to_owned());
        } else {
            self.exact_entries.insert(entry);
        }
    }

    pub fn contains(&self, path: &str) -> bool {
        self.exact_entries.contains(path) || self.matches_pattern(path)
    }

    fn matches_pattern(&self, path: &str) -> bool {
        for (prefix, rest) in self.prefix_lengths.iter().filter_map(|&length| path.split_at_checked(length)) {
            if let Some(suffixes) = self.suffixes_by_prefix.get(prefix) {
                let mut candidates =
                    self.suffix_lengths.iter().filter_map(|&length| rest.get(rest.len().checked_sub(length)?..));
                if candidates.any(|suffix| suffixes.contains(suffix)) {
                    return true;
                }
            }
        }
        false
    }

    /// Whether `specifier` is a subpath of an external package, which makes it external too.
    pub fn contains_parent_package(&self, specifier: &str) -> bool {
        !self.exact_entries.is_empty()
            && specifier
                .match_indices('/')
                .any(|(slash_index, _)| self.exact_entries.contains(&specifier[..slash_index]))
    }
}
