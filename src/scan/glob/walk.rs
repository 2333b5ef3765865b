//! Finds the directories that match the directory segments of a pattern.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::paths;
use crate::resolve::Resolver;
use crate::resolve::fs::DirectoryInfo;

/// Whether `name` matches `segment`, a segment of a pattern in which `*` is the only wildcard.
pub(super) fn matches_segment(segment: &str, name: &str) -> bool {
    let mut literals = segment.split('*');
    let Some(mut rest) = literals.next().and_then(|prefix| name.strip_prefix(prefix)) else { return false };
    let Some(suffix) = literals.next_back() else { return rest.is_empty() };
    for literal in literals {
        let Some((_, remainder)) = rest.split_once(literal) else { return false };
        rest = remainder;
    }
    rest.ends_with(suffix)
}

#[derive(Clone)]
pub(super) struct MatchedDirectory {
    /// The path in the form of the pattern, with a trailing `/` unless it is empty.
    pub specifier: String,
    pub directory: Arc<DirectoryInfo>,
    /// The sorted names of its entries.
    pub names: Rc<[String]>,
}

/// Ordered so that a directory is first reached by the path with the fewest symbolic links.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct WalkState {
    /// Counts only the links that `**` crossed.
    link_count: u32,
    specifier: String,
    segment_index: usize,
}

/// The number of paths through linked workspaces is exponential. So `**` enters a directory that it has already
/// visited only by a path with at most `max_alias_links` symbolic links.
pub(super) fn find_directories(
    resolver: &Resolver,
    root: Arc<DirectoryInfo>,
    root_specifier: &str,
    segments: &[&str],
    max_alias_links: u32,
    matches_segment: impl Fn(&str, &str) -> bool,
) -> Vec<MatchedDirectory> {
    let initial_state = WalkState { link_count: 0, specifier: root_specifier.to_owned(), segment_index: 0 };
    let root_real_path = get_real_path(resolver, &root);
    let mut worklist = BTreeMap::from([(initial_state, (root, root_real_path))]);
    let mut visited = FxHashSet::default();
    let mut listings = FxHashMap::<String, Rc<[String]>>::default();
    let mut matches = Vec::new();
    while let Some((state, (directory, real_path))) = worklist.pop_first() {
        let segment = segments.get(state.segment_index).copied();
        let is_recursive = segment == Some("**");
        let next_index = state.segment_index + 1;
        if is_recursive {
            if !visited.insert((real_path.clone(), state.segment_index)) && state.link_count > max_alias_links {
                continue;
            }
            let skipped_state = WalkState { segment_index: next_index, ..state.clone() };
            worklist.insert(skipped_state, (directory.clone(), real_path.clone()));
        }
        let names =
            listings.entry(directory.path.to_string()).or_insert_with(|| resolver.fs.list_names(&directory).into());
        let Some(segment) = segment else {
            matches.push(MatchedDirectory { specifier: state.specifier, directory, names: names.clone() });
            continue;
        };
        for name in names.iter().filter(|name| matches_segment(segment, name)) {
            let Some(subdirectory) = resolver.fs.get_subdirectory(&directory, name) else { continue };
            let subdirectory_real_path = get_real_path(resolver, &subdirectory);
            let is_link = subdirectory_real_path != paths::join_name(&real_path, name);
            let is_cycle = is_link && Path::new(&real_path).starts_with(&subdirectory_real_path);
            if is_recursive && is_cycle {
                continue;
            }
            let next_state = WalkState {
                link_count: state.link_count + u32::from(is_recursive && is_link),
                specifier: format!("{}{name}/", state.specifier),
                segment_index: if is_recursive { state.segment_index } else { next_index },
            };
            worklist.insert(next_state, (subdirectory, subdirectory_real_path));
        }
    }
    matches
}

fn get_real_path(resolver: &Resolver, directory: &DirectoryInfo) -> String {
    if resolver.settings.preserve_symlinks
        && let Ok(real_path) = dunce::canonicalize(&*directory.path)
    {
        return paths::to_string(&real_path);
    }
    directory.path.to_string()
}
