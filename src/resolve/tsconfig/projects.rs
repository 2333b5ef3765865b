//! Finds the tsconfig that applies to a file: the nearest one, or a project among its `references`.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{ProjectReference, Tsconfig, parse_raw_tsconfig};
use crate::base::diagnostics::Diagnostic;
use crate::base::escape::quote;
use crate::base::paths;
use crate::js::transform::typescript::type_metadata::ModuleTypes;
use crate::options::{FileOptions, Loader, TsconfigSource};
use crate::resolve::fs::DirectoryInfo;
use crate::resolve::{JsonFile, Resolver};

const CONFIG_NAMES: [&str; 2] = ["tsconfig.json", "jsconfig.json"];

/// Selects the project of a module that is not a file in its resolve directory.
const VIRTUAL_FILE_NAME: &str = "index.ts";

/// A tsconfig with all the projects that it references, directly or not.
pub(in crate::resolve) struct Solution {
    root: Arc<Tsconfig>,
    /// In priority order. A project follows those that it references, because tsc compiles a shared file in them.
    references: Vec<Arc<Tsconfig>>,
}

type LazyTsconfig = OnceLock<Option<Arc<Tsconfig>>>;

/// The tsconfig data that is cached for one directory.
#[derive(Default)]
pub(in crate::resolve) struct DirectoryProjects {
    nearest: OnceLock<Option<Arc<Solution>>>,
    /// The referenced projects that may contain a file of this directory.
    candidates: OnceLock<Vec<Arc<Tsconfig>>>,
    /// The tsconfig files in this directory, by path.
    loaded: Mutex<FxHashMap<String, Arc<LazyTsconfig>>>,
    /// The TypeScript files in this directory that decorator metadata depends on, by path.
    pub(super) module_types: Mutex<FxHashMap<String, Option<Arc<ModuleTypes>>>>,
}

impl Resolver {
    /// Returns the compile options of the module at `path`. `directory` is `None` unless the module is a file.
    pub fn get_file_options(
        &self,
        directory: Option<&DirectoryInfo>,
        path: &str,
        loader: Loader,
        contents: &[u8],
    ) -> Arc<FileOptions> {
        let tsconfig = match directory {
            Some(directory) => self.find_tsconfig(directory, path),
            None => self.get_explicit_solution().map(|solution| &solution.root),
        };
        let mut options = tsconfig.map_or(&self.settings.file_options, |tsconfig| &tsconfig.file_options).clone();
        if let Some(types) = self.resolve_metadata_types(path, loader, contents, &options) {
            Arc::make_mut(&mut options).metadata_types = Some(types);
        }
        options
    }

    /// Returns the tsconfig of the module at `path`, which resolves its imports in `directory`.
    pub fn find_tsconfig<'a>(&'a self, directory: &'a DirectoryInfo, path: &str) -> Option<&'a Arc<Tsconfig>> {
        let solution = self.find_solution(directory)?;
        if solution.references.is_empty() {
            return Some(&solution.root);
        }
        let candidates = directory.config.projects.candidates.get_or_init(|| {
            let projects = solution.references.iter();
            projects.filter(|project| project.inputs.may_contain_directory(&directory.path)).cloned().collect()
        });
        let name = match paths::split_name(path) {
            Some((parent, name)) if parent == &*directory.path => name,
            _ => VIRTUAL_FILE_NAME,
        };
        let matches = candidates.iter().filter(|project| project.inputs.contains(&directory.path, name));
        // tsc ignores JavaScript without `allowJs`, but a bundle still needs the project's `paths` and `jsx` for it.
        let is_javascript = matches!(paths::get_extension(name), ".js" | ".jsx" | ".mjs" | ".cjs");
        matches.min_by_key(|project| is_javascript && !project.allows_javascript).or(Some(&solution.root))
    }

    /// Returns the paths of the files that determine the result of [`Self::find_tsconfig`] in `directory`.
    pub fn list_tsconfig_files(&self, directory: &DirectoryInfo) -> Vec<String> {
        let Some(solution) = self.find_solution(directory) else { return Vec::new() };
        let projects = solution.references.iter().chain([&solution.root]);
        let mut config_files: Vec<String> = projects.flat_map(|project| project.config_files.clone()).collect();
        config_files.sort_unstable();
        config_files.dedup();
        config_files
    }

