use std::collections::BTreeSet;

use pausetrail_model::{CodeKind, Crash};

use crate::findings::prelude::*;

facts! {
    struct JvmCrash {
        signal: Option<Term>,
        /// The file and line of the JVM's own check that failed.
        failed_check: Option<PrivateName>,
        code: Option<CodeKind>,
        library: Option<PrivateName>,
        symbol: Option<PrivateName>,
        /// The Java method under the frame, and the application's under that.
        called_from: Option<PrivateName>,
        caller: Option<PrivateName>,
        compiling: Option<PrivateName>,
        in_compiler: bool,
        in_gc_thread: bool,
        /// It crashed reading or writing at an address that Java code gave it.
        raw_access: bool,
        /// The address was in a mapped file that had no data there.
        bad_mapping: bool,
        heap_fullness: Option<Share>,
    }
}

impl Rule for JvmCrash {
    const DEFINITION: Definition = Definition {
        diagnosis: "JVM crash",
        title: "The JVM crashed",
        meaning: "The process died of a bad memory access or of a failed check, and not for lack \
            of memory. The frame says whose code was running.",
        does_not_prove: "That the code in the frame is at fault: other native code may have \
            damaged its memory earlier.",
        refuted_by: "Crashes in unrelated frames on one host alone, which point at its hardware.",
        stage: Stage::Outcome,
        explains: &[],
    };

    fn criteria() -> String {
        "A crash report gives any reason but a lack of memory. Always critical.".to_owned()
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let crashes = || super::crashes(context).filter(|(crash, _)| !crash.out_of_memory);
        // The console has only the header of what the file has in full.
        let (crash, signal) = crashes().max_by_key(|(it, _)| {
            (it.frame.is_some(), it.signal.is_some(), it.java_frames.len())
        })?;
        let found =
            super::of_signals(context, Severity::Critical, Self::of(crash, context), &[signal])?;
        let pids: BTreeSet<_> = crashes().filter_map(|(crash, _)| crash.pid).collect();
        Some(found.counting(pids.len().max(1) as u64))
    }

    fn tell(&self, words: &mut Words) {
        words.urgent = true;
        let place = match self.code {
            _ if self.raw_access => " on a raw memory access",
            _ if self.in_compiler => " in its compiler",
            Some(CodeKind::Native) => " in native code",
            _ if self.in_gc_thread => " in its collector",
            Some(CodeKind::Compiled) => " in compiled Java code",
            _ => "",
        };
        words.diagnosis = format!("JVM crashed{place}");
        words.title = format!("The JVM crashed{place}");
        words.open(self.event(words));
        match (&self.compiling, &self.called_from, &self.caller) {
            (Some(method), ..) => words.say(format!("It was compiling {method}.")),
            (_, Some(method), Some(caller)) if method.0 != caller.0 => {
                words.say(format!("The thread was in {method}, called from {caller}."));
            }
            (_, Some(method), _) => words.say(format!("The thread was in {method}.")),
            _ => {}
        }
        if let Some(fullness) = self.heap_fullness {
            words.say(format!("The heap was {} full.", roughly(fullness)));
        }
        self.tell_blame(words);
    }
}

impl JvmCrash {
    fn of(crash: &Crash, context: &Context) -> Self {
        let frame = crash.frame.as_ref();
        let symbol = frame.and_then(|it| it.symbol.as_deref());
        let is_java =
            frame.is_some_and(|it| matches!(it.code, CodeKind::Compiled | CodeKind::Interpreted));
        let top = symbol.into_iter().chain(crash.java_frames.first().map(|it| &**it));
        let heap = context.run.snapshots_of::<HeapUse>().next_back();
        let collected = || context.pauses.last()?.heap?.fullness_after();
        Self {
            signal: crash.signal.as_deref().map(|it| Term(it.into())),
            failed_check: crash.failed_check.as_deref().map(PrivateName::new),
            code: frame.map(|it| it.code),
            library: frame.and_then(|it| it.library.as_deref()).map(PrivateName::new),
            symbol: symbol
                .map(|it| if is_java { super::short(it) } else { PrivateName(it.into()) }),
            called_from: crash.java_frames.first().map(|it| super::short(it)),
            caller: super::caller(&crash.java_frames),
            compiling: crash.compiling.as_deref().map(super::short),
            in_compiler: crash.thread.as_deref().is_some_and(|it| it.contains("CompilerThread")),
            in_gc_thread: crash.in_gc_thread,
            raw_access: { top }.any(|it| it.starts_with("Unsafe_") || it.contains(".Unsafe.")),
            bad_mapping: matches!(
                crash.signal.as_deref(),
                Some("SIGBUS" | "EXCEPTION_IN_PAGE_ERROR")
            ),
            heap_fullness: heap.and_then(|it| it.content.heap.fullness()).or_else(collected),
        }
    }

    fn event(&self, words: &Words) -> String {
        let what = match (&self.signal, &self.failed_check) {
            (Some(Term(signal)), _) => signal.clone(),
            (_, Some(PrivateName(check))) => format!("a check of its own failed at {check}"),
            _ => "a fatal error".to_owned(),
        };
        let place = match (&self.library, &self.symbol) {
            (Some(library), Some(symbol)) => format!(" in {library} ({symbol})"),
            (library, symbol) => phrase(" in ", library.as_ref().or(symbol.as_ref())),
        };
        let often =
            if words.extent.count > 1 { format!(", {}", words.times()) } else { String::new() };
        format!("{what}{place}{often}")
    }

    fn tell_blame(&self, words: &mut Words) {
        words.takeaway = Some("That is not a GC problem, and memory did not run out.");
        if self.compiling.is_some() {
            return words.advise(&[EXCLUDE_METHOD, UPDATE_JDK]);
        }
        words.advise(&[KEEP_CRASH_REPORT]);
        if self.bad_mapping {
            words.advise(&[CHECK_MAPPED_FILES]);
        }
        if self.raw_access {
            return words.advise(&[FIX_RAW_ACCESS]);
        }
        if self.code == Some(CodeKind::Native) {
            return words.advise(&[CHECK_JNI, UPDATE_LIBRARY]);
        }
        words.takeaway = Some(
            "Memory did not run out: this is a fault in the JVM, or damage that native code or \
             Unsafe did earlier.",
        );
        words.advise(&[CHECK_JNI, UPDATE_JDK]);
    }
}
