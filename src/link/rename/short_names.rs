//! Assigns minified names to the top-level symbols of a chunk.

use std::cmp::Reverse;

use swc_core::atoms::Atom;

use super::name_pool::NamePool;
use super::usage::SymbolUsage;
use crate::base::name_generator::generate_short_name;

/// Calls `on_name` with the index in `usages` and the name of each symbol.
///
/// The use count determines the length of a name. Names of equal length follow source order, which compresses better.
pub(super) fn assign_short_names(usages: &[&SymbolUsage], pool: &NamePool, mut on_name: impl FnMut(usize, &str)) {
    let mut allocator = ShortNameAllocator { pool, names: Vec::new(), next_free: Vec::new() };
    let mut order: Vec<usize> = (0..usages.len()).collect();
    order.sort_by_key(|&index| Reverse(usages[index].count));
    let mut lengths = vec![0; usages.len()];
    for &index in &order {
        lengths[index] = allocator.allocate_name(usages[index]).len();
    }
    allocator.release_all();
    // One-letter names are few and local variables compete for them, so those stay in order of use count.
    order.sort_by_key(|&index| if lengths[index] == 1 { (1, 0) } else { (lengths[index], index) });
    for index in order {
        on_name(index, allocator.allocate_name(usages[index]));
    }
}

struct ShortNameAllocator<'a> {
    pool: &'a NamePool,
    /// The results of `generate_short_name`.
    names: Vec<Atom>,
    /// A union-find forest: the entry of a free name is its own index, and that of a taken name is a later index.
    next_free: Vec<u32>,
}

impl ShortNameAllocator<'_> {
    fn release_all(&mut self) {
        self.next_free.clear();
    }

    fn allocate_name(&mut self, usage: &SymbolUsage) -> &str {
        let mut index = self.find_free_index(usage.first_free_name);
        while usage.is_capitalized && self.names[index as usize].starts_with(|c: char| c.is_ascii_lowercase()) {
            index = self.find_free_index(index + 1);
        }
        self.next_free[index as usize] = index + 1;
        &self.names[index as usize]
    }

    /// Finds the first free name at or after `start`, and compresses the path to it.
    fn find_free_index(&mut self, start: u32) -> u32 {
        let mut free_index = start;
        loop {
            self.grow_to_include(free_index);
            let next_index = self.next_free[free_index as usize];
            if next_index == free_index {
                break;
            }
            free_index = next_index;
        }
        let mut index = start;
        while index != free_index {
            index = std::mem::replace(&mut self.next_free[index as usize], free_index);
        }
        free_index
    }

    fn grow_to_include(&mut self, last_index: u32) {
        for index in self.next_free.len() as u32..last_index + 1 {
            if index as usize == self.names.len() {
                self.names.push(generate_short_name(index));
            }
            let is_free = self.pool.is_free(&self.names[index as usize]);
            self.next_free.push(if is_free { index } else { index + 1 });
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn collect_names(usages: &[SymbolUsage], pool: &NamePool) -> Vec<String> {
        let mut names = vec![String::new(); usages.len()];
        assign_short_names(&Vec::from_iter(usages), pool, |index, name| names[index] = name.to_owned());
        names
    }

    #[test]
    fn frequent_symbols_get_the_shortest_names() {
        let usages: Vec<_> = (0..200).map(|count| SymbolUsage { count, ..SymbolUsage::default() }).collect();
        let names = collect_names(&usages, &NamePool::default());
        assert_eq!(names[199], *generate_short_name(0));
        assert!(names.is_sorted_by_key(|name| Reverse(name.len())));
        assert_eq!(BTreeSet::from_iter(&names).len(), 200);
    }

    #[test]
    fn reserved_captured_and_lowercase_names_are_skipped() {
        let mut pool = NamePool::default();
        pool.reserve_names([&*generate_short_name(0)]);
        let usage = SymbolUsage::default();
        let usages =
            [SymbolUsage { first_free_name: 5, ..usage }, usage, SymbolUsage { is_capitalized: true, ..usage }];
        let names = collect_names(&usages, &pool);
        assert_eq!(names[..2], [&*generate_short_name(5), &*generate_short_name(1)]);
        assert!(!names[2].starts_with(|c: char| c.is_ascii_lowercase()));
    }
}
