//! Drops large syntax trees in the background.

use swc_core::common::Spanned;
use swc_core::ecma::ast::{Expr, Module, ModuleItem, Stmt};
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use super::LARGE_SOURCE_BYTES;
use crate::base::{pool, stack};

/// The amount of source whose nodes are dropped between two yields to the pool: about a millisecond of work.
const BATCH_BYTES: u32 = 128 << 10;
/// The maximum depth at which a long statement list is split into batches.
const MAX_DEPTH: u32 = 64;

/// Drops `module`. If `source` is large, the pool does so at low priority, because the build may be waiting only for
/// this module.
pub(super) fn drop_module(mut module: Module, source: &str) {
    if source.len() >= LARGE_SOURCE_BYTES {
        // Dropping recurses as deeply as the other passes.
        let stack_bytes = stack::get_stack_size();
        let work = move || {
            module.visit_mut_with(&mut BatchDropper::default());
            drop(module);
        };
        pool::WORKERS.spawn(move || _ = stack::run_on_stack(stack_bytes, work));
    }
}

#[derive(Default)]
struct BatchDropper {
    depth: u32,
    dropped_bytes: u32,
}

impl BatchDropper {
    fn drop_list<T: Spanned + VisitMutWith<Self>>(&mut self, list: &mut Vec<T>) {
        for mut item in list.drain(..) {
            self.dropped_bytes = self.dropped_bytes.saturating_add(get_source_length(&item));
            self.visit_if_large(&mut item);
            drop(item);
            if self.dropped_bytes >= BATCH_BYTES {
                self.dropped_bytes = 0;
                pool::yield_to_pool();
            }
        }
    }

    fn visit_if_large<T: Spanned + VisitMutWith<Self>>(&mut self, node: &mut T) {
        if self.depth < MAX_DEPTH && get_source_length(node) > BATCH_BYTES {
            self.depth += 1;
            node.visit_mut_children_with(self);
            self.depth -= 1;
        }
    }
}

fn get_source_length(node: &impl Spanned) -> u32 {
    node.span_hi().0.saturating_sub(node.span_lo().0)
}

impl VisitMut for BatchDropper {
    noop_visit_mut_type!();

    fn visit_mut_module_items(&mut self, items: &mut Vec<ModuleItem>) {
        self.drop_list(items);
    }

    fn visit_mut_stmts(&mut self, stmts: &mut Vec<Stmt>) {
        self.drop_list(stmts);
    }

    fn visit_mut_stmt(&mut self, stmt: &mut Stmt) {
        self.visit_if_large(stmt);
    }

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        self.visit_if_large(expr);
    }
}
