//! Matches a line against a [pattern](super::patterns).

use pausetrail_model::{Bytes, Cause, Nanos};

use super::beans::Bean;
use super::numbers;
use crate::cursor::{self, Cursor, MILLISECOND};
use crate::record::Sizes;

/// `{*}` passes over no more than this, so that it stays within one report.
const LONGEST_SKIP: usize = 120;

pub(super) struct Pattern {
    template: &'static str,
    details: &'static [&'static str],
    /// The fixed text that every such line holds.
    pub marker: &'static str,
    /// The name of a bean stands before the marker.
    is_after_bean: bool,
}

/// The fields of one report.
#[derive(Clone, Default)]
pub(super) struct Fields {
    /// How long the monitor's thread was away, and how much of that it had meant to sleep.
    pub stall: Option<Nanos>,
    pub expected: Nanos,
    /// The time in GC during the stall, or during the window.
    pub gc_time: Option<Nanos>,
    pub window: Option<Nanos>,
    /// `None` for a bean that counts no pauses.
    pub bean: Option<&'static Bean>,
    pub count: Option<u32>,
    /// The time of all those collections together.
    pub pause: Option<Nanos>,
    pub cause: Option<Cause>,
    pub heap: Sizes,
    pub old: Sizes,
    /// The heap in use when the monitor looked.
    pub used: Option<Bytes>,
    /// The sizes of memory pools follow, on this line or on the next ones.
    pub has_pools: bool,
}

impl Pattern {
    pub const fn new(template: &'static str, details: &'static [&'static str]) -> Self {
        let is_after_bean = first_literal(template).is_empty();
        let rest = template.split_at(if is_after_bean { "{bean}".len() } else { 0 }).1;
        Self { template, details, marker: first_literal(rest), is_after_bean }
    }

    /// Where the marker first stands in `raw`, or the bean whose name precedes it.
    pub fn locate(&self, raw: &[u8]) -> Option<usize> {
        let at = cursor::find(raw, self.marker)?;
        match self.is_after_bean {
            true => Bean::ending(&raw[..at]).map(|bean| at - bean.name.len()),
            false => Some(at),
        }
    }

    /// Reads the template from the front of `text`.
    pub fn read(&self, text: &mut Cursor<'_>) -> Option<Fields> {
        if self.is_after_bean {
            let name = Bean::starting(text.rest())?.name;
            { *text }.expect(name)?.expect(self.marker)?;
        }
        let mut fields = Fields::default();
        text.attempt(|text| fields.fill(self.template, text)).map(|()| fields)
    }

    pub fn add_details(&self, text: &[u8], fields: &mut Fields) {
        for detail in self.details {
            let mut filled = fields.clone();
            let at = cursor::find(text, first_literal(detail));
            if at.and_then(|at| filled.fill(detail, &mut Cursor::new(&text[at..]))).is_some() {
                *fields = filled;
            }
        }
    }
}

impl Fields {
    fn fill(&mut self, mut template: &str, text: &mut Cursor<'_>) -> Option<()> {
        while let Some((literal, rest)) = template.split_once('{') {
            let (field, rest) = rest.split_once('}')?;
            self.take(field, text.expect(literal)?, first_literal(rest))?;
            template = rest;
        }
        text.expect(template).map(drop)
    }

    /// `next` is the literal text that follows the field.
    fn take(&mut self, field: &str, text: &mut Cursor<'_>, next: &str) -> Option<()> {
        match field {
            "*" => drop(up_to(next, text)?),
            "stall" => self.stall = Some(numbers::time(text, MILLISECOND)?),
            "stall_ns" => self.stall = Some(numbers::time(text, Nanos(1))?),
            "expected" => self.expected = numbers::time(text, MILLISECOND)?,
            "gc_time" => self.gc_time = Some(numbers::time(text, MILLISECOND)?),
            "window" => self.window = Some(numbers::time(text, MILLISECOND)?),
            "pause" => self.pause = Some(numbers::time(text, MILLISECOND)?),
            "count" => self.count = Some(text.int()?),
            "before" => self.heap.before = Some(numbers::size(text)?),
            "after" => self.heap.after = Some(numbers::size(text)?),
            "max" => self.heap.capacity = Some(numbers::size(text)?),
            "old_before" => self.old.before = Some(numbers::size(text)?),
            "old_after" => self.old.after = Some(numbers::size(text)?),
            "old_max" => self.old.capacity = Some(numbers::size(text)?),
            "used" => self.used = Some(numbers::size(text)?),
            "bean" => {
                self.bean = Bean::starting(text.rest());
                up_to(next, text)?;
            }
            "cause" => {
                let is_next = |cause: &&Cause| text.starts_with(cause.name());
                let known = Cause::KNOWN.iter().filter(is_next);
                self.cause = known.max_by_key(|cause| cause.name().len()).cloned();
            }
            // These take no text. They state what the line means without saying.
            "no_gc" => self.gc_time = Some(Nanos::ZERO),
            "all_gc" => self.gc_time = self.stall,
            "full" => self.bean = Bean::starting(b"old"),
            "every_30_s" => self.expected = Nanos::from_secs(30),
            "pools" => self.has_pools = true,
            _ => return None,
        }
        Some(())
    }
}

const fn first_literal(template: &str) -> &str {
    let mut length = 0;
    while length < template.len() && template.as_bytes()[length] != b'{' {
        length += 1;
    }
    template.split_at(length).0
}

fn up_to<'a>(literal: &str, text: &mut Cursor<'a>) -> Option<&'a [u8]> {
    let near = { *text }.take(LONGEST_SKIP + literal.len());
    cursor::find(near, literal).map(|at| text.take(at))
}
