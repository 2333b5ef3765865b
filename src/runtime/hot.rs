//! The module registry that runs the output of a hot build.

/// Each file follows those whose top-level variables it reads while it is evaluated.
const FILES: [&str; 9] = [
    include_str!("interop.js"),
    include_str!("modules.js"),
    include_str!("hot/records.js"),
    include_str!("hot/exports.js"),
    include_str!("hot/styles.js"),
    include_str!("hot/loading.js"),
    include_str!("hot/context.js"),
    include_str!("hot/evaluation.js"),
    include_str!("hot/updates.js"),
];

/// Returns one ES module. The files import only from each other, with one line for each statement.
pub(crate) fn get_hot_runtime_text() -> String {
    FILES.iter().flat_map(|file| file.split_inclusive('\n')).filter(|line| !line.starts_with("import ")).collect()
}
