//! `analyzeMetafile`: a table of the size of each input in each output.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::fmt::Write;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use unicode_width::UnicodeWidthStr;

use super::format::Palette;

/// Limits the importers that are listed for one file. Without a limit, the output would be quadratic in size.
const MAX_IMPORTER_CHAIN_LENGTH: usize = 100;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metafile {
    inputs: BTreeMap<String, Input>,
    outputs: BTreeMap<String, Output>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Input {
    imports: Vec<Import>,
}

#[derive(Deserialize)]
struct Import {
    path: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Output {
    bytes: u64,
    entry_point: Option<String>,
    inputs: BTreeMap<String, OutputInput>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct OutputInput {
    bytes_in_output: u64,
}

struct Row {
    is_output: bool,
    name: String,
    size: String,
    percent: String,
    /// The lines that list the file's importers, from the nearest to the entry point.
    importer_chain: String,
}

pub(crate) fn format_size(bytes: u64) -> String {
    let units = [(1 << 30, "gb"), (1 << 20, "mb"), (1 << 10, "kb")];
    match units.into_iter().find(|&(scale, _)| bytes >= scale) {
        Some((scale, unit)) => format!("{:.1}{unit}", bytes as f64 / scale as f64),
        None => format!("{bytes}b "),
    }
}

pub(crate) fn analyze_metafile(json: &str, verbose: bool, color: bool) -> Result<String, serde_json::Error> {
    let metafile: Metafile = serde_json::from_str(json)?;
    let importers = if verbose { find_nearest_importers(&metafile) } else { FxHashMap::default() };
    let mut outputs: Vec<_> = metafile.outputs.iter().filter(|(path, _)| !path.ends_with(".map")).collect();
    outputs.sort_by_key(|(_, output)| Reverse(output.bytes));

    let mut rows = Vec::new();
    for (path, output) in outputs {
        let create_row = |is_output, name, bytes: u64, importer_chain| {
            let fraction = if is_output { 1.0 } else { bytes as f64 / output.bytes.max(1) as f64 };
            Row {
                is_output,
                name,
                size: format_size(bytes),
                percent: format!("{:.1}%", 100.0 * fraction),
                importer_chain,
            }
        };
        rows.push(create_row(true, path.clone(), output.bytes, String::new()));
        let mut inputs: Vec<_> = output.inputs.iter().filter(|(_, input)| input.bytes_in_output > 0).collect();
        inputs.sort_by_key(|(_, input)| Reverse(input.bytes_in_output));
        for (index, &(input_path, input)) in inputs.iter().enumerate() {
            let (branch, continuation) = if index + 1 == inputs.len() { ('└', ' ') } else { ('├', '│') };
            let ancestors = std::iter::successors(importers.get(input_path.as_str()), |&path| importers.get(path));
            let mut chain = String::new();
            for (depth, importer) in ancestors.take(MAX_IMPORTER_CHAIN_LENGTH).enumerate() {
                _ = writeln!(chain, "   {continuation}  {}└ {importer}", "   ".repeat(depth));
            }
            rows.push(create_row(false, format!(" {branch} {input_path}"), input.bytes_in_output, chain));
        }
    }
    Ok(format_table(&rows, verbose, Palette { is_enabled: color }))
}

/// Maps each input to its importer on a shortest path from an entry point.
fn find_nearest_importers(metafile: &Metafile) -> FxHashMap<&str, &str> {
    let mut pending: VecDeque<&str> =
        metafile.outputs.values().filter_map(|file| file.entry_point.as_deref()).collect();
    let mut importers: FxHashMap<&str, Option<&str>> = pending.iter().map(|&entry| (entry, None)).collect();
    while let Some(file) = pending.pop_front() {
        for import in metafile.inputs.get(file).into_iter().flat_map(|input| &input.imports) {
            importers.entry(&import.path).or_insert_with(|| {
                pending.push_back(&import.path);
                Some(file)
            });
        }
    }
    importers.into_iter().filter_map(|(file, importer)| Some((file, importer?))).collect()
}

fn format_table(rows: &[Row], verbose: bool, palette: Palette) -> String {
    let get_column_width = |get_cell: fn(&Row) -> &str| rows.iter().map(|row| get_cell(row).width()).max().unwrap_or(0);
    let name_width = get_column_width(|row| &row.name);
    let size_width = get_column_width(|row| &row.size);
    let percent_width = get_column_width(|row| &row.percent);
    let create_padding = |width: usize| palette.dim(&if verbose { "─".repeat(width + 1) } else { " ".repeat(width) });
    let mut table = String::new();
    for row in rows {
        let style_cell = |text: &str| if row.is_output { palette.bold(text) } else { text.to_owned() };
        let size = row.size.trim_end();
        _ = write!(
            table,
            "{}  {} {} {} {} {}\n{}",
            if row.is_output { "\n" } else { "" },
            style_cell(&row.name),
            create_padding(name_width - row.name.width() + size_width - row.size.len()),
            style_cell(size),
            create_padding(percent_width - row.percent.len() + row.size.len() - size.len()),
            style_cell(&row.percent),
            palette.dim(&row.importer_chain),
        );
    }
    table
}
