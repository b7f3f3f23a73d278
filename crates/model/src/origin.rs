//! Whose code a class is, and how its author would name it.

/// Who wrote a class, as far as its package tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// A collection, cache or reference, whose fields say nothing of why it is kept.
    Container,
    Jdk,
    /// A well-known framework, server or driver.
    Library,
    Application,
}

/// The first prefix that fits decides.
const PREFIXES: &[(Origin, &[&str])] = &[
    (
        Origin::Jdk,
        &[
            "java.util.Date",
            "java.util.Timer",
            "java.util.UUID",
            "java.util.concurrent.ThreadPoolExecutor",
            "java.util.jar.",
            "java.util.logging.",
            "java.util.regex.",
            "java.util.zip.",
        ],
    ),
    (
        Origin::Container,
        &[
            "java.util.",
            "java.lang.ref.",
            "java.lang.ThreadLocal",
            "clojure.lang.",
            "com.carrotsearch.hppc.",
            "com.github.benmanes.caffeine.",
            "com.google.common.",
            "gnu.trove.",
            "io.netty.util.internal.",
            "io.vavr.collection.",
            "it.unimi.dsi.fastutil.",
            "kotlin.",
            "org.agrona.collections.",
            "org.apache.commons.collections",
            "org.eclipse.collections.",
            "org.jctools.",
            "org.springframework.util.",
            "scala.",
        ],
    ),
    (Origin::Jdk, &["java.", "javax.", "jdk.", "sun.", "com.sun."]),
    (
        Origin::Library,
        &[
            "akka.",
            "ch.qos.",
            "com.fasterxml.",
            "com.mysql.",
            "com.zaxxer.",
            "groovy.",
            "io.grpc.",
            "io.micrometer.",
            "io.netty.",
            "io.quarkus.",
            "io.undertow.",
            "io.vertx.",
            "jakarta.",
            "kotlinx.",
            "oracle.",
            "org.apache.",
            "org.codehaus.",
            "org.eclipse.",
            "org.glassfish.",
            "org.hibernate.",
            "org.jboss.",
            "org.postgresql.",
            "org.springframework.",
            "reactor.",
        ],
    ),
];

impl Origin {
    /// Of a class, field or method, given with its package.
    pub fn of(name: &str) -> Self {
        let fits = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        let known = PREFIXES.iter().find(|(_, prefixes)| fits(prefixes));
        known.map_or(Self::Application, |&(origin, _)| origin)
    }
}

/// A class as Java source spells it: `[Ljava/util/Map;` is `java.util.Map[]`. The address or
/// serial of a generated class is left out, since it differs from one JVM to the next.
pub fn source_name(internal: &str) -> String {
    let element = internal.trim_start_matches('[');
    let dimensions = internal.len() - element.len();
    let element = match element {
        _ if dimensions == 0 => element,
        "Z" => "boolean",
        "C" => "char",
        "F" => "float",
        "D" => "double",
        "B" => "byte",
        "S" => "short",
        "I" => "int",
        "J" => "long",
        _ => element.strip_prefix('L').unwrap_or(element).trim_end_matches(';'),
    };
    let lambda = element.find("$$Lambda").map(|at| at + "$$Lambda".len());
    let end = lambda.or(element.find("+0x")).or(element.find("/0x")).unwrap_or(element.len());
    element[..end].replace('/', ".") + &"[]".repeat(dimensions)
}

/// A class without its package.
pub fn simple_class(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

/// A field or method with its class, but without the package.
pub fn simple_member(member: &str) -> &str {
    member.rmatch_indices('.').nth(1).map_or(member, |(at, _)| &member[at + 1..])
}

/// Whether the compiler made up this field, for an outer instance or a captured variable.
pub fn is_synthetic_field(field: &str) -> bool {
    ["this$", "val$", "arg$", "$outer", "<"].iter().any(|prefix| field.starts_with(prefix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_are_spelled_as_in_source() {
        assert_eq!(source_name("[[B"), "byte[][]");
        assert_eq!(source_name("B"), "B");
        assert_eq!(source_name("[Ljava/util/HashMap$Node;"), "java.util.HashMap$Node[]");
        assert_eq!(source_name("shop/Main$$Lambda$14+0x0000000800c01000"), "shop.Main$$Lambda");
        assert_eq!(simple_member("shop.Store.sessions"), "Store.sessions");
        assert_eq!(simple_member("Store.sessions"), "Store.sessions");
    }

    #[test]
    fn an_executor_is_more_than_a_container() {
        assert_eq!(Origin::of("java.util.concurrent.ThreadPoolExecutor"), Origin::Jdk);
        assert_eq!(Origin::of("java.util.concurrent.LinkedBlockingQueue"), Origin::Container);
        assert_eq!(Origin::of("javalin.App"), Origin::Application);
    }
}
