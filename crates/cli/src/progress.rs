//! A progress bar that appears only on a terminal, and only once reading has taken a while.

use std::io::{self, Read, Seek, SeekFrom};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(300);

pub(crate) struct Progress {
    bar: ProgressBar,
    shown: bool,
}

impl Progress {
    /// `total` is unknown when an input is a pipe.
    pub(crate) fn new(total: Option<u64>) -> Self {
        let template = match total {
            Some(_) => "Reading {wide_bar} {bytes} of {total_bytes}",
            None => "Reading {spinner} {bytes}",
        };
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden());
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style);
        }
        Self { bar: bar.with_finish(ProgressFinish::AndClear), shown: false }
    }

    pub(crate) fn watch<R>(&mut self, input: R) -> Watched<'_, R> {
        Watched { input, progress: self }
    }

    fn advance(&mut self, bytes: usize) {
        if !self.shown && self.bar.elapsed() > PATIENCE {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
            self.shown = true;
        }
        self.bar.inc(bytes as u64);
    }
}

pub(crate) struct Watched<'a, R> {
    input: R,
    progress: &'a mut Progress,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.input.read(buffer).inspect(|&bytes| self.progress.advance(bytes))
    }
}

impl<R: Seek> Seek for Watched<'_, R> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.input.seek(position)
    }
}
