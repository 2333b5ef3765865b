//! Prints a very long statement list on several threads, and merges their outputs.
//!
//! Invariant: the partitions depend only on the source, and a partition prints the same text on any thread. The object
//! therefore does not depend on the thread count.

use parking_lot::Mutex;
use swc_core::common::{BytePos, Spanned};
use swc_core::ecma::ast::Stmt;

use super::Printer;
use crate::base::pool;
use crate::base::source::TextRange;
use crate::js::ast;
use crate::js::minify::TopLevel;
use crate::js::{LARGE_SOURCE_BYTES, MIN_PARALLEL_SOURCE_BYTES};

const PARTITION_BYTES: usize = LARGE_SOURCE_BYTES / 4;

struct Partition<'s> {
    stmts: Vec<&'s Stmt>,
    /// In reverse source order.
    comments: Vec<TextRange>,
}

fn get_byte_count(stmt: &Stmt) -> usize {
    let span = stmt.span();
    span.hi.0.saturating_sub(span.lo.0) as usize
}

impl Printer<'_> {
    pub(super) fn can_print_in_parallel(&self) -> bool {
        // Outside functions, the statements of a module with several parts record declarations by part index.
        self.context.source.len() >= MIN_PARALLEL_SOURCE_BYTES
            && !self.enclosing.is_in_partition
            && self.context.options.line_limit == 0
            && (self.enclosing.is_in_function || self.context.top_level == TopLevel::Local)
    }

    /// Prints `stmts` and returns true, unless the list is short or one statement is more than half of it.
    pub(super) fn try_print_in_parallel<'s>(&mut self, stmts: impl Iterator<Item = &'s Stmt> + Clone) -> bool {
        let (mut total_bytes, mut largest_bytes) = (0, 0);
        for byte_count in stmts.clone().map(get_byte_count) {
            total_bytes += byte_count;
            largest_bytes = byte_count.max(largest_bytes);
        }
        if total_bytes < MIN_PARALLEL_SOURCE_BYTES || largest_bytes > total_bytes / 2 {
            return false;
        }
        let partitions = self.partition_stmts(stmts);
        let later_comments = std::mem::take(&mut self.pending_comments);
        self.enclosing.is_in_partition = true;
        self.print_partitions(partitions, pool::get_thread_count(total_bytes / LARGE_SOURCE_BYTES) - 1);
        self.enclosing.is_in_partition = false;
        self.pending_comments = later_comments;
        true
    }

    /// Splits `stmts` into partitions, and moves the pending comments of each partition into it.
    fn partition_stmts<'s>(&mut self, stmts: impl Iterator<Item = &'s Stmt>) -> Vec<Partition<'s>> {
        let mut partitions = Vec::new();
        let mut remaining_stmts = stmts.peekable();
        while remaining_stmts.peek().is_some() {
            let (mut stmts, mut byte_count, mut end) = (Vec::new(), 0, BytePos(0));
            while byte_count < PARTITION_BYTES
                && let Some(stmt) = remaining_stmts.next()
            {
                byte_count += get_byte_count(stmt);
                end = end.max(stmt.span().hi);
                stmts.push(stmt);
            }
            let later_count = self.pending_comments.partition_point(|comment| comment.start >= end.0);
            partitions.push(Partition { stmts, comments: self.pending_comments.split_off(later_count) });
        }
        partitions
    }

    /// This printer takes partitions from the front of the queue, so its text is never copied. The workers take them
    /// from the back.
    fn print_partitions(&mut self, partitions: Vec<Partition>, worker_count: usize) {
        let (context, enclosing, symbols) = (self.context, self.enclosing.clone(), self.output.symbols.clone());
        let queue = Mutex::new(partitions.into_iter().enumerate());
        let print_from_front = || loop {
            let Some((_, partition)) = queue.lock().next() else { return };
            self.print_partition(partition);
        };
        let print_from_back = || {
            let mut outputs = Vec::new();
            loop {
                let Some((index, partition)) = queue.lock().next_back() else { return outputs };
                let mut printer = Printer::new(context, enclosing.clone(), symbols.clone(), 2 * PARTITION_BYTES);
                printer.print_partition(partition);
                outputs.push((index, printer.output));
            }
        };
        let ((), worker_outputs) = pool::run_with_workers(worker_count, print_from_front, print_from_back);
        let mut outputs: Vec<_> = worker_outputs.into_iter().flatten().collect();
        outputs.sort_by_key(|(index, _)| *index);
        for (_, output) in outputs {
            self.output.merge(output, symbols.symbol_count());
        }
    }

    fn print_partition(&mut self, partition: Partition) {
        self.pending_comments = partition.comments;
        for stmt in partition.stmts {
            self.print_stmt_line(stmt);
        }
        self.print_comments_before(ast::END_POSITION);
    }
}
