//! Minifies the function declarations of a very long statement list on several threads.
//!
//! Each partition starts from the state before the list, and the results are merged at the end. A partition does not
//! see the references that another one removes, so its counts may be too high, which is always safe.
//!
//! Invariant: the partitions depend only on the source, so the result does not depend on the thread count.

use std::cmp::Reverse;

use parking_lot::Mutex;
use swc_core::ecma::ast::Function;
use swc_ecma_visit::VisitMut;

use super::Minifier;
use super::references::FlowFacts;
use crate::base::pool;
use crate::js::semantic::scopes::{Binding, BindingId, Scopes};
use crate::js::{LARGE_SOURCE_BYTES, MIN_PARALLEL_SOURCE_BYTES, span_to_range};

/// Kept low, because each partition costs a pass over all bindings.
const PARTITION_COUNT: usize = 12;

#[derive(Default)]
struct Partition<'f> {
    functions: Vec<&'f mut Function>,
    byte_count: usize,
}

struct PartitionOutput {
    changes: Vec<BindingChange>,
    facts: FlowFacts,
}

/// A binding that a partition has modified.
struct BindingChange {
    id: BindingId,
    old_reads: u32,
    old_writes: u32,
    new_binding: Binding,
}

impl BindingChange {
    /// Adds the differences of the counts, since other partitions may have changed the same binding.
    fn apply(self, scopes: &mut Scopes) {
        let Binding { read_count: reads, write_count: writes, flags, span, name: _, kind: _, scope: _ } =
            self.new_binding;
        let binding = &mut scopes[self.id];
        binding.read_count = (binding.read_count + reads).saturating_sub(self.old_reads);
        binding.write_count = (binding.write_count + writes).saturating_sub(self.old_writes);
        binding.flags |= flags;
        binding.span = span;
    }
}

/// Compares the fields that the minifier modifies.
fn is_modified(binding: &Binding, original: &Binding) -> bool {
    let Binding { read_count: reads, write_count: writes, flags, span, name: _, kind: _, scope: _ } = *binding;
    (reads, writes, flags, span) != (original.read_count, original.write_count, original.flags, original.span)
}

fn get_byte_count(function: &Function) -> usize {
    span_to_range(function.span).to_range().len()
}

impl Minifier<'_> {
    pub(super) fn visit_functions<'f>(&mut self, functions: impl Iterator<Item = &'f mut Function>) {
        if !self.may_partition {
            for function in functions {
                self.visit_mut_function(function);
            }
            return;
        }
        let functions: Vec<_> = functions.collect();
        let iter_byte_counts = || functions.iter().map(|function| get_byte_count(function));
        let total_bytes: usize = iter_byte_counts().sum();
        if total_bytes >= MIN_PARALLEL_SOURCE_BYTES
            && iter_byte_counts().all(|byte_count| byte_count <= total_bytes / 2)
        {
            return self.visit_functions_in_parallel(functions, total_bytes);
        }
        for function in functions {
            // Only a large function can contain a list that is large enough.
            self.may_partition = get_byte_count(function) >= MIN_PARALLEL_SOURCE_BYTES;
            self.visit_mut_function(function);
        }
        self.may_partition = true;
    }

    fn visit_functions_in_parallel(&mut self, functions: Vec<&mut Function>, total_bytes: usize) {
        let queue = Mutex::new(partition_functions(functions, total_bytes / PARTITION_COUNT).into_iter().enumerate());
        let run_worker = || {
            let mut scopes = self.scopes.clone_without_uses();
            let mut outputs = Vec::new();
            loop {
                let Some((index, partition)) = queue.lock().next() else { return outputs };
                outputs.push((index, self.minify_partition(partition, &mut scopes)));
            }
        };
        let worker_count = pool::get_thread_count(total_bytes / LARGE_SOURCE_BYTES) - 1;
        let (mut outputs, worker_outputs) = pool::run_with_workers(worker_count, run_worker, run_worker);
        outputs.extend(worker_outputs.into_iter().flatten());
        outputs.sort_by_key(|(index, _)| *index);
        for (_, PartitionOutput { changes, facts }) in outputs {
            for change in changes {
                change.apply(self.scopes);
            }
            self.facts.merge(facts);
        }
    }

    /// `scopes` is a copy of `self.scopes`. It is restored before returning, so that the next partition can reuse it.
    fn minify_partition(&self, partition: Partition, scopes: &mut Scopes) -> PartitionOutput {
        let mut minifier = Minifier::new(self.config, self.context, scopes, self.facts.clone(), false);
        minifier.visit_functions(partition.functions.into_iter());
        let Minifier { scopes, facts, config: _, context: _, label_use_counts: _, spare_lists: _, may_partition: _ } =
            minifier;
        let mut changes = Vec::new();
        for (index, (binding, original)) in scopes.bindings.iter_mut().zip(&self.scopes.bindings).enumerate() {
            if is_modified(binding, original) {
                changes.push(BindingChange {
                    id: BindingId(index as u32),
                    old_reads: original.read_count,
                    old_writes: original.write_count,
                    new_binding: std::mem::replace(binding, original.clone()),
                });
            }
        }
        PartitionOutput { changes, facts }
    }
}

/// Groups adjacent `functions` into partitions of at least `min_bytes`, and sorts the largest first.
fn partition_functions(functions: Vec<&mut Function>, min_bytes: usize) -> Vec<Partition<'_>> {
    let mut partitions: Vec<Partition> = Vec::new();
    for function in functions {
        let partition = match partitions.last_mut() {
            Some(last) if last.byte_count < min_bytes => last,
            _ => partitions.push_mut(Partition::default()),
        };
        partition.byte_count += get_byte_count(function);
        partition.functions.push(function);
    }
    partitions.sort_by_key(|partition| Reverse(partition.byte_count));
    partitions
}
