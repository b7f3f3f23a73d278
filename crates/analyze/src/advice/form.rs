//! One spelling of a piece of advice, and the JVMs that it is for.

use pausetrail_model::{Collector, JdkRange};

use super::Target;

#[derive(Clone, Copy)]
pub(super) struct Form {
    pub command: Command,
    pub jdk: JdkRange,
    /// Empty for every collector.
    collectors: &'static [Collector],
    native_image: NativeImage,
    /// The user's flags that must go. A name that ends in `*` is a prefix.
    pub drops: &'static [&'static str],
    /// It is given only to those whose own flags it would change.
    pub only_undoes: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Command {
    Flags(&'static str),
    Shell(&'static str),
    /// A change to code or procedure.
    Nothing,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum NativeImage {
    No,
    Too,
    Only,
}

pub(super) const fn flags(flags: &'static str) -> Form {
    Form::new(Command::Flags(flags))
}

pub(super) const fn removing(names: &'static [&'static str]) -> Form {
    flags("").dropping(names)
}

pub(super) const fn shell(command: &'static str) -> Form {
    Form::new(Command::Shell(command))
}

/// A command or a setting for the host or the platform, whatever runs on it.
pub(super) const fn host(command: &'static str) -> Form {
    shell(command).native_image(NativeImage::Too)
}

pub(super) const BY_HAND: &[Form] = &[Form::new(Command::Nothing).native_image(NativeImage::Too)];

impl Form {
    pub const fn new(command: Command) -> Self {
        let jdk = JdkRange { oldest: None, newest: None };
        Self {
            command,
            jdk,
            collectors: &[],
            native_image: NativeImage::No,
            drops: &[],
            only_undoes: false,
        }
    }

    pub const fn since(mut self, release: u8) -> Self {
        self.jdk.oldest = Some(release);
        self
    }

    pub const fn until(mut self, release: u8) -> Self {
        self.jdk.newest = Some(release);
        self
    }

    pub const fn under(mut self, collectors: &'static [Collector]) -> Self {
        self.collectors = collectors;
        self
    }

    pub const fn native_image(mut self, native_image: NativeImage) -> Self {
        self.native_image = native_image;
        self
    }

    pub const fn dropping(mut self, names: &'static [&'static str]) -> Self {
        self.drops = names;
        self
    }

    pub const fn only_undoing(mut self) -> Self {
        self.only_undoes = true;
        self
    }

    pub fn suits(&self, target: Target) -> bool {
        if target.native_image {
            return self.native_image != NativeImage::No;
        }
        let collector = self.collectors.is_empty()
            || target.collector.is_some_and(|collector| self.collectors.contains(&collector));
        collector
            && self.native_image != NativeImage::Only
            && self.jdk.intersection(target.releases()).is_some()
    }

    /// Whether the evidence allows a release on which this form does not work.
    pub fn may_not_suit(&self, target: Target) -> bool {
        // Older releases are too rare to warn of, unless the evidence points at one.
        let releases = target.releases();
        let releases = releases.intersection(JdkRange::since(8)).unwrap_or(releases);
        !target.native_image && self.jdk.intersection(releases) != Some(releases)
    }
}
