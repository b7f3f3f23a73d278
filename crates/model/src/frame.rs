//! Frames of a stack, which are spelled `java.util.ArrayList.grow:237`.

use serde::{Deserialize, Serialize};

use crate::Name;

const JDK: &[&str] = &["java.", "javax.", "jdk.", "sun.", "com.sun."];

/// Servers, frameworks, drivers and runtimes. A library that is missing here passes for the
/// application, which only makes a name less telling.
const LIBRARIES: &[&str] = &[
    "akka.",
    "ch.qos.logback.",
    "clojure.",
    "com.alibaba.druid.",
    "com.amazonaws.",
    "com.datastax.",
    "com.fasterxml.",
    "com.github.benmanes.",
    "com.google.",
    "com.hazelcast.",
    "com.ibm.",
    "com.lmax.",
    "com.mchange.",
    "com.microsoft.sqlserver.",
    "com.mongodb.",
    "com.mysql.",
    "com.rabbitmq.",
    "com.zaxxer.",
    "feign.",
    "groovy.",
    "io.grpc.",
    "io.lettuce.",
    "io.micrometer.",
    "io.micronaut.",
    "io.netty.",
    "io.opentelemetry.",
    "io.quarkus.",
    "io.reactivex.",
    "io.undertow.",
    "io.vertx.",
    "jakarta.",
    "kotlin.",
    "kotlinx.",
    "okhttp3.",
    "okio.",
    "oracle.",
    "org.apache.",
    "org.codehaus.",
    "org.eclipse.",
    "org.glassfish.",
    "org.h2.",
    "org.hibernate.",
    "org.jboss.",
    "org.jooq.",
    "org.mariadb.",
    "org.mybatis.",
    "org.postgresql.",
    "org.quartz.",
    "org.slf4j.",
    "org.springframework.",
    "org.xnio.",
    "reactor.",
    "redis.clients.",
    "scala.",
    "software.amazon.",
    "weblogic.",
];

/// How the methods that lend from a pool begin, in the common pools and in most homemade ones.
const LENDS: &[&str] = &[
    "borrow",
    "lease",
    "checkout",
    "checkOut",
    "getConnection",
    "getPoolEntry",
    "acquire",
    "obtain",
];

/// Whose code a frame is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    #[default]
    Jdk,
    Library,
    Application,
}

pub fn origin(frame: &str) -> Origin {
    let is_among = |packages: &[&str]| packages.iter().any(|package| frame.starts_with(package));
    if is_among(JDK) {
        Origin::Jdk
    } else if is_among(LIBRARIES) {
        Origin::Library
    } else {
        Origin::Application
    }
}

/// The frame without its line: `java.util.ArrayList.grow`.
pub fn method(frame: &str) -> &str {
    frame.split(':').next().unwrap_or(frame)
}

/// The class and the name of the method: `java.util.ArrayList` and `grow`.
pub fn class_and_name(frame: &str) -> (&str, &str) {
    let method = method(frame);
    method.rsplit_once('.').unwrap_or(("", method))
}

/// The method without its package: `ArrayList.grow`.
pub fn short(frame: &str) -> &str {
    let method = method(frame);
    let (class, _) = class_and_name(method);
    &method[class.rfind('.').map_or(0, |dot| dot + 1)..]
}

/// The index of the innermost frame whose origin is `least` or nearer to the application.
pub fn innermost(stack: &[Name], least: Origin) -> Option<usize> {
    stack.iter().position(|frame| origin(frame) >= least)
}

/// The frame that best says where a thread is: the application's, or else a library's, or the top.
pub fn site(stack: &[Name]) -> Option<&Name> {
    let own = innermost(stack, Origin::Application).or_else(|| innermost(stack, Origin::Library));
    stack.get(own.unwrap_or(0))
}

/// Whether a frame is the JVM's glue around a lambda or a method handle, whose name is made up
/// anew in each run.
pub fn is_glue(frame: &str) -> bool {
    frame.contains("$$Lambda") || frame.contains("LambdaForm$")
}

/// Whether a thread that waits under this frame is borrowing from a pool.
pub fn lends(caller: &str) -> bool {
    const POOLS_OF_WORK: &[&str] =
        &["Thread", "Worker", "Task", "Job", "Executor", "Fork", "Event", "Message", "Consumer"];
    let (class, name) = class_and_name(caller);
    let class = class.rsplit(['.', '$']).next().unwrap_or(class);
    let is_pool = class.ends_with("Pool") && !POOLS_OF_WORK.iter().any(|it| class.contains(it));
    let is_loop = name == "run" || name.starts_with("lambda$");
    origin(caller) != Origin::Jdk
        && ((is_pool && !is_loop) || LENDS.iter().any(|verb| name.starts_with(verb)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_is_cut_to_its_parts() {
        let frame = "shop.Cache$Entry.<init>:12";
        assert_eq!(class_and_name(frame), ("shop.Cache$Entry", "<init>"));
        assert_eq!(short(frame), "Cache$Entry.<init>");
        assert_eq!(short("Main.run"), "Main.run");
    }

    #[test]
    fn the_site_is_the_applications_frame_under_those_of_libraries() {
        let stack =
            ["java.lang.Object.wait", "org.h2.Pool.get:3", "shop.Dao.find:7"].map(Name::from);
        assert_eq!(site(&stack), Some(&stack[2]));
        assert_eq!(site(&stack[..2]), Some(&stack[1]));
    }
}
