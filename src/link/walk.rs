//! Graph traversals. They are iterative, because a long import chain would overflow the stack.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::graph::LinkModuleId;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum WalkEvent<Node, Edge> {
    /// An edge of the node has been traversed, along with every node that was first reached through that edge.
    AfterEdge(Node, Edge),
    /// All edges of the node have been traversed.
    Exit(Node),
}

/// Traverses depth first from `roots`, which is the order in which modules are evaluated. `iter_edges` yields, for
/// each edge of a node, a label and the node to enter, if any.
pub(super) fn walk_depth_first<Node: Copy + Eq + Hash, Edge, Edges: Iterator<Item = (Edge, Option<Node>)>>(
    roots: impl IntoIterator<Item = Node>,
    iter_edges: impl Fn(Node) -> Edges,
    mut on_event: impl FnMut(WalkEvent<Node, Edge>),
) {
    let mut visited = FxHashSet::default();
    let mut stack: Vec<(Node, Edges, Option<Edge>)> = Vec::new();
    for root in roots {
        if visited.insert(root) {
            stack.push((root, iter_edges(root), None));
        }
        while let Some((node, remaining_edges, current_edge)) = stack.last_mut() {
            if let Some(edge) = current_edge.take() {
                on_event(WalkEvent::AfterEdge(*node, edge));
            }
            if let Some((edge, target)) = remaining_edges.next() {
                *current_edge = Some(edge);
                if let Some(target) = target
                    && visited.insert(target)
                {
                    stack.push((target, iter_edges(target), None));
                }
            } else {
                on_event(WalkEvent::Exit(*node));
                stack.pop();
            }
        }
    }
}

/// Lists the nodes that are reachable from `roots`, in depth-first post-order.
pub(super) fn collect_post_order<Node: Copy + Eq + Hash, Successors: Iterator<Item = Node>>(
    roots: impl IntoIterator<Item = Node>,
    iter_successors: impl Fn(Node) -> Successors,
) -> Vec<Node> {
    let mut order = Vec::new();
    let iter_edges = |node| iter_successors(node).map(|successor| ((), Some(successor)));
    walk_depth_first(roots, iter_edges, |event| {
        if let WalkEvent::Exit(node) = event {
            order.push(node);
        }
    });
    order
}

/// Sets `is_marked` for every module that is reachable from a marked module.
pub(super) fn mark_reachable<Successors: Iterator<Item = LinkModuleId>>(
    is_marked: &mut [bool],
    iter_successors: impl Fn(LinkModuleId) -> Successors,
) {
    let modules = (0..is_marked.len() as u32).map(LinkModuleId);
    let mut worklist: Vec<LinkModuleId> = modules.filter(|module| is_marked[module.index()]).collect();
    while let Some(module) = worklist.pop() {
        for successor in iter_successors(module) {
            if !std::mem::replace(&mut is_marked[successor.index()], true) {
                worklist.push(successor);
            }
        }
    }
}

/// Sets `is_marked` for every module from which a marked module is reachable.
pub(super) fn mark_ancestors<Successors: Iterator<Item = LinkModuleId>>(
    is_marked: &mut [bool],
    iter_successors: impl Fn(LinkModuleId) -> Successors,
) {
    mark_ancestors_within(is_marked, |_| true, iter_successors);
}

/// Like `mark_ancestors`, but follows only the edges of the modules that `predicate` accepts.
pub(super) fn mark_ancestors_within<Successors: Iterator<Item = LinkModuleId>>(
    is_marked: &mut [bool],
    predicate: impl Fn(LinkModuleId) -> bool,
    iter_successors: impl Fn(LinkModuleId) -> Successors,
) {
    if !is_marked.contains(&true) {
        return;
    }
    let unmarked =
        (0..is_marked.len() as u32).map(LinkModuleId).filter(|&module| !is_marked[module.index()] && predicate(module));
    let mut reversed_edges: Vec<(LinkModuleId, LinkModuleId)> =
        unmarked.flat_map(|source| iter_successors(source).map(move |target| (target, source))).collect();
    reversed_edges.sort_unstable();
    mark_reachable(is_marked, |module| {
        let start = reversed_edges.partition_point(|&(target, _)| target < module);
        reversed_edges[start..].iter().take_while(move |&&(target, _)| target == module).map(|&(_, source)| source)
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn iter_successors(edges: &[(u32, u32)], module: LinkModuleId) -> impl Iterator<Item = LinkModuleId> {
        edges.iter().filter(move |(source, _)| *source == module.0).map(|&(_, target)| LinkModuleId(target))
    }

    #[test]
    fn post_order_lists_each_module_once_after_its_imports() {
        let edges = [(0, 1), (0, 2), (1, 3), (2, 3), (3, 0), (4, 2)];
        let order = collect_post_order([LinkModuleId(0), LinkModuleId(4), LinkModuleId(1)], |module| {
            iter_successors(&edges, module)
        });
        assert_eq!(order, [3, 1, 2, 0, 4].map(LinkModuleId));
    }

    #[test]
    fn post_order_handles_a_chain_deeper_than_the_stack() {
        let order = collect_post_order([0_u32], |node| (node < 100_000).then_some(node + 1).into_iter());
        assert!(order.into_iter().eq((0..=100_000).rev()));
    }

    #[test]
    fn an_edge_is_reported_after_its_subtree() {
        use WalkEvent::{AfterEdge, Exit};
        let edges = [vec![("child", Some(1)), ("external", None)], vec![("cycle", Some(0))]];
        let mut events = Vec::new();
        walk_depth_first([0_usize], |node| edges[node].iter().copied(), |event| events.push(event));
        assert_eq!(events, [AfterEdge(1, "cycle"), Exit(1), AfterEdge(0, "child"), AfterEdge(0, "external"), Exit(0)]);
    }

    #[test]
    fn marks_propagate_in_one_direction() {
        let edges = [(0, 1), (1, 2), (2, 3), (3, 2), (4, 3)];
        let mut is_reachable = [false, true, false, false, false];
        mark_reachable(&mut is_reachable, |module| iter_successors(&edges, module));
        assert_eq!(is_reachable, [false, true, true, true, false]);

        let mut is_ancestor = [false, true, false, false, false];
        mark_ancestors(&mut is_ancestor, |module| iter_successors(&edges, module));
        assert_eq!(is_ancestor, [true, true, false, false, false]);
    }
}
