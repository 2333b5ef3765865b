//! Converts a very long list of statements on several threads. The result is the same as on one.

use std::sync::atomic::{AtomicUsize, Ordering};

use swc_core::atoms::AtomStore;
use swc_next_ecma_ast::{self as flat, Ast, GetSpan, SubRange};

use super::{Converter, Summary, iter_nodes};
use crate::base::allocator::with_bump_allocator;
use crate::base::pool;
use crate::base::stack::StackLimit;
use crate::js::LARGE_SOURCE_BYTES;

/// About a millisecond's work, in bytes of source.
const PARTITION_BYTES: u32 = 128 << 10;

/// A flat tree that no thread modifies.
#[derive(Clone, Copy)]
struct SharedAst<'a>(&'a Ast<'a>);

// SAFETY: only the tree's arena is not `Sync`, and conversion never allocates in it.
unsafe impl Sync for SharedAst<'_> {}

impl<'a> SharedAst<'a> {
    fn get(&self) -> &'a Ast<'a> {
        self.0
    }
}

impl Converter<'_> {
    /// Appends the statements of `list` to `converted`, or returns false if one thread should convert them.
    #[inline(always)]
    pub(super) fn convert_in_parallel<T: Send>(
        &mut self,
        list: SubRange<flat::Stmt>,
        convert: for<'b> fn(&mut Converter<'b>, flat::Stmt) -> T,
        converted: &mut Vec<T>,
    ) -> bool {
        if !self.may_partition || (get_byte_count(self.ast, list) as usize) < LARGE_SOURCE_BYTES {
            return false;
        }
        let partitions = partition_list(self.ast, list);
        // If one statement is most of the list, the list to partition is within that statement.
        let largest = partitions.iter().map(|&partition| get_byte_count(self.ast, partition)).max().unwrap_or(0);
        let thread_count = pool::get_thread_count(partitions.len());
        if largest > get_byte_count(self.ast, list) / 2 || thread_count < 2 {
            return false;
        }
        for (items, summary) in self.convert_partitions(&partitions, convert, thread_count) {
            converted.extend(items);
            self.summary.merge(summary);
        }
        true
    }

    #[inline(never)]
    fn convert_partitions<T: Send>(
        &self,
        partitions: &[SubRange<flat::Stmt>],
        convert: for<'b> fn(&mut Converter<'b>, flat::Stmt) -> T,
        thread_count: usize,
    ) -> impl Iterator<Item = (Vec<T>, Summary)> + use<T> {
        let Self {
            ast,
            comments,
            keeps_types,
            state,
            stack_limit,
            bump_allocator: _,
            atoms: _,
            may_partition: _,
            summary: _,
        } = *self;
        let (shared_ast, next_index) = (SharedAst(ast), AtomicUsize::new(0));
        let stack_bytes = stack_limit.get_allowed_bytes();
        let run_worker = || {
            with_bump_allocator(false, |bump_allocator| {
                let ast = shared_ast.get();
                let mut converter = Converter {
                    ast,
                    comments,
                    bump_allocator,
                    atoms: AtomStore::default(),
                    keeps_types,
                    state,
                    stack_limit: StackLimit::from_allowed_bytes(stack_bytes),
                    may_partition: false,
                    summary: Summary::default(),
                };
                let mut results = Vec::new();
                loop {
                    let index = next_index.fetch_add(1, Ordering::Relaxed);
                    let Some(&partition) = partitions.get(index) else { return results };
                    let mut items = Vec::with_capacity(partition.len());
                    for node in iter_nodes(ast, partition) {
                        converter.keep_comments_before_stmt(node);
                        items.push(convert(&mut converter, node));
                    }
                    results.push((index, items, std::mem::take(&mut converter.summary)));
                }
            })
        };
        let (mut results, others) = pool::run_with_workers(thread_count - 1, run_worker, run_worker);
        results.extend(others.into_iter().flatten());
        results.sort_unstable_by_key(|(index, ..)| *index);
        results.into_iter().map(|(_, items, summary)| (items, summary))
    }
}

impl Summary {
    /// `later` describes statements that follow those of `self`.
    fn merge(&mut self, later: Self) {
        let Self {
            error,
            strict_mode_error,
            exceeds_stack,
            max_depth,
            max_width,
            has_module_syntax,
            has_await_identifier,
            statement_comments,
            import_call_comments,
        } = later;
        self.error = self.error.take().or(error);
        self.strict_mode_error = self.strict_mode_error.take().or(strict_mode_error);
        self.exceeds_stack |= exceeds_stack;
        self.max_depth = self.max_depth.max(max_depth);
        self.max_width = self.max_width.max(max_width);
        self.has_module_syntax |= has_module_syntax;
        self.has_await_identifier |= has_await_identifier;
        self.statement_comments.extend(statement_comments);
        self.import_call_comments.extend(import_call_comments);
    }
}

#[inline]
fn get_byte_count(ast: &Ast, list: SubRange<flat::Stmt>) -> u32 {
    match (list.first(), list.last()) {
        (Some(first), Some(last)) => {
            ast.get_node_in_sub_range(last).span_hi(ast) - ast.get_node_in_sub_range(first).span_lo(ast)
        }
        _ => 0,
    }
}

#[inline(never)]
fn partition_list(ast: &Ast, mut list: SubRange<flat::Stmt>) -> Vec<SubRange<flat::Stmt>> {
    let mut partitions = Vec::new();
    while let Some(first) = list.get_node(ast, 0) {
        let end = first.span_lo(ast).saturating_add(PARTITION_BYTES);
        let count = iter_nodes(ast, list).take_while(|node| node.span_hi(ast) <= end).count();
        let rest = list.split_off(count.max(1));
        partitions.push(std::mem::replace(&mut list, rest));
    }
    partitions
}
