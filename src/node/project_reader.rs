//! Exposes the tsconfig reader to the Jest transformer and to pre-bundling.

use napi::{Error, Result};
use napi_derive::napi;

use crate::scan;

#[napi]
pub struct ProjectReader {
    reader: scan::ProjectReader,
}

#[napi]
impl ProjectReader {
    #[napi(constructor, catch_unwind)]
    pub fn new(working_dir: String, tsconfig: Option<String>) -> Self {
        Self { reader: scan::ProjectReader::new(working_dir.into(), tsconfig.map(Into::into)) }
    }

    #[napi(catch_unwind)]
    pub fn read(&mut self, path: String, source: Option<String>) -> Result<String> {
        let project = self.reader.read_project(&path, &source.unwrap_or_default());
        serde_json::to_string(&project).map_err(|error| Error::from_reason(error.to_string()))
    }

    #[napi(catch_unwind)]
    pub fn refresh(&mut self) {
        self.reader.refresh_cache();
    }
}
