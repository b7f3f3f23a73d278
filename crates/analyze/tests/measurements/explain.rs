use pausetrail_analyze::{explain_line, explain_term};

fn fields(line: &str) -> Vec<String> {
    explain_line(line).unwrap().parts.into_iter().map(|(field, _)| field).collect()
}

#[test]
fn a_unified_pause_is_explained_field_by_field() {
    let line = "[0.256s][info][gc   ] GC(3) Pause Young (Normal) (G1 Evacuation Pause) 23M->12M(64M) 9.957ms";
    let expected = "GC(3)|Pause Young|(Normal)|G1 Evacuation Pause|23M->12M(64M)|9.957ms|[0.256s]|[info]|[gc   ]";
    assert_eq!(fields(line).join("|"), expected);
}

#[test]
fn legacy_and_safepoint_fields_keep_their_values() {
    let legacy = "0.617: [Full GC (Ergonomics) [ParOldGen: 219K->219K(220K)], 0.0089 secs] [Times: real=0.01 secs]";
    let expected =
        "Full GC|Ergonomics|ParOldGen: 219K->219K(220K)|0.0089 secs|real=0.01 secs|0.617";
    assert_eq!(fields(legacy).join("|"), expected);
    let stop = "Safepoint \"ThreadDump\", Reaching safepoint: 88120 ns, Total: 389575 ns";
    assert_eq!(
        fields(stop),
        ["Safepoint \"ThreadDump\"", "Reaching safepoint: 88120 ns", "Total: 389575 ns"]
    );
}

#[test]
fn a_young_pause_that_goes_on_to_the_old_generation_is_not_called_routine() {
    let stamp = "2026-03-11T09:14:00.903+0000: 2.432:";
    let line =
        format!("{stamp} [GC (Allocation Failure) {stamp} [CMS{stamp} [CMS-concurrent-sweep");
    assert_eq!(fields(&line), ["Allocation Failure", "2026-03-11T09:14:00.903+0000", "2.432"]);
    assert!(!explain_line(&line).unwrap().parts[0].1.contains("as it is meant to"));
}

#[test]
fn application_output_is_not_explained() {
    assert_eq!(explain_line("[12] заказ 4100 took 1241ms"), None);
}

#[test]
fn a_term_is_found_in_any_letter_case() {
    let title = |term| explain_term(term).map(|explanation| explanation.title);
    assert_eq!(title("system.gc").unwrap(), "System.gc(): a cause of collections");
    assert!(title("Heap-Exhaustion").unwrap().starts_with("heap-exhaustion: "));
    assert_eq!(title("java heap space").unwrap(), "OutOfMemoryError: Java heap space");
    assert_eq!(
        title("java.lang.OutOfMemoryError: Metaspace").unwrap(),
        "OutOfMemoryError: Metaspace"
    );
    assert_eq!(title("fgc").unwrap(), "FGC");
    assert_eq!(title("nonsense"), None);
}

#[test]
fn everyday_names_are_explained() {
    for term in ["leak", "Humongous", "ttsp", "time to safepoint", "TLAB", "GCLocker", "OOM"] {
        assert!(explain_term(term).is_some(), "{term}");
    }
}
