//! The worker: reads one input, keeps its runs, and answers the page's calls.

mod blob;
mod calls;
mod events;
mod fingerprints;
mod heap;
mod open;
mod rehearsal;

use std::cell::RefCell;

use gloo::events::EventListener;
use pausetrail_model::Evidence;
use pausetrail_report::Question;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use pausetrail_web_protocol::{
    self as protocol, Call, Failure, FromWorker, Input, Json, Open, Opened, ToWorker, decode,
    encode,
};

const HANDLERS: &[Handler] = &[
    Handler::of::<protocol::Measure>(),
    Handler::of::<protocol::FetchLines>(),
    Handler::of::<protocol::ListEvents>(),
    Handler::of::<protocol::Neighbour>(),
    Handler::of::<protocol::FindRow>(),
    Handler::of::<protocol::ExportEvents>(),
    Handler::of::<protocol::AskHeap>(),
];

/// How the worker answers a call.
trait Answer: Call {
    /// The error is a whole sentence for the user.
    fn answer(self, session: &mut Session) -> Result<Self::Reply, String>;
}

/// All that a worker holds.
struct Session {
    evidence: Evidence,
    inputs: Vec<Input>,
    cache: events::Cache,
    graphs: heap::Graphs,
}

/// A kind of call that the worker answers.
struct Handler {
    name: &'static str,
    answer: fn(JsValue, &mut Session) -> Result<JsValue, Failure>,
}

impl Handler {
    const fn of<C: Answer>() -> Self {
        Self {
            name: C::NAME,
            answer: |call, session| {
                encode(&decode::<C>(call)?.answer(session).map_err(Failure::Refused)?)
            },
        }
    }
}

thread_local! {
    static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
}

fn main() {
    // Without this, all that the page would learn of a panic is the word "unreachable".
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
    EventListener::new(&scope(), "message", |event| {
        match decode(event.unchecked_ref::<MessageEvent>().data()) {
            Ok(ToWorker::Open(open)) => {
                rehearsal::call_off();
                wasm_bindgen_futures::spawn_local(async { reply(start_session(open).await) });
            }
            Ok(ToWorker::Call(name, call)) => reply(dispatch(&name, call)),
            Err(failure) => reply(Err(failure)),
        }
    })
    .forget();
    rehearsal::schedule();
}

async fn start_session(open: Open) -> Result<JsValue, Failure> {
    let mut graphs = heap::Graphs::default();
    let evidence = open::read(&open, &mut graphs).await?;
    let fingerprints = evidence.runs.iter().map(fingerprints::of).collect();
    let opened = Opened { has_evidence: true, fingerprints };
    let report = pausetrail_analyze::measure(&evidence, &Question::default());
    SESSION.set(Some(Session { evidence, inputs: open.inputs, cache: Default::default(), graphs }));
    encode(&(opened, Json(report)))
}

fn dispatch(name: &str, call: JsValue) -> Result<JsValue, Failure> {
    let handler = HANDLERS.iter().find(|handler| handler.name == name);
    SESSION.with_borrow_mut(|session| match (handler, session) {
        (Some(handler), Some(session)) => (handler.answer)(call, session),
        _ => Err(Failure::Died(format!("nothing answers the call {name}"))),
    })
}

fn reply(answer: Result<JsValue, Failure>) {
    post(&answer.map_or_else(FromWorker::Failed, FromWorker::Reply));
}

fn post(message: &FromWorker) {
    if !encode(message).is_ok_and(|message| scope().post_message(&message).is_ok()) {
        wasm_bindgen::throw_str("an answer could not be sent");
    }
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
