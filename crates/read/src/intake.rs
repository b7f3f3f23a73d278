//! Where containers and recordings deliver what they unpack.

use pausetrail_model::{Evidence, Problem, Source, SourceId};

use crate::assemble::{self, Attachment, Piece, Track};
use crate::record::Sink;
use crate::refusal::{self, Identities, Refusal};

/// All that has been read so far.
#[derive(Clone, Default)]
pub(crate) struct Intake {
    /// Has no runs until [`Self::finish`].
    pub evidence: Evidence,
    pub pieces: Vec<Piece>,
    /// The records of every source that has ended.
    pub events: usize,
    /// The names of the heap dumps that were found, and that the caller has yet to read.
    pub heap_dumps: Vec<String>,
    pub identities: Identities,
}

impl Intake {
    pub fn add_source(&mut self, name: &str) -> SourceId {
        let sources = &mut self.evidence.sources;
        sources.push(Source { name: name.into(), ..Source::default() });
        SourceId(sources.len() as u32 - 1)
    }

    pub fn source_mut(&mut self, source: SourceId) -> &mut Source {
        &mut self.evidence.sources[source.0 as usize]
    }

    /// Takes the records of a source that is not lines of text, such as a recording.
    pub fn records<T>(&mut self, source: SourceId, read: impl FnOnce(&mut dyn Sink) -> T) -> T {
        let mut track = Track::new(source, "".into());
        let outcome = read(&mut track);
        self.close(track);
        outcome
    }

    /// Notes something wrong with a source, as a whole sentence.
    pub fn problem(&mut self, source: SourceId, message: String) {
        self.evidence.problems.push(Problem { source, message });
    }

    pub fn close(&mut self, track: Track) {
        self.events += track.events();
        track.close(&mut self.evidence, &mut self.pieces);
    }

    pub fn finish(mut self, attachments: &[Attachment]) -> Result<Evidence, Refusal> {
        assemble::into_runs(self.pieces, attachments, &mut self.evidence);
        refusal::check(self.evidence, &self.identities)
    }
}
