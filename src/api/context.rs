//! `context`: a build that runs repeatedly. One task executes its commands sequentially, so builds never overlap.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, timeout_at};

use super::build::{Build, BuildResult};
use super::hot::{BuildScope, HotBuild};
use super::watch::{Notification, WatchState};
use crate::base::diagnostics::Diagnostic;
use crate::base::{paths, pool};
use crate::resolve::fs::TIMESTAMP_RESOLUTION;
use crate::scan::{Callback, CancellationToken, ResolveArgs, ResolveResult, Scanner};

/// Returns the runtime of all contexts, and starts its thread on first use. The builds themselves run on the pool.
fn get_runtime() -> std::io::Result<Handle> {
    static RUNTIME: Mutex<Option<Handle>> = Mutex::new(None);
    let mut handle = RUNTIME.lock();
    if let Some(handle) = &*handle {
        return Ok(handle.clone());
    }
    // tokio's multi-threaded runtime panics if it cannot start a thread.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let new_handle = runtime.handle().clone();
    let thread = std::thread::Builder::new().name("rbundle-context".into()).stack_size(pool::WORKER_STACK_BYTES);
    thread.spawn(move || runtime.block_on(std::future::pending::<()>()))?;
    Ok(handle.insert(new_handle).clone())
}

/// The reason that a build started.
#[derive(Clone, Debug)]
pub(crate) enum BuildTrigger {
    Request,
    WatchStarted,
    /// Holds one changed path, relative to the working directory, if any is known.
    Change(Option<String>),
}

/// Observes every build of a context. The context waits until `callback` is called.
pub(crate) trait BuildListener: Send + Sync {
    fn on_start(&self, trigger: &BuildTrigger, callback: Callback<Vec<Diagnostic>>);
    fn on_end(&self, result: BuildResult, callback: Callback<()>);
}

enum Command {
    Rebuild { only_if_stale: bool, request_time: Instant, cancellation: CancellationToken },
    Watch { delay: Duration },
    Unwatch,
    WatcherNotification(Notification),
    NotifyWhenIdle(Callback<()>),
    Stop,
}

/// Dropping a `Context` cancels the build in progress and stops watching.
pub(crate) struct Context {
    build: Arc<Build>,
    hot_build: Option<Arc<HotBuild>>,
    commands: mpsc::UnboundedSender<Command>,
    /// Shared by every build requested since the last `cancel`.
    cancellation: Arc<Mutex<CancellationToken>>,
}

impl Context {
    pub fn new(build: Arc<Build>, listener: Arc<dyn BuildListener>) -> Result<Self, Diagnostic> {
        let runtime = get_runtime().map_err(|error| Diagnostic::error(format!("Cannot start a thread: {error}")))?;
        let (commands, receiver) = mpsc::unbounded_channel();
        let cancellation = Arc::<Mutex<CancellationToken>>::default();
        let hot_build = HotBuild::new(&build);
        let task = ContextTask {
            build: build.clone(),
            hot_build: hot_build.clone(),
            listener,
            cancellation: cancellation.clone(),
            commands: commands.clone(),
            watch_state: None,
            up_to_date_time: None,
        };
        runtime.spawn(task.run(receiver));
        Ok(Self { build, hot_build, commands, cancellation })
    }

    pub fn build(&self) -> &Build {
        &self.build
    }

    /// In hot mode, returns the source map at `path` of a script that holds modules.
    pub fn read_source_map(&self, path: &Path) -> Option<Vec<u8>> {
        self.hot_build.as_ref()?.read_source_map(path)
    }

    pub fn rebuild(&self, only_if_stale: bool) {
        let cancellation = self.cancellation.lock().clone();
        self.send_command(Command::Rebuild { only_if_stale, request_time: Instant::now(), cancellation });
    }

    pub fn watch(&self, delay: Duration) {
        self.send_command(Command::Watch { delay });
    }

    pub fn unwatch(&self) {
        self.send_command(Command::Unwatch);
    }

    pub fn cancel(&self) {
        std::mem::take(&mut *self.cancellation.lock()).cancel();
    }

