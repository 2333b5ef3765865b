//! The worker threads, and the primitives that distribute work among threads.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{LazyLock, mpsc};
use std::thread::{Builder, Scope, ScopedJoinHandle};

use rayon::iter::{IntoParallelIterator, ParallelIterator};
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use super::stack;

/// The stack of a thread that runs the pool's jobs.
pub(crate) const WORKER_STACK_BYTES: usize = 16 << 20;

/// Started on first use, so that a synchronous `transform` never starts a thread.
pub(crate) static WORKERS: LazyLock<WorkerPool> = LazyLock::new(|| WorkerPool(start_thread_pool()));

/// `None` if no thread could be started. Every job then runs on the thread that submits it.
pub(crate) struct WorkerPool(Option<ThreadPool>);

impl WorkerPool {
    /// `job` may run before this returns, so the caller must not hold a lock that `job` takes.
    pub fn spawn(&self, job: impl FnOnce() + Send + 'static) {
        match &self.0 {
            Some(pool) => pool.spawn(job),
            None => drop(stack::catch_panic(job)),
        }
    }

    /// How many jobs can run at once; at least 1.
    pub fn current_num_threads(&self) -> usize {
        self.0.as_ref().map_or(1, ThreadPool::current_num_threads)
    }
}

/// Builds a pool of rayon's default size, or a smaller one if a thread limit (`ulimit -u`, `pids.max`) is reached.
fn start_thread_pool() -> Option<ThreadPool> {
    // rayon abandons a pool if one thread fails to start. Each thread therefore receives its worker loops over a
    // channel, so that the next attempt can reuse it.
    let mut threads: Vec<mpsc::Sender<ThreadBuilder>> = Vec::new();
    let mut builder = ThreadPoolBuilder::new();
    loop {
        let start_worker = |worker: ThreadBuilder| {
            if worker.index() == threads.len() {
                let (sender, receiver) = mpsc::channel();
                let thread = Builder::new().name(format!("rbundle-{}", worker.index())).stack_size(WORKER_STACK_BYTES);
                thread.spawn(move || {
                    for worker in receiver {
                        ThreadBuilder::run(worker);
                    }
                })?;
                threads.push(sender);
            }
            threads[worker.index()].send(worker).map_err(|_| std::io::ErrorKind::BrokenPipe.into())
        };
        if let Ok(pool) = builder.panic_handler(drop).spawn_handler(start_worker).build() {
            return Some(pool);
        }
        // The host needs threads too, so half are released.
        threads.truncate(threads.len() / 2);
        if threads.is_empty() {
            return None;
        }
        builder = ThreadPoolBuilder::new().num_threads(threads.len());
    }
}

/// Maps `items`, preserving order: on the pool if `is_parallel`, and otherwise on the calling thread.
pub(crate) fn par_map_if<T: Send, R: Send>(
    is_parallel: bool,
    items: Vec<T>,
    work: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    if is_parallel
        && items.len() > 1
        && let Some(pool) = &WORKERS.0
    {
        pool.install(|| items.into_par_iter().map(work).collect())
    } else {
        items.into_iter().map(work).collect()
    }
}

/// Runs `first` and `second`: on the pool if `is_parallel`, and otherwise in sequence on the calling thread.
pub(crate) fn join_if<A: Send, B: Send>(
    is_parallel: bool,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_parallel && let Some(pool) = &WORKERS.0 { pool.join(first, second) } else { (first(), second()) }
}

/// The number of threads for `partition_count` partitions of one file.
pub(crate) fn get_thread_count(partition_count: usize) -> usize {
    const MAX_THREADS: usize = 8;
    if partition_count < 2 { 1 } else { partition_count.min(MAX_THREADS).min(WORKERS.current_num_threads()) }
}

/// Starts a thread for part of one file's work; `None` if the OS rejects it. The pool is not used, because a
/// thread that waits for a pool job runs other jobs on top of its own stack.
pub(crate) fn spawn_scoped_worker<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Option<ScopedJoinHandle<'scope, T>> {
    Builder::new().name("rbundle-scoped".into()).spawn_scoped(scope, work).ok()
}

/// Runs `work` on the calling thread, and `task` on another if `is_parallel` and one starts; otherwise after `work`.
pub(crate) fn run_with_worker<A, B: Send>(
    is_parallel: bool,
    work: impl FnOnce() -> A,
    task: impl Fn() -> B + Sync,
) -> (A, B) {
    let (result, mut worker_results) =
        run_with_workers(if is_parallel { get_thread_count(2) - 1 } else { 0 }, work, &task);
    (result, worker_results.pop().unwrap_or_else(task))
}

/// Runs `work` on the calling thread, and `task` on up to `worker_count` other threads, on stacks of the current
/// size. A panic in a worker resumes on the calling thread.
pub(crate) fn run_with_workers<A, B: Send>(
    worker_count: usize,
    work: impl FnOnce() -> A,
    task: impl Fn() -> B + Sync,
) -> (A, Vec<B>) {
    if worker_count == 0 {
        return (work(), Vec::new());
    }
    let stack_size = stack::get_stack_size();
    let task = || stack::run_on_stack(stack_size, || catch_unwind(AssertUnwindSafe(&task))).ok();
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..worker_count).filter_map(|_| spawn_scoped_worker(scope, task)).collect();
        let result = work();
        let worker_results = workers.into_iter().filter_map(|worker| worker.join().ok()?);
        (result, worker_results.map(|outcome| outcome.unwrap_or_else(|panic| resume_unwind(panic))).collect())
    })
}

/// Runs the queued jobs. The caller must be a low-priority pool job that holds no lock.
pub(crate) fn yield_to_pool() {
    while rayon::yield_now() == Some(rayon::Yield::Executed) {}
}
