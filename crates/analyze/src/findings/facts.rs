//! A finding's measurements as a struct, and as the list that reports and links carry.

use pausetrail_model::{Bytes, Cause, Moment, Nanos, PauseKind, Share};
use pausetrail_report::{Fact, NamedFact};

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

/// A struct declared with [`facts!`].
pub(super) trait Facts: Sized {
    const FIELDS: &'static [(&'static str, FactKind)];

    fn values(&self) -> Vec<Option<Fact>>;

    /// Reads by position. A fact that is missing or of another kind takes its default.
    fn from_facts(facts: &[NamedFact]) -> Self;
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

text_values! {
    Term: Term = |term| &term.0, |text| Some(Term(text.to_owned()));
    Term: Cause = |cause| cause.name(), |text| Some(Cause::from_name(text));
    Term: PauseKind = |kind| kind.label(),
        |text| PauseKind::ALL.into_iter().find(|kind| kind.label() == text);
    Name: PrivateName = |name| &name.0, |text| Some(PrivateName(text.to_owned()));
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

pub(super) fn read<T: FactValue + Default>(fact: Option<&NamedFact>) -> T {
    fact.and_then(|fact| T::from_fact(fact.value.as_ref()?)).unwrap_or_default()
}

/// Declares the facts of a finding.
///
/// Links hold facts by position and live for years: add a field only at the end, as an `Option`,
/// and never remove one or change its type.
macro_rules! facts {
    (struct $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty,)* }) => {
        pub(in crate::findings) struct $name { $($(#[$doc])* pub $field: $type,)* }

        impl $crate::findings::facts::Facts for $name {
            const FIELDS: &'static [(&'static str, $crate::findings::FactKind)] = &[
                $((stringify!($field), <$type as $crate::findings::facts::FactValue>::KIND),)*
            ];

            fn values(&self) -> Vec<Option<pausetrail_report::Fact>> {
                vec![$($crate::findings::facts::FactValue::to_fact(&self.$field),)*]
            }

            fn from_facts(facts: &[pausetrail_report::NamedFact]) -> Self {
                let mut facts = facts.iter();
                Self { $($field: $crate::findings::facts::read(facts.next()),)* }
            }
        }
    };
}
pub(super) use facts;
