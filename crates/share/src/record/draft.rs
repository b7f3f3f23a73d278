//! The first draft of each field of the decision record.

use pausetrail_model::{Bytes, EvidenceKind, or_absent, plural};
use pausetrail_report::{
    Finding, FindingId, JvmReport, Purpose, Report, Severity, Step, headline_numbers, identity,
    period, places,
};

use super::{Conditions, Field};

/// How much room the option to scale adds, and how much more than the heap a dump's disk needs.
const SCALE_FACTOR: f64 = 1.5;
const DUMP_DISK_FACTOR: f64 = 1.25;

pub(super) fn fields(report: &Report, conditions: Conditions) -> Vec<Field> {
    let nothing = JvmReport::default();
    let findings = report.findings_of(report.focus).filter(|it| it.severity > Severity::Note);
    let jvm = report.focused().unwrap_or(&nothing);
    let draft = Draft { report, jvm, findings: findings.collect(), conditions };
    let fields = [
        ("evidence", "Evidence", draft.evidence()),
        ("hypothesis", "Hypothesis", draft.hypothesis()),
        ("refutation", "What would refute it", draft.refutation()),
        ("order", "Order of work", draft.order()),
        ("scale", "Option: scale", draft.scale()),
        ("observe", "Option: observe", draft.observe()),
        ("roll-back", "Option: roll back", draft.roll_back()),
        ("thresholds", "Thresholds", draft.thresholds()),
        ("budget", "Diagnostic budget", draft.budget()),
        ("acceptance", "Acceptance", draft.acceptance()),
        ("decision", "Decision", lines(["Option chosen:", "Why:", "Review at:"])),
        ("owners", "Owners", lines(["Operations:", "Development:"])),
    ];
    fields.map(|(key, label, it)| Field { key, label, text: it.join("\n") }).into()
}

fn lines<const N: usize>(lines: [&str; N]) -> Vec<String> {
    lines.map(str::to_owned).into()
}

/// What the leading finding says is in short supply.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shortage {
    Heap,
    Metaspace,
    NativeMemory,
    Cpu,
    /// Nothing shows a shortage: the stops come from code, tools or settings.
    Other,
    NoTrouble,
}

struct Draft<'a> {
    report: &'a Report,
    jvm: &'a JvmReport,
    /// Those above a note, the cause first.
    findings: Vec<&'a Finding>,
    conditions: Conditions,
}

