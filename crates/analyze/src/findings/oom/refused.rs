//! The words for a JVM that the operating system refused what it needed to go on.

use pausetrail_model::Refused;

use super::{Failure, often};
use crate::findings::prelude::*;
use crate::triage;

/// Threads by the thousand take gigabytes of stacks and mappings.
const MANY_THREADS: u64 = 2_000;
/// The compiler normally needs a few megabytes for a method.
const RUNAWAY_COMPILATION: Bytes = Bytes::from_mib(100);
/// So little is refused by a limit on mappings or threads as often as for lack of memory.
const SMALL_REQUEST: Bytes = Bytes::from_mib(1);
/// No 32-bit JVM accepts a larger heap.
const NARROW_ADDRESSES: Bytes = Bytes::from_gib(4);

impl Failure {
    pub(super) fn tell_refused(&self, words: &mut Words) {
        match self.refused {
            Some(Refused::AddressSpace) => self.tell_address_space(words),
            Some(Refused::Thread) => {
                words.diagnosis = "JVM could not start a thread".to_owned();
                words.open("the operating system refused it one of its own threads".to_owned());
                words.say(
                    "Despite the banner, that is usually a limit on processes, not on memory.",
                );
                words.takeaway = None;
                words.advise(&[THREAD_COUNT, ALLOW_THREADS]);
            }
            None => self.tell_memory(words),
        }
    }

    fn tell_address_space(&self, words: &mut Words) {
        let size = self.requested.map(|size| format!("{size} of ")).unwrap_or_default();
        words.diagnosis = "JVM could not start".to_owned();
        words.title = "The JVM could not reserve its address space".to_owned();
        words.open(format!("it could not reserve {size}address space"));
        words.takeaway = Some("Free memory has little to do with it.");
        if self.requested > Some(NARROW_ADDRESSES) {
            words.say("The process runs under a limit on address space, or the size is a mistake.");
            return words.advise(&[MORE_ADDRESS_SPACE, HEAP_THAT_FITS]);
        }
        words.say(
            "A 32-bit JVM seldom finds more than 1.5 GiB in one piece, and a 64-bit one fails so \
             only under a limit.",
        );
        words.advise(&[CHECK_BITS, WIDER_JVM]);
    }

    fn tell_memory(&self, words: &mut Words) {
        let system = if self.on_windows { "Windows" } else { "the operating system" };
        let size = self.requested.map_or("memory".to_owned(), |size| size.to_string());
        let is_runaway = self.in_compiler && self.requested >= Some(RUNAWAY_COMPILATION);
        if self.at_start {
            words.diagnosis = "Heap too large for the host".to_owned();
            words.open(format!("{system} refused the JVM {size} at start-up"));
        } else {
            let asker =
                phrase(" as it compiled ", self.method.as_ref().filter(|_| self.in_compiler));
            words.open(format!("{system} refused the JVM {size}{asker}{}", often(words)));
        }
        let is_small = self.requested.is_some_and(|size| size <= SMALL_REQUEST) && !self.on_windows;
        words.say(self.shortage().unwrap_or_else(|| match is_small {
            true => "The host had no memory left, or the process reached a limit on its mappings or its address space.".to_owned(),
            false => triage::NOTHING_TO_COMMIT.to_owned(),
        }));
        if let Some(resident) = self.limit.filter(|_| !self.at_start) {
            let heap = phrase(", with a heap of at most ", words.jvm.setup.max_heap);
            words.say(format!("The process held {resident}{heap}."));
        }
        if let Some(full) = self.heap_fullness.filter(|&full| full < TIGHT_HEAP) {
            words.takeaway =
                Some("It is not the heap that ran out, and a larger one would make it worse.");
            words.say(format!("The heap was {} full.", roughly(full)));
        }
        if let Some(threads) = self.java_threads.filter(|&count| count >= MANY_THREADS) {
            words.say(format!("It had {}.", plural(threads, "Java thread")));
        }
        if let Some(PrivateName(thread)) = self.thread.as_ref().filter(|_| !self.at_start) {
            let blame = if is_runaway { "" } else { ", which may only have been the last to ask" };
            words.say(format!("The request came from the thread \"{thread}\"{blame}."));
        }
        self.advise_memory(is_runaway, words);
    }

    /// What ran out, as far as the crash report shows.
    fn shortage(&self) -> Option<String> {
        if self.out_of_mappings {
            return Some(
                "The process had all the mappings that vm.max_map_count allows.".to_owned(),
            );
        }
        let host = match (self.host_available, self.host_memory) {
            (Some(free), Some(all)) => Some(format!("The host had {free} available, of {all}")),
            (_, all) => all.map(|all| format!("The host has {all} of memory")),
        };
        let limit = self.process_limit.map(|it| format!(", and the process {it} of address space"));
        let windows = || "Memory and the paging file together had no more to promise.".to_owned();
        let host = host.map(|host| format!("{host}{}.", limit.unwrap_or_default()));
        host.or(self.on_windows.then(windows))
    }

    fn advise_memory(&self, is_runaway: bool, words: &mut Words) {
        if is_runaway {
            words.advise(&[EXCLUDE_METHOD, UPDATE_JDK]);
        }
        if self.out_of_mappings {
            return words.advise(&[MAPPING_COUNT, MORE_MAPPINGS]);
        }
        words.advise(&[if self.on_windows { COMMIT_CHARGE } else { HOST_MEMORY }]);
        if self.process_limit.is_some() {
            words.advise(&[MORE_ADDRESS_SPACE]);
        }
        if self.at_start {
            let fitting = self.host_available.map(|free| round_up(free.scaled(0.6)));
            words.advise_size(HEAP_THAT_FITS, fitting.filter(|&it| Some(it) < self.requested));
        }
        match self.on_windows {
            true => words.advise(&[LARGER_PAGING_FILE]),
            false if self.at_start => {}
            false if self.requested.is_some_and(|size| size <= SMALL_REQUEST) => {
                words.advise(&[FIT_THE_HOST, MAPPING_COUNT, NATIVE_MEMORY_TRACKING]);
            }
            false => words.advise(&[FIT_THE_HOST, NATIVE_MEMORY_TRACKING]),
        }
    }
}
