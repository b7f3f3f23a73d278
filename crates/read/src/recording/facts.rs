//! What a recording says of the JVM itself.

use pausetrail_model::{Bytes, Collector, Flag, JdkRange, Jvm};

use super::event::{Event, Fact};
use crate::cursor::Cursor;

pub(super) fn note(fact: Fact, event: &dyn Event, jvm: &mut Jvm) {
    let count = |field| u32::try_from(event.number(&[field])?).ok().filter(|&count| count > 0);
    match fact {
        Fact::Collectors => {
            for name in
                ["youngCollector", "oldCollector"].into_iter().filter_map(|it| event.text(it))
            {
                note_collector(&name, jvm);
            }
            jvm.collector_stated = jvm.collector.is_some();
        }
        Fact::HeapLimits => jvm.max_heap = event.size(&["maxSize"]).or(jvm.max_heap),
        Fact::Memory => jvm.machine_memory = jvm.machine_memory.or(event.size(&["totalSize"])),
        Fact::Container => {
            jvm.cpus = count("effectiveCpuCount");
            let limit = event.size(&["memoryLimit"]).filter(|&limit| limit > Bytes::ZERO);
            jvm.machine_memory = limit.or(jvm.machine_memory);
        }
        Fact::Flag => drop(note_flag(event, jvm)),
    }
}

/// Takes the collector from the name of one of its parts.
pub(super) fn note_collector(name: &str, jvm: &mut Jvm) {
    jvm.generational |= name.starts_with("ZGC M");
    jvm.collector = match name {
        "G1New" | "G1Old" | "G1Full" => Some(Collector::G1),
        "ParallelScavenge" | "ParallelOld" => Some(Collector::Parallel),
        "ParNew" | "ConcurrentMarkSweep" => Some(Collector::Cms),
        "DefNew" => jvm.collector.or(Some(Collector::Serial)),
        "Z" | "ZGC Minor" | "ZGC Major" => Some(Collector::Zgc),
        "Shenandoah" => Some(Collector::Shenandoah),
        // `SerialOld` is also the Full GC of CMS, and of G1 on JDK 8.
        _ => jvm.collector,
    };
}

fn note_flag(event: &dyn Event, jvm: &mut Jvm) -> Option<()> {
    let origin = event.text("origin").filter(|origin| origin != "Default")?;
    let (name, value) = (event.text("name")?, event.text("value")?);
    match &*name {
        "G1HeapRegionSize" => jvm.region_size = event.size(&["value"]),
        "ShenandoahGCMode" => jvm.generational |= value == "generational",
        _ => {}
    }
    let set_by_user = Some(!matches!(&*origin, "Ergonomic" | "Internal" | "JImage resource"));
    jvm.flags.insert(name.into(), Flag { value: value.into(), set_by_user, place: event.place() });
    Some(())
}

pub(super) fn note_version(event: &dyn Event, jvm: &mut Jvm) {
    jvm.pid = event.number(&["pid"]).and_then(|pid| u32::try_from(pid).ok()).or(jvm.pid);
    if let Some((release, version)) = event.text("jvmVersion").as_deref().and_then(release) {
        jvm.jdk = JdkRange::exactly(release);
        jvm.version = Some(version.into());
    }
}

/// The release in `... JRE (17.0.18+8), built on ...`. A vendor may put its own version first.
fn release(banner: &str) -> Option<(u8, &str)> {
    let (before_date, _) = banner.split_once("), built")?;
    let (_, version) = before_date.rsplit_once('(')?;
    let mut digits = Cursor::new(version.as_bytes());
    digits.eat("1.");
    Some((digits.int()?, version))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_release_is_the_last_version_before_the_build_date() {
        let zulu = "VM (25.472-b08) for linux-amd64 JRE (Zulu 8.90.0.19) (1.8.0_472-b08), built on";
        assert_eq!(release(zulu), Some((8, "1.8.0_472-b08")));
        assert_eq!(
            release("VM (11.0.3+7) for linux JRE (11.0.3+7), built"),
            Some((11, "11.0.3+7"))
        );
    }
}
