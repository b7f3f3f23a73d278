//! What the message and the stack of an `OutOfMemoryError` mean.

use pausetrail_model::{Bytes, Framework, Oom, OomKind};

use crate::cursor::{self, Cursor};

/// Where an error without a message is thrown, which up to JDK 11 is all that tells its kind.
const THROWERS: &[(&str, OomKind)] = &[
    ("Unsafe.allocateMemory", OomKind::NativeAllocation),
    ("Unsafe.reallocateMemory", OomKind::NativeAllocation),
    ("java.util.zip.", OomKind::NativeAllocation),
    (".hugeCapacity(", OomKind::LibraryArraySize),
    ("Bits.reserveMemory(", OomKind::DirectBuffer),
    ("Thread.start0(", OomKind::NativeThread),
    (".map0(", OomKind::MapFailed),
];

/// Words of a message or a frame that show whose error it is.
const FRAMEWORKS: &[(&str, Framework)] = &[
    ("byte(s) of direct memory", Framework::NettyCounter),
    ("to build and broadcast", Framework::SparkBroadcast),
    ("BroadcastExchangeExec", Framework::SparkBroadcast),
    ("NetworkBufferPool", Framework::Flink),
    ("out-of-memory error has occurred", Framework::Flink),
    ("network.NetworkReceive.readFrom", Framework::KafkaReceive),
    ("kafka.network.BoundedByteBufferReceive", Framework::KafkaReceive),
    ("org.apache.flink.", Framework::Flink),
    ("org.apache.spark.", Framework::Spark),
    ("org.gradle.internal.execution.", Framework::Gradle),
    ("org.apache.maven.lifecycle.", Framework::Maven),
];

/// Android's runtime throws the same class, but nothing that we would advise applies to it.
pub(super) fn is_from_android(message: &[u8]) -> bool {
    Cursor::new(message).eat_any(&[
        "Failed to allocate a ",
        "pthread_create (",
        "bitmap size exceeds",
    ])
}

pub(in crate::format) fn describe(message: &[u8], oom: &mut Oom) {
    oom.kind = OomKind::of_message(message);
    // The JVM writes ASCII, so anything else after a message that we know is someone's remark.
    let remark = message.iter().position(|byte| !byte.is_ascii());
    let end = remark.filter(|_| oom.kind != OomKind::Unknown).unwrap_or(message.len());
    oom.message = (end > 0).then(|| cursor::name(message[..end].trim_ascii_end()));
    if matches!(oom.kind, OomKind::DirectBuffer | OomKind::NativeAllocation) {
        oom.requested = bytes_after(message, &["reserve ", "allocate ", "requested "]);
        oom.limit = bytes_after(message, &["limit: ", "max: "]);
        oom.used = bytes_after(message, &["allocated: ", "used: "]);
    }
    oom.framework = framework(message);
}

/// Takes the next frame of the error's stack.
pub(super) fn add_frame(frame: &[u8], oom: &mut Oom) {
    if oom.kind == OomKind::Unknown && oom.message.is_none() && oom.frames.is_empty() {
        let thrower = THROWERS.iter().find(|(method, _)| cursor::contains(frame, method));
        oom.kind = thrower.map_or(oom.kind, |&(_, kind)| kind);
    }
    let by_netty = oom.kind == OomKind::DirectBuffer && cursor::contains(frame, "io.netty.buffer.");
    // Netty may run inside Flink or Spark, whose settings then decide its limit.
    if matches!(oom.framework, None | Some(Framework::Netty)) {
        oom.framework = framework(frame).or(oom.framework).or(by_netty.then_some(Framework::Netty));
    }
    if oom.frames.len() < super::MOST_FRAMES {
        oom.frames.push(cursor::name(frame));
    }
}

fn framework(text: &[u8]) -> Option<Framework> {
    FRAMEWORKS.iter().find(|(words, _)| cursor::contains(text, words)).map(|it| it.1)
}

/// The plain number after the first of `labels` that has one.
pub(in crate::format) fn bytes_after(text: &[u8], labels: &[&str]) -> Option<Bytes> {
    labels.iter().find_map(|label| Cursor::after(text, label)?.integer().map(Bytes))
}
