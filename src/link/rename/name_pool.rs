//! The names that are taken in one scope. Collisions are resolved with numeric suffixes.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use crate::base::escape::is_reserved_word;

/// A name with the facts that can be computed in parallel, before names are assigned serially.
#[derive(Default)]
pub(super) struct PreferredName<'a> {
    text: Cow<'a, str>,
    hash: u64,
    needs_suffix: bool,
}

impl<'a> PreferredName<'a> {
    /// `is_captured` means that a nested scope declares `text` around a reference to the symbol.
    pub fn new(text: Cow<'a, str>, is_captured: bool) -> Self {
        Self { hash: xxh3_64(text.as_bytes()), needs_suffix: is_captured || is_reserved_word(&text), text }
    }
}

/// Stores hashes of names. A hash collision only makes a free name appear taken.
#[derive(Default)]
pub(super) struct NamePool {
    taken_hashes: FxHashSet<u64>,
    /// The last suffix that was tried for each preferred name.
    last_suffixes: FxHashMap<u64, u32>,
}

impl NamePool {
    pub fn with_capacity(capacity: usize) -> Self {
        let mut pool = Self::default();
        pool.taken_hashes.reserve(capacity);
        pool
    }

    pub fn reserve_names<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) {
        for name in names {
            self.taken_hashes.insert(xxh3_64(name.as_bytes()));
        }
    }

    pub fn is_free(&self, name: &str) -> bool {
        !self.taken_hashes.contains(&xxh3_64(name.as_bytes()))
    }

    /// Returns `preferred` if it is free. Otherwise appends the next number, from 2, that gives a free name which
    /// `accepts_suffixed` accepts.
    pub fn assign_unique_name<'a>(
        &mut self,
        preferred: PreferredName<'a>,
        accepts_suffixed: impl Fn(&str) -> bool,
    ) -> Cow<'a, str> {
        if !preferred.needs_suffix && self.taken_hashes.insert(preferred.hash) {
            return preferred.text;
        }
        let suffix = self.last_suffixes.entry(preferred.hash).or_insert(1);
        let mut name = String::with_capacity(preferred.text.len() + 4);
        loop {
            *suffix += 1;
            name.clear();
            name.extend([&preferred.text, itoa::Buffer::new().format(*suffix)]);
            if accepts_suffixed(&name) && self.taken_hashes.insert(xxh3_64(name.as_bytes())) {
                return name.into();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assign_name(pool: &mut NamePool, name: &str) -> String {
        pool.assign_unique_name(PreferredName::new(name.into(), false), |_| true).into_owned()
    }

    #[test]
    fn collisions_get_increasing_suffixes() {
        let mut pool = NamePool::default();
        pool.reserve_names(["a3", "Promise"]);
        let names = ["a", "a", "a", "a2", "Promise", "class"].map(|name| assign_name(&mut pool, name));
        assert_eq!(names, ["a", "a2", "a4", "a22", "Promise2", "class2"]);
    }

    #[test]
    fn a_captured_name_stays_free_for_other_symbols() {
        let mut pool = NamePool::default();
        assert_eq!(pool.assign_unique_name(PreferredName::new("a".into(), true), |name| name != "a2"), "a3");
        assert_eq!(assign_name(&mut pool, "a"), "a");
    }
}
