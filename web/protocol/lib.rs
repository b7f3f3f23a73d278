//! What passes between the page and a worker, and the only code that the two share.
//!
//! A worker is first sent an [`Open`], and then any number of [`Call`]s. It answers each in turn.

mod calls;

use std::fmt;

use pausetrail_model::{Bytes, Share};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use wasm_bindgen::JsValue;
use web_sys::Blob;

pub use self::calls::*;

/// A question for the worker that holds an input. The worker implements `Answer` for it.
pub trait Call: Serialize + DeserializeOwned {
    /// Unique among calls.
    const NAME: &str;
    type Reply: Serialize + DeserializeOwned;
}

/// A file, or pasted text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub blob: Blob,
}

impl Input {
    pub fn size(&self) -> Bytes {
        Bytes(self.blob.size() as u64)
    }
}

/// What a worker is to read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Open {
    /// Oldest first.
    pub inputs: Vec<Input>,
    /// Sources that fit several JVMs, each with the label of the one that the user chose.
    pub attachments: Vec<(String, String)>,
    /// For a worker that cannot read blobs, an array with each input's `ArrayBuffer`.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub contents: JsValue,
}

#[derive(Serialize, Deserialize)]
pub enum ToWorker {
    Open(Open),
    Call(String, #[serde(with = "serde_wasm_bindgen::preserve")] JsValue),
}

#[derive(Serialize, Deserialize)]
pub enum FromWorker {
    Progress(Progress),
    Reply(#[serde(with = "serde_wasm_bindgen::preserve")] JsValue),
    Failed(Failure),
}

/// What a worker found in its input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    /// There are events and lines to ask for, as there are not behind a link or a saved report.
    pub has_evidence: bool,
    /// For each JVM.
    pub fingerprints: Vec<Vec<Fingerprint>>,
}

/// The first event of one JVM in one source, which stays the same as the source grows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub hash: u32,
    pub epoch_secs: Option<i64>,
}

impl Fingerprint {
    pub fn matches(self, other: Self) -> bool {
        let dates = self.epoch_secs.zip(other.epoch_secs);
        self.hash == other.hash && dates.is_none_or(|(a, b)| a.abs_diff(b) <= 2)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub read: Bytes,
    pub total: Bytes,
}

impl Progress {
    pub fn share(self) -> Share {
        self.read.min(self.total).share_of(self.total).unwrap_or_default()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Failure {
    /// The worker cannot use the input or answer the call, and says why.
    Refused(String),
    /// As `Refused`, but no further input could help: it is too large, or cannot be read.
    Unusable(String),
    /// The worker crashed or ran out of memory, with the browser's words for it.
    Died(String),
    /// The user cancelled, or a newer input took this one's place.
    Stopped,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(why) | Self::Unusable(why) => f.write_str(why),
            Self::Died(cause) => write!(
                f,
                "The analysis stopped, perhaps for lack of memory ({cause}). Your input is kept. \
                 Try again, open fewer files, or use the pausetrail command."
            ),
            Self::Stopped => f.write_str("Reading was cancelled."),
        }
    }
}

/// Crosses as JSON text. The page needs that code for saved reports anyway, and a second way to
/// pass a report would add to its download.
pub struct Json<T>(pub T);

impl<T: Serialize> Serialize for Json<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&serde_json::to_string(&self.0).map_err(ser::Error::custom)?)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Json<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        serde_json::from_str(&pausetrail_model::in_reading_order(&text))
            .map(Self)
            .map_err(de::Error::custom)
    }
}

pub fn encode<T: Serialize>(value: &T) -> Result<JsValue, Failure> {
    // Logs hold absurd numbers, which a JavaScript number would refuse.
    const SERIALIZER: serde_wasm_bindgen::Serializer =
        serde_wasm_bindgen::Serializer::new().serialize_large_number_types_as_bigints(true);
    value.serialize(&SERIALIZER).map_err(garbled)
}

pub fn decode<T: DeserializeOwned>(value: JsValue) -> Result<T, Failure> {
    serde_wasm_bindgen::from_value(value).map_err(garbled)
}

fn garbled(error: serde_wasm_bindgen::Error) -> Failure {
    Failure::Died(error.to_string())
}