    fn find_solution<'a>(&'a self, directory: &'a DirectoryInfo) -> Option<&'a Arc<Solution>> {
        if directory.is_in_node_modules {
            return None;
        }
        if !matches!(self.settings.tsconfig, TsconfigSource::Nearest) {
            return self.get_explicit_solution();
        }
        let find_nearest = || match CONFIG_NAMES.iter().find_map(|name| self.fs.find_file(directory, name)) {
            Some(path) => Some(self.load_solution(self.load_tsconfig(directory, &path)?)),
            None => self.find_solution(directory.parent.as_ref()?).cloned(),
        };
        directory.config.projects.nearest.get_or_init(find_nearest).as_ref()
    }

    /// Reads the `tsconfig` or `tsconfigRaw` option, so that its diagnostics are reported even if no module uses it.
    pub fn preload_explicit_tsconfig(&self) {
        self.get_explicit_solution();
    }

    fn get_explicit_solution(&self) -> Option<&Arc<Solution>> {
        self.explicit_solution.get_or_init(|| Some(self.load_solution(self.load_explicit_tsconfig()?))).as_ref()
    }

    fn load_explicit_tsconfig(&self) -> Option<Arc<Tsconfig>> {
        let working_dir = &self.settings.working_dir;
        match &self.settings.tsconfig {
            TsconfigSource::Nearest => None,
            TsconfigSource::Raw(text) => {
                let file = self.report_if_error(parse_raw_tsconfig(text))?;
                Some(self.create_tsconfig(&file, working_dir))
            }
            TsconfigSource::File(path) => {
                let path = paths::join(working_dir, &paths::to_string(path));
                let Some(real_path) = self.fs.find_file_at(&path) else {
                    let text = format!("Cannot find tsconfig file {}", quote(&self.settings.get_display_path(&path)));
                    self.diagnostics.lock().push(Diagnostic::error(text));
                    return None;
                };
                self.load_tsconfig(&*self.fs.get_parent_directory(&real_path)?, &real_path)
            }
        }
    }

    fn load_solution(&self, root: Arc<Tsconfig>) -> Arc<Solution> {
        let mut references = Vec::new();
        let mut visited = FxHashSet::from_iter([Arc::as_ptr(&root)]);
        // A post-order traversal. Each frame is a project and the index of its next reference.
        let mut stack = vec![(root.clone(), 0)];
        while let Some((project, index)) = stack.pop() {
            let Some(reference) = project.references.get(index) else {
                references.push(project);
                continue;
            };
            let referenced = self.load_reference(reference);
            stack.push((project, index + 1));
            if let Some(referenced) = referenced
                && visited.insert(Arc::as_ptr(&referenced))
            {
                stack.push((referenced, 0));
            }
        }
        // The traversal always includes `root`. An empty list enables the fast path of `find_tsconfig`.
        if references.len() == 1 {
            references.clear();
        }
        Arc::new(Solution { root, references })
    }

    fn load_reference(&self, reference: &ProjectReference) -> Option<Arc<Tsconfig>> {
        let Some(real_path) = self.fs.find_file_at(&reference.path) else {
            self.diagnostics.lock().extend(reference.missing_warning.clone());
            return None;
        };
        self.load_tsconfig(&*self.fs.get_parent_directory(&reference.path)?, &real_path)
    }

    /// Reads the tsconfig at `path` once. Its relative paths start in `directory`, even if `path` is a link's target.
    fn load_tsconfig(&self, directory: &DirectoryInfo, path: &str) -> Option<Arc<Tsconfig>> {
        let read_tsconfig = || {
            let file = self.report_if_error(self.read_config_source(path).and_then(JsonFile::parse_jsonc))?;
            Some(self.create_tsconfig(&file, &directory.path))
        };
        let cell = directory.config.projects.loaded.lock().entry(path.into()).or_default().clone();
        cell.get_or_init(read_tsconfig).clone()
    }

    fn create_tsconfig(&self, file: &JsonFile, directory: &str) -> Arc<Tsconfig> {
        let load_base = |directory: &str, specifier: &str| self.load_base_tsconfig(directory, specifier);
        let mut diagnostics = Vec::new();
        let tsconfig = Tsconfig::new(file, directory, &self.settings.file_options, Some(&load_base), &mut diagnostics);
        self.diagnostics.lock().append(&mut diagnostics);
        Arc::new(tsconfig)
    }
}
