//! What to do in the terms of the framework or build tool that ran out of memory.

use super::*;

advice! {
    FRAMEWORKS:

    KAFKA_PROTOCOL: Now {
        "Before looking for a leak, check that security.protocol matches the listener on that \
         port: SSL or SASL_SSL for TLS, passed to Kafka's tools with --command-config.",
        NO_STOP
    }
    PROBE_TLS: Confirm {
        "See whether the port answers with a certificate.",
        "One connection to the broker.",
        &[host("openssl s_client -connect HOST:PORT </dev/null")]
    }
    NETTY_GAUGE: Confirm {
        "Graph Netty's own gauge, PooledByteBufAllocator.DEFAULT.metric().usedDirectMemory(). A \
         steady rise is a leak; a rise with load is writes that a slow peer does not take.",
        NO_STOP
    }
    NETTY_LEAK_DETECTOR: Confirm {
        "Have Netty record where each sampled buffer was last used: that handler should have \
         released it.",
        "A restart, and a stack trace for each use of one buffer in 128.",
        &[flags("-Dio.netty.leakDetection.level=advanced")]
    }
    RELEASE_BUFFERS: Fix {
        "Release each ByteBuf on every path, errors and cancellation included, or pass it to a \
         handler that does.",
        CODE_CHANGE
    }
    FLINK_DIRECT_MEMORY: Fix {
        "Raise taskmanager.memory.task.off-heap.size, or jobmanager.memory.off-heap.size, and the \
         process size with it. Flink works the JVM's limit out from those and from its network \
         memory, so do not set MaxDirectMemorySize yourself.",
        MORE_MEMORY
    }
    FLINK_METASPACE: Fix {
        "Raise taskmanager.memory.jvm-metaspace.size. If it fills again as jobs restart, move \
         drivers and libraries that start threads to Flink's lib folder.",
        MORE_MEMORY
    }
    FLINK_HEAP: Fix {
        "Raise taskmanager.memory.task.heap.size and the process size with it, or keep large \
         state in RocksDB.",
        MORE_MEMORY
    }
    SPARK_NO_BROADCAST: Now {
        "Stop Spark from broadcasting the table, and remove any broadcast hint from the query.",
        "A new run. The join shuffles both sides.",
        &[host("--conf spark.sql.autoBroadcastJoinThreshold=-1")]
    }
    SPARK_TABLE_SIZE: Confirm {
        "In the query's plan, find the BroadcastExchange. Its table is larger than its statistics \
         say, so run ANALYZE TABLE on it.",
        NO_STOP
    }
    SPARK_DRIVER_MEMORY: Fix {
        "If the broadcast is wanted, raise spark.driver.memory when the job is submitted.",
        "A new run, and more memory."
    }
    SPARK_MEMORY: Fix {
        "Split the work with more spark.sql.shuffle.partitions, or raise spark.executor.memory. \
         If the driver failed, raise spark.driver.memory or collect less to it.",
        "A new run."
    }
    STOP_DAEMONS: Now {
        "Stop the daemons, which keep memory from earlier builds, and build again.",
        "A slower first build.",
        &[host("./gradlew --stop")]
    }
    GRADLE_HEAP: Fix {
        "Raise the daemon's heap in org.gradle.jvmargs, in gradle.properties. Test workers have \
         their own maxHeapSize, and the Kotlin daemon kotlin.daemon.jvmargs.",
        "More memory on each machine that builds.",
        &[host("org.gradle.jvmargs=-Xmx{size}")]
    }
    GRADLE_METASPACE: Fix {
        "Raise the daemon's metaspace in org.gradle.jvmargs, in gradle.properties, and keep the \
         heap's size beside it.",
        "More memory on each machine that builds.",
        &[host("-XX:MaxMetaspaceSize={size}")]
    }
    FEWER_WORKERS: Confirm {
        "Build with fewer workers. If that passes, the tasks only need too much at once.",
        "A slower build.",
        &[host("./gradlew build --max-workers=2")]
    }
    MAVEN_MEMORY: Fix {
        "Give Maven more memory in MAVEN_OPTS or .mvn/jvm.config. Forked tests take theirs from \
         Surefire's argLine.",
        "More memory on each machine that builds."
    }
    CLEAR_FIELD_DATA: Now {
        "Drop the field data.",
        "The next queries that need it build it again.",
        &[host("curl -X POST 'HOST:9200/_cache/clear?fielddata=true'")]
    }
    FIELD_DATA_BY_FIELD: Confirm {
        "See which fields hold it.",
        NO_STOP,
        &[host("curl 'HOST:9200/_cat/fielddata?v&s=size:desc'")]
    }
    USE_KEYWORD_FIELDS: Fix {
        "Sort and aggregate on keyword fields, not on text fields or _id, and bound \
         indices.fielddata.cache.size.",
        "A change to queries or mappings."
    }
    EASE_THE_LOAD: Now {
        "Send smaller bulk requests and fewer large aggregations, and retry after a 429. Do not \
         raise the breaker's limit: it is what prevents an OutOfMemoryError.",
        "Slower indexing."
    }
    NODE_HEAPS: Confirm {
        "See whether one node's heap stays full or all do.",
        NO_STOP,
        &[host("curl 'HOST:9200/_cat/nodes?v&h=name,heap.percent,heap.max'")]
    }
    LARGER_NODES: Fix {
        "If the heap stays full at rest, keep fewer shards on each node or raise its heap, up to \
         half of the host's memory.",
        "A rolling restart, or more nodes."
    }
}
