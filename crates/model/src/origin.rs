//! Whose code a class is, and how its author would name it.

use crate::frame;

/// Who wrote a class, as [`frame::Origin`] tells it, but with containers apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// A collection, cache or reference, whose fields say nothing of why it is kept.
    Container,
    Jdk,
    Library,
    Application,
}

const CONTAINERS: &[&str] = &[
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
];

/// What else is in `java.util`.
const UTILITIES: &[&str] = &[
    "Date",
    "Timer",
    "UUID",
    "concurrent.ThreadPoolExecutor",
    "jar.",
    "logging.",
    "regex.",
    "zip.",
];

impl Origin {
    /// Of a class, field or method, given with its package.
    pub fn of(name: &str) -> Self {
        let is_among = |name: &str, starts: &[&str]| starts.iter().any(|it| name.starts_with(it));
        let is_utility = name.strip_prefix("java.util.").is_some_and(|it| is_among(it, UTILITIES));
        match frame::origin(name) {
            _ if is_among(name, CONTAINERS) && !is_utility => Self::Container,
            frame::Origin::Jdk => Self::Jdk,
            frame::Origin::Library => Self::Library,
            frame::Origin::Application => Self::Application,
        }
    }
}

/// A class as Java source spells it: `[Ljava/util/Map;` is `java.util.Map[]`.
pub fn java_name(internal: &str) -> String {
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
    element.replace('/', ".") + &"[]".repeat(dimensions)
}

/// [`java_name`] without the address or serial of a generated class, which differs between JVMs.
pub fn source_name(internal: &str) -> String {
    let lambda = internal.find("$$Lambda").map(|at| at + "$$Lambda".len());
    let end = lambda.or(internal.find("+0x")).or(internal.find("/0x")).unwrap_or(internal.len());
    java_name(&internal[..end])
}

/// A class without its package.
pub fn simple_class(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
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
    }

    #[test]
    fn an_executor_is_more_than_a_container() {
        assert_eq!(Origin::of("java.util.concurrent.ThreadPoolExecutor"), Origin::Jdk);
        assert_eq!(Origin::of("java.util.concurrent.LinkedBlockingQueue"), Origin::Container);
        assert_eq!(Origin::of("javalin.App"), Origin::Application);
    }
}
