//! `dts`: runs lib/declarations/main.js in a child process during a build, and adds its files to the outputs.
//!
//! The child reads two lines of JSON: the options when the build starts, and the paths of the scripts once they are
//! linked. It responds with one. It exits when its standard input closes, so dropping a task cancels it.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::base::diagnostics::Diagnostic;
use crate::base::paths;
use crate::ir::graph::Graph;
use crate::link::{FileContents, LinkResult, OutputFile, create_path_conflict_error};
use crate::options::LinkOptions;
use crate::scan::{CancellationToken, Scanner};

const CANCELLATION_POLL_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Response {
    errors: Vec<Diagnostic>,
    /// Each absolute path with its text.
    files: Vec<(PathBuf, String)>,
    watch_files: Vec<String>,
}

/// Starts a task for each run of a build.
pub(super) struct DeclarationGenerator {
    command: (PathBuf, PathBuf),
    working_dir: PathBuf,
    first_request: String,
    scanner: Arc<Scanner>,
    task: Mutex<Option<Result<DeclarationTask, Box<Diagnostic>>>>,
}

pub(super) struct DeclarationTask {
    scanner: Arc<Scanner>,
    stdin: ChildStdin,
    /// Receives the standard output of the child after it has exited.
    output: Receiver<std::io::Result<Vec<u8>>>,
    start_time: SystemTime,
}

fn create_process_error(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("The process that generates declarations failed: {cause}"))
}

impl DeclarationGenerator {
    /// Returns `None` without `dts`. `options_json` has the options as lib/api/options.js encodes them.
    pub fn new(options: &LinkOptions, options_json: &str, scanner: &Arc<Scanner>) -> Option<Self> {
        Some(Self {
            command: options.declaration_command.clone()?,
            working_dir: options.working_dir.clone(),
            first_request: format!("[{options_json},{}]\n", json!(options.outdir.to_string_lossy())),
            scanner: scanner.clone(),
            task: Mutex::default(),
        })
    }

    pub fn start_task(&self) {
        *self.task.lock() = Some(self.spawn_task().map_err(create_process_error).map_err(Box::new));
    }

    pub fn take_task(&self) -> Option<Result<DeclarationTask, Box<Diagnostic>>> {
        self.task.lock().take()
    }

    fn spawn_task(&self) -> std::io::Result<DeclarationTask> {
        let (node_path, script_path) = &self.command;
        let start_time = SystemTime::now();
        self.scanner.begin_declarations();
        let mut command = Command::new(node_path);
        command.arg(script_path).current_dir(&self.working_dir).env("ELECTRON_RUN_AS_NODE", "1");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (mut stdin, mut stdout) = child.stdin.take().zip(child.stdout.take()).expect("both streams are piped");
        let (sender, output) = mpsc::channel();
        let read_output = move || {
            let mut bytes = Vec::new();
            let result = stdout.read_to_end(&mut bytes).and_then(|_| child.wait());
            _ = sender.send(result.map(|_| bytes));
        };
        std::thread::Builder::new().spawn(read_output)?;
        stdin.write_all(self.first_request.as_bytes())?;
        Ok(DeclarationTask { stdin, output, start_time, scanner: self.scanner.clone() })
    }
}

impl DeclarationTask {
    /// Waits for the declarations, and adds them to `result`. Adds nothing if the build is cancelled.
    pub fn add_outputs(
        mut self,
        result: &mut LinkResult,
        graph: &Graph,
        options: &LinkOptions,
        cancellation: &CancellationToken,
    ) -> Result<(), Vec<Diagnostic>> {
        let request = describe_scripts(result, graph, options);
        self.stdin.write_all(format!("{request}\n").as_bytes()).map_err(|error| vec![create_process_error(error)])?;
        let Some(response) = self.wait_for_response(cancellation).map_err(|error| vec![*error])? else { return Ok(()) };
        self.scanner.end_declarations(self.start_time, response.watch_files);
        if !response.errors.is_empty() {
            return Err(response.errors);
        }
        if let Some(metafile) = &mut result.metafile {
            add_metafile_outputs(metafile, &response.files, options);
        }
        let linked_paths: FxHashSet<PathBuf> = result.files.iter().map(|file| file.path.clone()).collect();
        for (path, text) in response.files {
            if linked_paths.contains(&path) {
                return Err(vec![create_path_conflict_error(&path, &options.working_dir)]);
            }
            result.files.push(OutputFile {
                path,
                contents: FileContents::from(text.into_bytes()),
                is_executable: false,
            });
        }
        Ok(())
    }

    fn wait_for_response(&self, cancellation: &CancellationToken) -> Result<Option<Response>, Box<Diagnostic>> {
        while !cancellation.is_cancelled() {
            let output = match self.output.recv_timeout(CANCELLATION_POLL_INTERVAL) {
                Err(RecvTimeoutError::Timeout) => continue,
                received => received.map_err(create_process_error)?.map_err(create_process_error)?,
            };
            // A module that `NODE_OPTIONS` preloads may print before the response.
            let last_line = output.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
            return Ok(Some(serde_json::from_slice(last_line).map_err(create_process_error)?));
        }
        Ok(None)
    }
}

/// The JSON of `LinkedScripts` in lib/declarations/main.js.
fn describe_scripts(result: &LinkResult, graph: &Graph, options: &LinkOptions) -> Value {
    let entry_modules: FxHashSet<_> = graph.entries.iter().map(|entry| entry.module).collect();
    let mut scripts = Vec::new();
    for (module, path) in &result.entry_outputs {
        let (source, is_entry) = (&graph[*module].source, entry_modules.contains(module));
        if source.is_file() && (is_entry || options.preserve_modules) {
            scripts.push(json!({ "source": source.path, "output": path.to_string_lossy(), "isEntry": is_entry }));
        }
    }
    json!({ "scripts": scripts, "outbase": graph.outbase.to_string_lossy() })
}

fn add_metafile_outputs(metafile: &mut String, files: &[(PathBuf, String)], options: &LinkOptions) {
    let format_path = |path: &Path| {
        if options.absolute_paths_in_metafile {
            paths::to_string(path)
        } else {
            paths::relative(&options.working_dir, path)
        }
    };
    let mut value: Value = serde_json::from_str(metafile).expect("the linker generates valid JSON");
    for (path, text) in files {
        value["outputs"][format_path(path)] =
            json!({ "imports": [], "exports": [], "inputs": {}, "bytes": text.len() });
    }
    *metafile = format!("{value:#}\n");
}
