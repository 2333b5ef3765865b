//! Sends events from any thread to the JavaScript thread, and routes the responses to their callbacks.
//!
//! Invariant: sending never waits for JavaScript. Events that are sent while it is busy are delivered in one batch.

use std::sync::Arc;

use napi::bindgen_prelude::{Function, Unknown};
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use napi::{Env, Result, Status, check_status, sys};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::packet::Packet;
use super::plugins::Response;
use crate::scan::Callback;

/// Delivers the batch on the JavaScript thread. It is weak: only `set_keep_alive` makes it keep the process alive.
type FlushCallback = ThreadsafeFunction<(), Unknown<'static>, Packet, Status, false, true>;

#[derive(Default)]
struct PendingRequests {
    last_id: u32,
    callbacks: FxHashMap<u32, Callback<Response>>,
    is_closed: bool,
}

pub(super) struct Channel {
    /// `json` is either empty or an array of events without its closing bracket.
    batch: Arc<Mutex<Packet>>,
    requests: Mutex<PendingRequests>,
    flush_callback: FlushCallback,
}

impl Channel {
    pub fn new(on_events: &Function<Packet, Unknown<'static>>) -> Result<Self> {
        let batch = Arc::<Mutex<Packet>>::default();
        let shared_batch = batch.clone();
        let flush_callback = on_events.build_threadsafe_function().weak::<true>().build_callback(move |_| {
            let mut packet = std::mem::take(&mut *shared_batch.lock());
            packet.json.push(']');
            Ok(packet)
        })?;
        Ok(Self { batch, requests: Mutex::default(), flush_callback })
    }

    /// `write_event` appends one JSON value to the packet.
    pub fn send_event(&self, write_event: impl FnOnce(&mut Packet)) {
        let mut batch = self.batch.lock();
        let is_first = batch.json.is_empty();
        batch.json.push(if is_first { '[' } else { ',' });
        write_event(&mut batch);
        drop(batch);
        if is_first {
            self.flush_callback.call((), ThreadsafeFunctionCallMode::NonBlocking);
        }
    }

    /// Sends an event that needs a response. `write_event` receives the request id that JavaScript will respond with.
    pub fn send_request(&self, callback: Callback<Response>, write_event: impl FnOnce(u32, &mut Packet)) {
        let mut requests = self.requests.lock();
        if requests.is_closed {
            // Dropping `callback` can run code that sends another request, so the lock is released first.
            drop(requests);
            drop(callback);
            return;
        }
        let id = requests.last_id.wrapping_add(1).max(1);
        requests.last_id = id;
        requests.callbacks.insert(id, callback);
        drop(requests);
        self.send_event(|packet| write_event(id, packet));
    }

    pub fn dispatch_response(&self, id: u32, response: Response) {
        let callback = self.requests.lock().callbacks.remove(&id);
        if let Some(callback) = callback {
            callback(response);
        }
    }

    /// Drops the waiting callbacks, outside the lock. They reference this channel, so they would otherwise leak.
    pub fn close(&self) {
        let closed_requests = PendingRequests { is_closed: true, ..PendingRequests::default() };
        let abandoned_requests = std::mem::replace(&mut *self.requests.lock(), closed_requests);
        drop(abandoned_requests);
    }

    pub fn set_keep_alive(&self, env: &Env, keep_alive: bool) -> Result<()> {
        // SAFETY: `env` proves that this is the JavaScript thread and that its environment is alive.
        check_status!(unsafe {
            if keep_alive {
                sys::napi_ref_threadsafe_function(env.raw(), self.flush_callback.raw())
            } else {
                sys::napi_unref_threadsafe_function(env.raw(), self.flush_callback.raw())
            }
        })
    }
}
