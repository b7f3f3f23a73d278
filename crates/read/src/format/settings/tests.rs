use pausetrail_model::{Bytes, Collector, JdkRange, Jvm, OomKind};

use crate::testing::{read, run};

fn flag<'a>(jvm: &'a Jvm, name: &str) -> (&'a str, Option<bool>) {
    (&jvm.flags[name].value, jvm.flags[name].set_by_user)
}

#[test]
fn options_are_read_wherever_a_command_line_is_shown() {
    for text in [
        "Picked up JAVA_TOOL_OPTIONS: -Xmx1g -Xmx2G -XX:+UseG1GC -XX:MaxMetaspaceSize=256m",
        "jvm_args: -Xmx2048m -XX:+UseG1GC -XX:MaxMetaspaceSize=268435456",
        "app 12 1 /usr/bin/java -server -Xmx2g -XX:+UseG1GC -XX:MaxMetaspaceSize=256M -jar a.jar",
        "export JAVA_OPTS=-Xmx2g\nJAVA_OPTS=\"-XX:+UseG1GC -XX:MaxMetaspaceSize=256m\"",
        "JVM arguments [-Xmx2g, -XX:+UseG1GC, -XX:MaxMetaspaceSize=256m]",
    ] {
        let jvm = run(text).jvm;
        assert_eq!((jvm.max_heap, jvm.collector), (Some(Bytes::from_gib(2)), Some(Collector::G1)));
        assert_eq!(flag(&jvm, "MaxMetaspaceSize"), ("268435456", Some(true)), "{text}");
    }
}

#[test]
fn options_inside_a_property_or_after_the_program_are_not_the_jvms() {
    for text in [
        r#"java -Xmx2g -Dopts="-Xmx8g -XX:Foo=secret" -XX:+UseG1GC -jar a.jar"#,
        r#"java -Xmx2g '-Dopts=a -Xmx8g -XX:Foo=secret' -XX:+UseG1GC"#,
        r#"java -Dchild_OPTS="-XX:Foo=secret" -Xmx2g -XX:+UseG1GC"#,
        r#"java -Xmx2g -XX:+UseG1GC -Dopts=-Xmx8g -XX:Foo=secret"#,
        r#"java -Xmx2g -XX:+UseG1GC -Dopts="a -Xmx8g -XX:Foo=secr"#,
        r#"java -Xmx2g -Dname=O'Brien -XX:+UseG1GC -cp a.jar org.a.Main -Xmx8g -XX:Foo=secret"#,
        r#"java -Xmx2g -jar -XX:+UseG1GC a.jar -XX:Foo=secret"#,
        r#"JAVA_OPTS="$JAVA_OPTS -Xmx2g -Dopts='a -XX:Foo=secret' -XX:+UseG1GC""#,
        r#"JAVA_OPTS: "-Xmx2g -Dopts=\"a -XX:Foo=secret\" -XX:+UseG1GC""#,
        r#"JVM arguments [-Xmx2g, -Dopts=-Xmx8g -XX:Foo=secret, -XX:+UseG1GC]"#,
        r#"JVM arguments ["-Dopts=a -XX:Foo=secret","-Xmx2g","-XX:+UseG1GC"]"#,
    ] {
        let jvm = run(text).jvm;
        let read = (jvm.max_heap, jvm.collector, jvm.flags.get("Foo"));
        assert_eq!(read, (Some(Bytes::from_gib(2)), Some(Collector::G1), None), "{text}");
    }
}

#[test]
fn xmn_fixes_the_young_generation_at_both_ends() {
    let jvm = run("Picked up JAVA_TOOL_OPTIONS: -Xmn1m").jvm;
    assert_eq!([flag(&jvm, "NewSize"), flag(&jvm, "MaxNewSize")], [("1048576", Some(true)); 2]);
}

#[test]
fn jcmd_does_not_say_who_chose_a_flag() {
    let jvm = run("4410:\n-XX:G1HeapRegionSize=1048576 -XX:-UseCountedLoopSafepoints -Da.b=c").jvm;
    assert_eq!(jvm.region_size, Some(Bytes::from_mib(1)));
    assert_eq!(flag(&jvm, "UseCountedLoopSafepoints"), ("false", None));
    assert_eq!(flag(&jvm, "-Da.b").0, "c");
}

#[test]
fn the_table_of_flags_tells_defaults_from_choices() {
    let jvm = run("[Global flags]
     bool UseSerialGC          = true              {product} {ergonomic}
     bool UseG1GC              = false             {product} {default}
   size_t MaxHeapSize          = 134217728         {product} {command line}
    ccstr HeapDumpPath         =                   {manageable} {default}
    uintx NewRatio            := 3                 {product}
openjdk version \"17.0.18\" 2026-01-20")
    .jvm;
    assert_eq!((jvm.collector, jvm.jdk), (Some(Collector::Serial), JdkRange::exactly(17)));
    assert_eq!(flag(&jvm, "UseSerialGC"), ("true", Some(false)));
    assert_eq!(flag(&jvm, "MaxHeapSize"), ("134217728", Some(true)));
    assert_eq!(
        [flag(&jvm, "HeapDumpPath"), flag(&jvm, "NewRatio")],
        [("", Some(false)), ("3", None)]
    );
}

#[test]
fn a_suggested_flag_is_not_a_setting() {
    for text in
        ["Should we try -Xmx8g or -XX:+UseZGC?", "# JAVA_OPTS=-Xmx8g", "-XX:+UseZGC might help"]
    {
        assert!(read(text).is_err(), "{text}");
    }
}

const POD: &str = "Name:         orders-7d9f-x2x
Containers:
  istio-proxy:
    Container ID:  containerd://1
    Image:         istio/proxyv2:1.20
    Limits:
      memory:  8Gi
  orders:
    Container ID:   containerd://2
    Image:          shop/orders:4.2
    State:          Waiting
      Reason:       CrashLoopBackOff
    Last State:     Terminated
      Reason:       OOMKilled
      Exit Code:    137
      Finished:     Wed, 11 Mar 2026 09:14:41 +0000
    Restart Count:  4
    Limits:
      cpu:     1500m
      memory:  2G
    Requests:
      cpu:     1
      memory:  1Gi
    Environment:
      JAVA_TOOL_OPTIONS:  -Xmx1800m
";

#[test]
fn a_described_pod_gives_the_limits_and_the_kill_of_the_jvms_container() {
    let run = run(POD);
    let container = run.jvm.container.unwrap();
    assert_eq!(container.memory_limit, Some(Bytes(2_000_000_000)));
    assert_eq!((container.cpu_limit_millis, container.restarts), (Some(1500), Some(4)));
    assert_eq!(
        (container.last_reason.as_deref(), container.last_exit_code),
        (Some("OOMKilled"), Some(137))
    );
    assert_eq!(run.ooms.iter().map(|oom| oom.kind).collect::<Vec<_>>(), [OomKind::Killed]);
    assert_eq!(run.jvm.max_heap, Some(Bytes::from_mib(1800)));
}

#[test]
fn exit_code_137_alone_is_no_kill_for_memory() {
    assert_eq!(run(POD.replace("OOMKilled", "Error")).ooms, []);
}