    /// Calls `callback` when the build in progress and every command sent so far have completed.
    pub fn notify_when_idle(&self, callback: Callback<()>) {
        self.send_command(Command::NotifyWhenIdle(callback));
    }

    pub fn resolve_path(&self, args: ResolveArgs, plugin_name: String, callback: Callback<ResolveResult>) {
        self.build.scanner.resolve_for_plugin(args, plugin_name, callback);
    }

    fn send_command(&self, command: Command) {
        // Sending cannot fail, because the task drops the receiver only after `Command::Stop`.
        _ = self.commands.send(command);
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.cancel();
        self.send_command(Command::Stop);
    }
}

struct ContextTask {
    build: Arc<Build>,
    hot_build: Option<Arc<HotBuild>>,
    listener: Arc<dyn BuildListener>,
    cancellation: Arc<Mutex<CancellationToken>>,
    commands: mpsc::UnboundedSender<Command>,
    watch_state: Option<WatchState>,
    /// The last result reflects every change before this time. `None` before the first build and after a cancelled one.
    up_to_date_time: Option<Instant>,
}

impl ContextTask {
    async fn run(mut self, mut receiver: mpsc::UnboundedReceiver<Command>) {
        loop {
            let received = match &self.watch_state {
                Some(state) => timeout_at(state.get_deadline(), receiver.recv()).await,
                None => Ok(receiver.recv().await),
            };
            let Ok(command) = received else {
                self.handle_watch_deadline().await;
                continue;
            };
            match command.unwrap_or(Command::Stop) {
                Command::Rebuild { only_if_stale, request_time, cancellation } => {
                    let can_reuse_result = only_if_stale
                        && (cancellation.is_cancelled()
                            || self.up_to_date_time > Some(request_time)
                            || self.check_staleness(None).await.is_none());
                    if !can_reuse_result {
                        let scope = BuildScope::Scan { needs_outputs: true };
                        self.run_build(BuildTrigger::Request, scope, cancellation).await;
                    } else if self.hot_build.as_ref().is_some_and(|hot_build| hot_build.has_outdated_outputs()) {
                        self.run_build(BuildTrigger::Request, BuildScope::Render, cancellation).await;
                    }
                }
                Command::Watch { delay } => self.start_watching(delay).await,
                Command::Unwatch => self.watch_state = None,
                Command::WatcherNotification(Notification::Change) => self.handle_change().await,
                Command::WatcherNotification(Notification::BusyDirectory) => {
                    self.update_watch_state(|state, _| state.sync_watches()).await;
                }
                Command::NotifyWhenIdle(callback) => callback(()),
                Command::Stop => break,
            }
        }
        // Freeing the caches on this thread would delay the other contexts.
        pool::WORKERS.spawn(move || drop(self));
    }

    /// In hot mode, an edit is built at once. Any other change waits for the next check.
    async fn handle_change(&mut self) {
        let Some(state) = &mut self.watch_state else { return };
        let edited_paths = if self.hot_build.is_some() { state.take_edited_paths() } else { None };
        let Some(edited_paths) = edited_paths else { return state.schedule_check() };
        if edited_paths.is_empty() {
            return;
        }
        let mut plan = self.build.scanner.plan_patch(&edited_paths);
        if !plan.is_exhaustive {
            state.schedule_check();
        }
        if let Some(changed_path) = plan.changed_path.take() {
            let (trigger, cancellation) = (self.create_trigger(&changed_path), self.cancellation.lock().clone());
            self.run_build(trigger, BuildScope::Patch(plan), cancellation).await;
        }
    }

    fn create_trigger(&self, changed_path: &str) -> BuildTrigger {
        BuildTrigger::Change(Some(paths::relative(self.build.working_dir(), Path::new(changed_path))))
    }

    /// Runs the scheduled check, or else polls.
    async fn handle_watch_deadline(&mut self) {
        if self.watch_state.as_ref().is_some_and(WatchState::is_check_scheduled) {
            self.rebuild_if_stale().await;
        } else {
            let was_cancelled = self.up_to_date_time.is_none();
            self.update_watch_state(move |state, scanner| state.poll(scanner, was_cancelled)).await;
        }
    }

