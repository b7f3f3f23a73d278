//! One chunk: its types, an index of its constant pools, and its events.

use crate::cursor::Cursor;
use crate::metadata::{Shape, Types};
use crate::stream::Header;
use crate::{Error, Value};

const METADATA: u64 = 0;
const CHECKPOINT: u64 = 1;
/// Real metadata takes about 100 KiB, and its tree takes many times its size in memory.
const MAX_METADATA_SIZE: usize = 4 << 20;

#[derive(Debug)]
pub struct Chunk<'a> {
    pub(crate) header: Header,
    pub(crate) types: Types,
    records: &'a [u8],
    /// For each type, the key and the offset of each constant, in order of key.
    pools: Vec<Vec<(u64, u32)>>,
}

impl<'a> Chunk<'a> {
    /// Finds metadata and pools by walking the records. The header's offsets would be quicker, but
    /// they point past the end of a chunk that was cut short.
    pub(crate) fn index(mut header: Header, records: &'a [u8]) -> Result<Self, Error> {
        let (mut rest, mut metadata, mut checkpoints) = (Cursor(records), None, Vec::new());
        while let Some((id, record)) = rest.record() {
            match id {
                METADATA => metadata = Some(record),
                CHECKPOINT => checkpoints.push(offset_in(records, record)),
                _ => {}
            }
        }
        let missing = if header.complete { Error::DamagedMetadata } else { Error::NoMetadata };
        let metadata = Some(metadata.ok_or(missing)?).filter(|it| it.0.len() <= MAX_METADATA_SIZE);
        let types = metadata.and_then(Types::parse).ok_or(Error::DamagedMetadata)?;
        header.complete &= rest.0.is_empty();

        let pools = vec![Vec::new(); types.0.len()];
        let mut chunk = Self { header, types, records, pools };
        let mut indexed_to = 0;
        for start in checkpoints {
            // A damaged pool may run on past its record. Reading on from there keeps this linear.
            let mut cursor = Cursor(&records[start as usize..]);
            chunk.header.complete &=
                start >= indexed_to && chunk.index_pools(&mut cursor).is_some();
            indexed_to = indexed_to.max(offset_in(records, cursor));
        }
        for pool in &mut chunk.pools {
            pool.sort_unstable();
        }
        Ok(chunk)
    }

    fn index_pools(&mut self, cursor: &mut Cursor<'a>) -> Option<()> {
        cursor.skip_varints(3)?; // start, duration and the distance to the previous checkpoint
        cursor.byte()?; // why it was written
        for _ in 0..cursor.count()? {
            let type_index = self.types.index_of(cursor.varint()?)?;
            for _ in 0..cursor.count()? {
                let constant = (cursor.varint()?, offset_in(self.records, *cursor));
                self.types.skip(Shape::inline(type_index), cursor)?;
                self.pools[type_index].push(constant);
            }
        }
        Some(())
    }

    pub(crate) fn constant(&self, type_index: usize, key: u64) -> Option<Cursor<'a>> {
        let pool = &self.pools[type_index];
        let (_, offset) = pool[pool.binary_search_by_key(&key, |&(key, _)| key).ok()?];
        self.records.get(offset as usize..).map(Cursor)
    }

    /// False if the JVM never closed the chunk, or a part of it is missing or damaged.
    pub fn is_complete(&self) -> bool {
        self.header.complete
    }

    /// The events of the types for which `select` gives a tag, in the order of the file, which is
    /// not that of time. `select` is asked once for each type.
    pub fn events<T: Copy>(
        &self,
        select: impl Fn(&str) -> Option<T>,
    ) -> impl Iterator<Item = (T, Value<'_>)> {
        let selected: Vec<(u64, usize, T)> = (self.types.0.iter().enumerate())
            .filter(|(_, declared)| declared.id > CHECKPOINT)
            .filter_map(|(index, declared)| Some((declared.id, index, select(&declared.name)?)))
            .collect();
        let mut rest = Cursor(self.records);
        std::iter::from_fn(move || rest.record()).filter_map(move |(id, record)| {
            let (_, index, tag) = selected[selected.binary_search_by_key(&id, |it| it.0).ok()?];
            Some((tag, Value::new(self, Shape::inline(index), record)))
        })
    }
}

/// Where `part` starts within `whole`. A chunk is far smaller than 4 GiB.
fn offset_in(whole: &[u8], part: Cursor<'_>) -> u32 {
    (part.0.as_ptr().addr() - whole.as_ptr().addr()) as u32
}
