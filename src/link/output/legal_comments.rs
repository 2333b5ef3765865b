//! Formats the legal comments that move to the end of an output or to a separate file.

use indexmap::{IndexMap, IndexSet};

use crate::ir::graph::{Graph, ModuleId};
use crate::options::LegalComments;

/// Lists the comments of the project first, and then those of packages under the paths of their files.
pub(crate) fn format_legal_comments<'a>(
    graph: &Graph,
    comments: impl IntoIterator<Item = (ModuleId, &'a str)>,
    mode: LegalComments,
) -> String {
    let mut project_comments = IndexSet::new();
    let mut package_comments: IndexMap<&str, IndexSet<&str>> = IndexMap::new();
    for (id, comment) in comments {
        match graph[id].source.display_path.rsplit_once("node_modules/") {
            Some((_, path)) => package_comments.entry(path).or_default().insert(comment),
            None => project_comments.insert(comment),
        };
    }
    let mut text: String = project_comments.into_iter().flat_map(|comment| [comment, "\n"]).collect();
    if package_comments.is_empty() {
        return text;
    }
    let is_inside_comment = mode == LegalComments::Eof;
    let list = format_package_list(package_comments, is_inside_comment);
    if is_inside_comment {
        text.extend(["/*! Bundled license information:\n", &list.replace("*/", "* /"), "*/\n"]);
    } else {
        let separator = if text.is_empty() { "" } else { "\n" };
        text.extend([separator, "Bundled license information:\n", &list]);
    }
    text
}

/// Files with the same comments share one list entry.
fn format_package_list(comments_by_path: IndexMap<&str, IndexSet<&str>>, is_inside_comment: bool) -> String {
    let mut paths_by_comments: IndexMap<Vec<&str>, Vec<&str>> = IndexMap::new();
    for (path, comments) in comments_by_path {
        paths_by_comments.entry(comments.into_iter().collect()).or_default().push(path);
    }
    let mut list = String::new();
    for (comments, paths) in paths_by_comments {
        list.push('\n');
        for path in paths {
            list.extend([path, ":\n"]);
        }
        for comment in comments {
            let comment = if is_inside_comment { replace_delimiters(comment) } else { comment.to_owned() };
            list.extend(["  ", &comment.replace('\n', "\n  "), "\n"]);
        }
    }
    list
}

/// Rewrites `comment` with `(*` and `*)` as its delimiters, because block comments do not nest.
fn replace_delimiters(comment: &str) -> String {
    match comment.strip_prefix("//") {
        Some(line) => format!("(*{line} *)"),
        None => format!("({})", &comment[1..comment.len() - 1]),
    }
}