    async fn start_watching(&mut self, delay: Duration) {
        let commands = self.commands.clone();
        let on_notification = move |notification| _ = commands.send(Command::WatcherNotification(notification));
        self.watch_state = Some(WatchState::new(delay, on_notification));
        let cancellation = self.cancellation.lock().clone();
        if self.build.scanner.has_plugins() && self.hot_build.is_none() {
            // Otherwise a `watchFiles` entry that was written just before would count as changed during the build.
            tokio::time::sleep(TIMESTAMP_RESOLUTION).await;
        }
        self.run_build(BuildTrigger::WatchStarted, BuildScope::Scan { needs_outputs: false }, cancellation).await;
    }

    async fn rebuild_if_stale(&mut self) {
        let Some(state) = &mut self.watch_state else { return };
        let changes = state.start_check();
        if changes.may_have_moved_directory {
            self.build.scanner.expire_lookups();
        }
        let cancellation = self.cancellation.lock().clone();
        match self.check_staleness(changes.last_path).await {
            Some(trigger) => self.run_build(trigger, BuildScope::Scan { needs_outputs: false }, cancellation).await,
            None => self.update_watch_state(WatchState::update_targets).await,
        }
    }

    /// Returns the trigger of a rebuild, or `None` if the last result is up to date. Checks `first_path` first.
    async fn check_staleness(&mut self, first_path: Option<String>) -> Option<BuildTrigger> {
        let (scanner, now) = (self.build.scanner.clone(), Instant::now());
        if self.up_to_date_time.is_some()
            && let Some(changed_path) = run_on_pool(move || scanner.find_change(first_path.as_deref())).await
        {
            let Some(changed_path) = changed_path else {
                self.up_to_date_time = Some(now);
                return None;
            };
            return Some(self.create_trigger(&changed_path));
        }
        Some(BuildTrigger::Change(None))
    }

    async fn run_build(&mut self, trigger: BuildTrigger, scope: BuildScope, cancellation: CancellationToken) {
        let Some(diagnostics) = wait_for_callback(|callback| self.listener.on_start(&trigger, callback)).await else {
            return;
        };
        // Only a scan checks every input.
        let check_time = if let BuildScope::Scan { .. } = scope { Some(Instant::now()) } else { self.up_to_date_time };
        let start_build = |callback| match self.hot_build.clone() {
            Some(hot_build) => hot_build.run_async(scope, diagnostics, cancellation.clone(), callback),
            None => self.build.clone().run_async(diagnostics, cancellation.clone(), callback),
        };
        let Some(result) = wait_for_callback(start_build).await else { return };
        self.up_to_date_time = if cancellation.is_cancelled() { None } else { check_time };
        if matches!(trigger, BuildTrigger::WatchStarted) && self.hot_build.is_none() {
            // `on_end` prints "watching for changes", so the watches must already exist.
            self.update_watch_state(WatchState::update_targets).await;
        }
        let has_same_dependencies = result.has_same_dependencies;
        wait_for_callback(|callback| self.listener.on_end(result, callback)).await;
        if !has_same_dependencies {
            self.update_watch_state(WatchState::update_targets).await;
        } else if let Some(state) = &mut self.watch_state {
            state.postpone_poll();
        }
    }

    /// Runs `update` on the pool, if the context is watching.
    async fn update_watch_state(&mut self, update: impl FnOnce(&mut WatchState, &Scanner) + Send + 'static) {
        let Some(mut state) = self.watch_state.take() else { return };
        let scanner = self.build.scanner.clone();
        self.watch_state = run_on_pool(move || {
            update(&mut state, &scanner);
            state
        })
        .await;
    }
}

/// Resolves to the argument of the callback that `start` receives, or to `None` if the callback is dropped, as when
/// the JavaScript environment has been torn down.
fn wait_for_callback<T: Send + 'static>(start: impl FnOnce(Callback<T>)) -> impl Future<Output = Option<T>> {
    let (sender, receiver) = oneshot::channel();
    start(Box::new(move |value| _ = sender.send(value)));
    async { receiver.await.ok() }
}

async fn run_on_pool<T: Send + 'static>(task: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    wait_for_callback(|callback| pool::WORKERS.spawn(move || callback(task()))).await
}
