//! A finding's measurements as a struct, and as the list that reports and links carry.

use std::{fmt, slice};

use pausetrail_model::{
    Activity, Bytes, Cause, CodeKind, Framework, Guard, HolderKind, Killer, Moment, Nanos,
    PauseKind, Refused, Share,
};
use pausetrail_report::{BottleneckKind, Fact, MemoryPart, NamedFact, Ownership};

/// Which variant of [`Fact`] a fact holds when it is present.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FactKind {
    Flag,
    Count,
    Time,
    Bytes,
    Share,
    Moment,
    Term,
    Name,
}

/// One fact, or a struct of them that [`facts!`] declares. Such a struct may be a field of another,
/// and its facts then stand in the list in its place.
pub(super) trait Facts: Default {
    fn declare(name: &'static str, kinds: &mut Vec<(&'static str, FactKind)>);

    fn write(&self, name: &str, facts: &mut Vec<NamedFact>);

    /// Reads by position. A fact that is missing or of another kind takes its default.
    fn read(facts: &mut slice::Iter<NamedFact>) -> Self;
}

impl<T: FactValue + Default> Facts for T {
    fn declare(name: &'static str, kinds: &mut Vec<(&'static str, FactKind)>) {
        kinds.push((name, T::KIND));
    }

    fn write(&self, name: &str, facts: &mut Vec<NamedFact>) {
        facts.push(NamedFact { name: name.to_owned(), value: self.to_fact() });
    }

    fn read(facts: &mut slice::Iter<NamedFact>) -> Self {
        facts.next().and_then(|fact| T::from_fact(fact.value.as_ref()?)).unwrap_or_default()
    }
}

/// A type that a field of [`facts!`] may have.
pub(super) trait FactValue: Sized {
    const KIND: FactKind;

    fn to_fact(&self) -> Option<Fact>;

    fn from_fact(fact: &Fact) -> Option<Self>;
}

macro_rules! plain_values {
    ($($kind:ident: $type:ty),*) => {$(
        impl FactValue for $type {
            const KIND: FactKind = FactKind::$kind;

            fn to_fact(&self) -> Option<Fact> {
                Some(Fact::$kind(*self))
            }

            fn from_fact(fact: &Fact) -> Option<Self> {
                if let Fact::$kind(value) = fact { Some(*value) } else { None }
            }
        }
    )*};
}

plain_values!(Flag: bool, Count: u64, Time: Nanos, Bytes: Bytes, Share: Share, Moment: Moment);

macro_rules! text_values {
    ($($kind:ident: $type:ty = $spell:expr, $read:expr;)*) => {$(
        impl FactValue for $type {
            const KIND: FactKind = FactKind::$kind;

            fn to_fact(&self) -> Option<Fact> {
                let spell: fn(&Self) -> &str = $spell;
                Some(Fact::$kind(spell(self).to_owned()))
            }

            fn from_fact(fact: &Fact) -> Option<Self> {
                let read: fn(&str) -> Option<Self> = $read;
                if let Fact::$kind(text) = fact { read(text) } else { None }
            }
        }
    )*};
}

/// A word of the JVM's own: a phase or an operation.
#[derive(Clone, Debug)]
pub(super) struct Term(pub String);

/// A thread, class or method of the application, which is private.
#[derive(Clone, Debug)]
pub(super) struct PrivateName(pub String);

impl PrivateName {
    pub fn new(name: &str) -> Self {
        Self(name.to_owned())
    }
}

impl fmt::Display for PrivateName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A name that may be unknown, which is then empty.
pub(super) fn text(name: &Option<PrivateName>) -> &str {
    name.as_ref().map_or("", |name| &name.0)
}

text_values! {
    Term: Term = |term| &term.0, |text| Some(Term(text.to_owned()));
    Term: Cause = |cause| cause.name(), |text| Some(Cause::from_name(text));
    Term: PauseKind = |kind| kind.label(),
        |text| PauseKind::ALL.into_iter().find(|kind| kind.label() == text);
    Term: CodeKind = |kind| kind.label(), Self::from_label;
    Term: Framework = |framework| framework.label(), Self::from_label;
    Term: Guard = |guard| guard.label(), Self::from_label;
    Term: Killer = |killer| killer.label(), Self::from_label;
    Term: MemoryPart = |part| part.label(), Self::from_label;
    Term: Refused = |refused| refused.label(), Self::from_label;
    Name: PrivateName = |name| &name.0, |text| Some(PrivateName::new(text));
}

/// Spells each variant of an enum by its name, which is then fixed.
macro_rules! named_variants {
    ($($type:ident { $($variant:ident)* })*) => {
        text_values! {$(
            Term: $type = |value| match value { $(Self::$variant => stringify!($variant),)* },
                |text| match text { $(stringify!($variant) => Some(Self::$variant),)* _ => None };
        )*}
    };
}

named_variants! {
    Activity {
        Monitor Lock ClassInit Pool Permit QueueRoom Result Running Native Unknown Network File
        Sleep Signal Selector Idle
    }
    BottleneckKind { Lock Pool Workers Carriers }
    HolderKind { Static Field ThreadLocal Local Threads Classes Native Finalizer Lost }
    Ownership { Unknown Named Inferred Nobody }
}

impl<T: FactValue> FactValue for Option<T> {
    const KIND: FactKind = T::KIND;

    fn to_fact(&self) -> Option<Fact> {
        self.as_ref()?.to_fact()
    }

    fn from_fact(fact: &Fact) -> Option<Self> {
        Some(T::from_fact(fact))
    }
}

/// Declares the facts of a finding.
///
/// Links hold facts by position and live for years: add a field only at the end, as an `Option`,
/// and never remove one or change its type.
macro_rules! facts {
    ($(#[$about:meta])* struct $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$about])*
        #[derive(Default)]
        pub(in crate::findings) struct $name { $($(#[$doc])* pub $field: $type,)* }

        impl Facts for $name {
            fn declare(_: &'static str, kinds: &mut Vec<(&'static str, $crate::FactKind)>) {
                $(<$type>::declare(stringify!($field), kinds);)*
            }

            fn write(&self, _: &str, facts: &mut Vec<pausetrail_report::NamedFact>) {
                $(self.$field.write(stringify!($field), facts);)*
            }

            fn read(facts: &mut std::slice::Iter<pausetrail_report::NamedFact>) -> Self {
                Self { $($field: Facts::read(facts),)* }
            }
        }
    };
}
pub(super) use facts;