impl Draft<'_> {
    #[rustfmt::skip]
    fn shortage(&self) -> Shortage {
        use FindingId::*;
        let Some(finding) = self.findings.first() else { return Shortage::NoTrouble };
        match finding.id {
            HeapExhaustion | LiveSetGrowth | TightHeap | DefaultHeap | GcOverhead | HeapHolder
            | SampledHolder | HumongousPressure | EvacuationFailure | PromotionFailure
            | PromotionGuarantee | PrematurePromotion | ConcurrentModeFailure | FullGcFallback
            | AbortedMarking | ConstantMarking | OldGenerationHigh | AllocationStall
            | AllocationPacing | DegeneratedGc | TlabWaste | OomHeap | OomGcOverhead => {
                Shortage::Heap
            }
            MetaspacePressure | ClassLoaderLeak | ClassLoaderCopies | OomMetaspace
            | OomClassSpace => Shortage::Metaspace,
            ContainerHeadroom | MemoryLimit | HostMemoryShort | NativeGrowth
            | UntrackedNativeMemory | LargeDirectMemory | DirectBufferHolder | OomDirectBuffer
            | OomNativeThread | OomNative | OomKilled => Shortage::NativeMemory,
            CpuStarvation | CpuThrottling | AccidentalSerial => Shortage::Cpu,
            _ => Shortage::Other,
        }
    }

    fn evidence(&self) -> Vec<String> {
        let jvm = self.jvm;
        let mut lines = vec![format!("JVM: {}", identity(jvm))];
        lines
            .extend(jvm.window.or(jvm.span).map(|it| format!("Window: {}", period(jvm.clock, it))));
        lines.extend(headline_numbers(jvm).map(|numbers| format!("Pauses: {numbers}")));
        let causes = jvm.causes.iter().filter(|row| row.pauses() > 0).take(5);
        let causes = causes.map(|it| {
            let (class, pauses) = (it.class.label(), plural(it.pauses(), "pause"));
            format!("{} ({class}, {pauses}, {})", it.label(), it.paused())
        });
        lines.extend(list("Causes", causes));
        lines.extend(
            self.findings.iter().map(|it| format!("{} ({})", it.seen, places(&it.evidence))),
        );
        lines.extend(self.report.requests.iter().map(|requests| requests.summary.clone()));
        let missing = [
            (jvm.layers.contains(&EvidenceKind::GcLog), "a GC log"),
            (jvm.totals.max_time_to_safepoint.is_some(), "time to safepoint"),
            (jvm.layers.contains(&EvidenceKind::Jfr), "a flight recording"),
            (self.report.requests.is_some(), "the times of slow requests"),
        ];
        let missing = missing.into_iter().filter(|(present, _)| !present);
        lines.extend(list("Missing", missing.map(|(_, what)| what.to_owned())));
        lines
    }

    fn hypothesis(&self) -> Vec<String> {
        let doubt = self.findings.first().map(|it| format!("Not proved: {}", it.does_not_prove));
        [format!("{}. {}", self.report.verdict.headline, self.report.verdict.summary)]
            .into_iter()
            .chain(doubt)
            .collect()
    }

    fn refutation(&self) -> Vec<String> {
        match self.findings.as_slice() {
            [] => {
                lines(["Slow requests that line up with stops more often than chance would give."])
            }
            findings => findings.iter().take(3).map(|it| it.refuted_by.clone()).collect(),
        }
    }

    fn order(&self) -> Vec<String> {
        let mut order = Vec::new();
        if self.conditions.single_replica {
            order
                .push("There is one replica: secure spare capacity before anything that stops it.");
        }
        order.extend(match self.conditions.ooms_begun {
            true => [
                "OOMs have begun: protect what is healthy, and save logs, recordings and dumps \
                 before a restart loses them.",
                "Stop the damage, by scaling or rolling back.",
                "Only then look for the cause.",
            ],
            false => [
                "Save the logs, and agree the thresholds below.",
                "Test the hypothesis, within the diagnostic budget.",
                "Scale or roll back as soon as a threshold is crossed.",
            ],
        });
        order.into_iter().map(str::to_owned).collect()
    }

    fn scale(&self) -> Vec<String> {
        let grow = |what: &str, size: Option<Bytes>| match size {
            Some(size) => format!("Raise {what} from {size} to {}.", size.scaled(SCALE_FACTOR)),
            None => format!("Raise {what} by half."),
        };
        let limit = self.jvm.setup.memory_limit;
        let (action, cost) = match self.shortage() {
            Shortage::Heap => (
                grow("the heap", self.jvm.setup.max_heap) + " Any container limit must rise too.",
                "half as much memory again. It hides retention, and has failed if the trouble returns",
            ),
            Shortage::Metaspace => (
                grow("the metaspace threshold or limit", None) + " More heap will not help.",
                "native memory. It only delays a leak of class loaders",
            ),
            Shortage::NativeMemory => (
                grow("the limit that was hit", None)
                    + &limit.map(|it| format!(" The JVM has {it} in all.")).unwrap_or_default()
                    + " A larger heap leaves less room outside it.",
                "memory. It only delays a leak",
            ),
            Shortage::Cpu => (
                "Raise the CPU limit, or move to a quieter host. More heap will not help."
                    .to_owned(),
                "CPU. It has failed if pauses still outlast the CPU time that they use",
            ),
            Shortage::Other => {
                return lines(["Unlikely to help: the leading finding is not a lack of memory."]);
            }
            Shortage::NoTrouble => return lines(["Nothing in this evidence calls for it."]),
        };
        let mut scale = vec![action, format!("Cost: {cost}.")];
        scale.extend(self.restart_warning());
        scale
    }

    fn restart_warning(&self) -> Option<String> {
        let warning = "It takes a restart, which is an outage unless a second replica is up first.";
        self.conditions.single_replica.then(|| warning.to_owned())
    }

    fn observe(&self) -> Vec<String> {
        let steps = self.findings.iter().flat_map(|finding| &finding.next_steps);
        let steps = steps.chain(&self.report.verdict.next_steps);
        let mut observe: Vec<String> = Vec::new();
        for line in
            steps.filter(|step| step.purpose == Purpose::Confirm && !step.sets_flags).map(step)
        {
            if observe.len() < 3 && !observe.contains(&line) {
                observe.push(line);
            }
        }
        observe.push(
            match self.conditions.ooms_begun {
                true => {
                    "OOMs have begun, so this is not enough alone: do it beside another option."
                }
                false => "Cost: any trouble goes on meanwhile, but the hypothesis gets its test.",
            }
            .to_owned(),
        );
        observe
    }

    fn roll_back(&self) -> Vec<String> {
        let mut roll_back = lines([
            "Go back to the last release or settings that ran well. It is the fastest relief.",
            "Cost: the state of the JVM is lost, and nothing is gained if the release is not at fault.",
        ]);
        roll_back.extend(self.restart_warning());
        roll_back
    }

    /// Starting points for the team to change, each beside the worst seen so far.
    fn thresholds(&self) -> Vec<String> {
        let (totals, metrics) = (self.jvm.totals, &self.jvm.metrics);
        let longest = or_absent(totals.max_pause.max(totals.max_time_to_safepoint));
        let paused =
            or_absent(metrics.worst_window.map(|it| it.paused_share).or(metrics.paused_share));
        vec![
            match self.conditions.ooms_begun {
                true => "Already crossed: OOMs have begun. Act now.".to_owned(),
                false => "Scale or roll back at the first OutOfMemoryError.".to_owned(),
            },
            format!("Proposed: act on a stop above 1 s (longest so far: {longest})."),
            format!("Proposed: act if 10% of any 5 minutes is paused (worst so far: {paused})."),
            "Proposed: act when request p99 is above the service's objective for 5 minutes."
                .to_owned(),
        ]
    }

    fn budget(&self) -> Vec<String> {
        let disk = self.jvm.setup.max_heap.map(|heap| heap.scaled(DUMP_DISK_FACTOR).to_string());
        let disk = disk.unwrap_or_else(|| "more than the heap".to_owned());
        let mut budget =
            lines(["Always allowed: GC and safepoint logs, jstat and a rolling recording."]);
        budget.push(
            match self.conditions.single_replica {
                true => "No class histogram or heap dump until a second replica takes the traffic.",
                false => "One class histogram or heap dump, on one drained replica, off-peak.",
            }
            .to_owned(),
        );
        budget.push(format!("Each stops the JVM for a Full GC and more. Disk for a dump: {disk}."));
        if self.conditions.ooms_begun {
            budget
                .push("Replicas that fail together dump together: limit how many may.".to_owned());
        }
        budget
    }

    fn acceptance(&self) -> Vec<String> {
        let observed =
            self.jvm.metrics.observed.map(|time| format!(" (this evidence covers {time})"));
        let mut acceptance = vec![format!(
            "Judge at the same load, for longer than the trouble took to appear{}. \
             A restart alone makes any heap look better.",
            observed.unwrap_or_default(),
        )];
        acceptance.extend(list(
            "These findings are gone",
            self.findings.iter().map(|it| it.id.to_string()),
        ));
        if self.shortage() == Shortage::Heap {
            let flat = "No Full GC from pressure, and a flat heap after old collections.";
            acceptance.push(flat.to_owned());
        }
        acceptance
    }
}

fn step(Step { action, command, cost, .. }: &Step) -> String {
    let command = command.as_ref().map(|command| format!(" ({command})")).unwrap_or_default();
    let cost = if cost.is_empty() { String::new() } else { format!(" Cost: {cost}") };
    format!("{action}{command}{cost}")
}

fn list(label: &str, items: impl Iterator<Item = String>) -> Option<String> {
    let items: Vec<String> = items.collect();
    (!items.is_empty()).then(|| format!("{label}: {}", items.join(", ")))
}
