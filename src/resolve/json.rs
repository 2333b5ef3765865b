//! A parsed JSON configuration file, with source locations for diagnostics.

use serde_json::{Map, Value};

use crate::base::diagnostics::{Diagnostic, Location};
use crate::base::escape::quote;
use crate::base::source::{Source, TextRange};

pub(crate) struct JsonFile {
    pub source: Source,
    /// Empty if the top-level value is not an object.
    pub root: Map<String, Value>,
}

impl JsonFile {
    pub fn parse(source: Source) -> Result<Self, Box<Diagnostic>> {
        let result = serde_json::from_str(&source.text);
        Self::from_result(source, result)
    }

    /// Accepts comments, trailing commas and an empty file, as TypeScript does.
    pub fn parse_jsonc(source: Source) -> Result<Self, Box<Diagnostic>> {
        let mut text = source.text.clone();
        // Stripping preserves offsets. If it fails, the JSON parser reports the error with a location.
        _ = json_strip_comments::strip(&mut text);
        let result = serde_json::from_str(if text.trim().is_empty() { "{}" } else { &text });
        Self::from_result(source, result)
    }

    fn from_result(source: Source, result: serde_json::Result<Value>) -> Result<Self, Box<Diagnostic>> {
        match result {
            Ok(Value::Object(root)) => Ok(Self { source, root }),
            Ok(_) => Ok(Self { source, root: Map::new() }),
            Err(error) => Err(Box::new(create_syntax_error(&source, &error))),
        }
    }

    /// Searches the text for each of `key_path` in turn, and returns the location of the last one found.
    /// This approximates the location of a value without a parser that records positions.
    pub fn find_location(&self, key_path: &[&str]) -> Location {
        let mut range = TextRange::default();
        for key in key_path {
            let quoted_key = quote(key);
            if let Some(offset) = self.source.text[range.end as usize..].find(&quoted_key) {
                let start = range.end as usize + offset;
                range = TextRange::new(start, start + quoted_key.len());
            }
        }
        self.source.get_location(range)
    }
}

fn create_syntax_error(source: &Source, error: &serde_json::Error) -> Diagnostic {
    let preceding_lines = source.text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = preceding_lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
    Diagnostic::error(format!("Invalid JSON in {}: {cause}", quote(&source.display_path)))
        .with_location(source.get_location(TextRange::new(offset, offset + 1)))
}
