//! One worker, as the page sees it.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use futures_channel::oneshot;
use gloo::events::EventListener;
use pausetrail_report::Report;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ErrorEvent, MessageEvent, Worker};

use crate::protocol::{
    Call, Failure, FromWorker, Json, Open, Opened, Progress, ToWorker, decode, encode,
};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = pausetrail, js_name = spawnWorker)]
    fn spawn_worker() -> Result<Worker, JsValue>;

    #[wasm_bindgen(thread_local_v2, js_namespace = navigator, js_name = vendor)]
    static VENDOR: JsValue;
}

/// WebKit lets no worker read a blob in a page that was opened from disk.
fn workers_read_blobs() -> bool {
    let is_webkit = VENDOR.with(|vendor| vendor == "Apple Computer, Inc.");
    !(is_webkit && crate::browser::address().starts_with("file:"))
}

thread_local! {
    static SPARE: Cell<Option<Worker>> = const { Cell::new(None) };
}

/// Starts the next worker ahead of need, so that a paste does not wait for one.
pub(crate) fn warm_up() {
    SPARE.set(SPARE.take().or_else(|| spawn_worker().ok()));
}

type Answer = Result<JsValue, Failure>;

/// The callers that wait, in the order that the worker will answer them.
#[derive(Default)]
struct Queue {
    waiting: VecDeque<oneshot::Sender<Answer>>,
    ended: Option<Failure>,
}

impl Queue {
    fn answer_next(&mut self, answer: Answer) {
        if let Some(caller) = self.waiting.pop_front() {
            // A caller that has gone needs no answer.
            let _ = caller.send(answer);
        }
    }

    fn end(&mut self, failure: Failure) {
        while !self.waiting.is_empty() {
            self.answer_next(Err(failure.clone()));
        }
        self.ended.get_or_insert(failure);
    }
}

pub(super) struct Client {
    worker: Worker,
    queue: Rc<RefCell<Queue>>,
    _listeners: [EventListener; 2],
}

impl Client {
    pub fn start(on_progress: impl Fn(Progress) + 'static) -> Result<Self, Failure> {
        let worker = SPARE.take().map_or_else(spawn_worker, Ok).map_err(|_| {
            Failure::Refused("This browser would not start a web worker to read with.".to_owned())
        })?;
        let queue = Rc::<RefCell<Queue>>::default();
        let messages = EventListener::new(&worker, "message", {
            let queue = queue.clone();
            move |event| match decode(event.unchecked_ref::<MessageEvent>().data()) {
                Ok(FromWorker::Progress(progress)) => on_progress(progress),
                Ok(FromWorker::Reply(reply)) => queue.borrow_mut().answer_next(Ok(reply)),
                Ok(FromWorker::Failed(failure)) | Err(failure) => {
                    queue.borrow_mut().answer_next(Err(failure));
                }
            }
        });
        let errors = EventListener::new(&worker, "error", {
            let (queue, worker) = (queue.clone(), worker.clone());
            move |event| {
                let cause = event.dyn_ref().map_or("no cause given".into(), ErrorEvent::message);
                worker.terminate();
                queue.borrow_mut().end(Failure::Died(cause));
            }
        });
        Ok(Self { worker, queue, _listeners: [messages, errors] })
    }

    /// Reads an input, and reports on all of it.
    pub async fn open(&self, mut open: Open) -> Result<(Opened, Json<Report>), Failure> {
        if !workers_read_blobs() {
            let contents = js_sys::Array::new();
            for input in &open.inputs {
                // The worker fails on one that is missing, and explains it.
                contents.push(&JsFuture::from(input.blob.array_buffer()).await.unwrap_or_default());
            }
            open.contents = contents.into();
        }
        decode(self.send(ToWorker::Open(open)).await?)
    }

    pub async fn call<C: Call>(&self, call: C) -> Result<C::Reply, Failure> {
        decode(self.send(ToWorker::Call(C::NAME.to_owned(), encode(&call)?)).await?)
    }

    /// Ends the worker, whatever it is doing, and frees its memory.
    pub fn stop(&self) {
        self.worker.terminate();
        self.queue.borrow_mut().end(Failure::Stopped);
    }

    async fn send(&self, message: ToWorker) -> Answer {
        if let Some(failure) = self.queue.borrow().ended.clone() {
            return Err(failure);
        }
        let posted = self.worker.post_message(&encode(&message)?);
        posted.map_err(|_| Failure::Died("a message could not be sent".to_owned()))?;
        let (caller, answer) = oneshot::channel();
        self.queue.borrow_mut().waiting.push_back(caller);
        answer.await.unwrap_or(Err(Failure::Stopped))
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.stop();
    }
}
