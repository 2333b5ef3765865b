//! Runs the futures of one scan on the thread pool, and on the calling thread of `block_on`.
//!
//! A future is pending only while it waits for a plugin or for another future, so no thread blocks inside one.

use std::cell::Cell;
use std::collections::VecDeque;
use std::pin::{Pin, pin};
use std::sync::{Arc, mpsc};
use std::task::{Context, Poll, Wake, Waker};

use parking_lot::{Mutex, MutexGuard};

use crate::base::pool::WORKERS;
use crate::base::stack::catch_panic;

#[derive(Default)]
pub(super) struct Executor {
    queue: Mutex<Queue>,
}

#[derive(Default)]
struct Queue {
    /// FIFO order makes the scan breadth-first, so it reaches the large files in packages early.
    ready_tasks: VecDeque<Arc<Task>>,
    worker_count: usize,
}

struct Task {
    /// `None` once the future has completed or panicked.
    future: Mutex<Option<Pin<Box<dyn Future<Output = ()> + Send>>>>,
    executor: Arc<Executor>,
}

thread_local! {
    /// The executor whose `run_worker` loop is active on this thread.
    static CURRENT_EXECUTOR: Cell<*const Executor> = const { Cell::new(std::ptr::null()) };
}

impl Executor {
    pub fn spawn(self: &Arc<Self>, future: impl Future<Output = ()> + Send + 'static) {
        self.push_task(self.create_task(future));
    }

    /// Runs tasks on this thread, and waits for `future`. The pool is used only once two tasks are ready.
    /// Returns `None` if `future` was dropped before it completed.
    pub fn block_on<T: Send + 'static>(
        self: &Arc<Self>,
        future: impl Future<Output = T> + Send + 'static,
    ) -> Option<T> {
        let (sender, receiver) = mpsc::sync_channel(1);
        let task = self.create_task(async move { _ = sender.send(future.await) });
        let mut queue = self.queue.lock();
        queue.ready_tasks.push_back(task);
        queue.worker_count += 1;
        drop(queue);
        self.run_worker();
        receiver.recv().ok()
    }

    fn create_task(self: &Arc<Self>, future: impl Future<Output = ()> + Send + 'static) -> Arc<Task> {
        Arc::new(Task { future: Mutex::new(Some(Box::pin(future))), executor: self.clone() })
    }

    fn push_task(self: &Arc<Self>, task: Arc<Task>) {
        let mut queue = self.queue.lock();
        queue.ready_tasks.push_back(task);
        // A worker of this executor returns to the queue by itself.
        if CURRENT_EXECUTOR.get() != Arc::as_ptr(self) {
            self.spawn_worker(queue);
        }
    }

    fn spawn_worker(self: &Arc<Self>, mut queue: MutexGuard<Queue>) {
        if queue.worker_count < WORKERS.current_num_threads() {
            queue.worker_count += 1;
            drop(queue);
            let executor = self.clone();
            WORKERS.spawn(move || executor.run_worker());
        }
    }

    /// After `None`, the calling worker is no longer counted and must exit.
    fn pop_task(self: &Arc<Self>) -> Option<Arc<Task>> {
        let mut queue = self.queue.lock();
        let task = queue.ready_tasks.pop_front();
        if task.is_none() {
            queue.worker_count -= 1;
        } else if !queue.ready_tasks.is_empty() {
            self.spawn_worker(queue);
        }
        task
    }

    fn run_worker(self: &Arc<Self>) {
        let outer_executor = CURRENT_EXECUTOR.replace(Arc::as_ptr(self));
        while let Some(task) = self.pop_task() {
            let waker = Waker::from(task.clone());
            let mut future_guard = task.future.lock();
            if let Some(future) = future_guard.as_mut()
                && catch_panic(|| future.as_mut().poll(&mut Context::from_waker(&waker))) != Ok(Poll::Pending)
            {
                *future_guard = None;
            }
        }
        CURRENT_EXECUTOR.set(outer_executor);
    }
}

impl Wake for Task {
    fn wake(self: Arc<Self>) {
        self.executor.clone().push_task(self);
    }
}

/// Returns the output of `future`, or its panic message.
pub(super) async fn catch_async_panic<T>(future: impl Future<Output = T>) -> Result<T, String> {
    let mut future = pin!(future);
    std::future::poll_fn(|context| match catch_panic(|| future.as_mut().poll(context)) {
        Ok(poll) => poll.map(Ok),
        Err(panic_message) => Poll::Ready(Err(panic_message)),
    })
    .await
}
