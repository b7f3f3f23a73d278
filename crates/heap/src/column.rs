//! Arrays with an entry for each object or reference.

use std::ops::{Index, IndexMut};

const BLOCK: usize = 1 << 16;

type Block = Box<[u32; BLOCK]>;

/// A growable array in blocks of one size. It is never copied to grow, and a block that one column
/// frees fits the next, which matters in WebAssembly, where memory is never given back.
#[derive(Default)]
pub(crate) struct Column {
    blocks: Vec<Block>,
    len: u32,
}

fn block() -> Block {
    vec![0; BLOCK].into_boxed_slice().try_into().expect("the length is that of a block")
}

impl Column {
    pub fn zeroed(len: u32) -> Self {
        Self { blocks: (0..(len as usize).div_ceil(BLOCK)).map(|_| block()).collect(), len }
    }

    pub fn len(&self) -> u32 {
        self.len
    }

    #[inline]
    pub fn push(&mut self, value: u32) {
        let at = self.len as usize;
        match self.blocks.get_mut(at / BLOCK) {
            Some(block) => block[at % BLOCK] = value,
            None => self.push_in_new_block(value),
        }
        self.len += 1;
    }

    #[cold]
    fn push_in_new_block(&mut self, value: u32) {
        let mut block = block();
        block[0] = value;
        self.blocks.push(block);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<u32> {
        self.len = self.len.checked_sub(1)?;
        Some(self[self.len])
    }

    pub fn update(&mut self, mut new: impl FnMut(u32) -> u32) {
        for (block, first) in self.blocks.iter_mut().zip((0..self.len as usize).step_by(BLOCK)) {
            let used = &mut block[..BLOCK.min(self.len as usize - first)];
            used.iter_mut().for_each(|value| *value = new(*value));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> + Clone {
        self.blocks.iter().flat_map(|block| block.iter().copied()).take(self.len as usize)
    }

    /// Brings entries into the processor's cache. It waits for these loads all at once, and for
    /// those of a search one by one.
    #[inline]
    pub fn prefetch(&self, entries: impl Iterator<Item = u32>) {
        std::hint::black_box(entries.fold(0, |all, at| all ^ self[at]));
    }

    /// Frees each block as soon as it has been read.
    pub fn drain(self) -> impl Iterator<Item = u32> {
        let values = |block: Block| (block as Box<[u32]>).into_vec();
        self.blocks.into_iter().flat_map(values).take(self.len as usize)
    }
}

impl Index<u32> for Column {
    type Output = u32;

    #[inline]
    fn index(&self, at: u32) -> &u32 {
        &self.blocks[at as usize / BLOCK][at as usize % BLOCK]
    }
}

impl IndexMut<u32> for Column {
    #[inline]
    fn index_mut(&mut self, at: u32) -> &mut u32 {
        &mut self.blocks[at as usize / BLOCK][at as usize % BLOCK]
    }
}

/// A column of words, each of which is 8 bytes of heap. The upper halves take no room until a
/// value needs one, which is in a heap of over 32 GiB.
#[derive(Default)]
pub(crate) struct WideColumn {
    low: Column,
    high: Option<Column>,
}

impl WideColumn {
    pub fn len(&self) -> u32 {
        self.low.len()
    }

    #[inline]
    pub fn get(&self, at: u32) -> u64 {
        u64::from(self.low[at]) | self.high.as_ref().map_or(0, |high| u64::from(high[at]) << 32)
    }

    #[inline]
    pub fn set(&mut self, at: u32, value: u64) {
        self.low[at] = value as u32;
        if value >> 32 != 0 || self.high.is_some() {
            self.high()[at] = (value >> 32) as u32;
        }
    }

    #[inline]
    pub fn push(&mut self, value: u64) {
        if value >> 32 != 0 || self.high.is_some() {
            self.high().push((value >> 32) as u32);
        }
        self.low.push(value as u32);
    }

    pub fn pop(&mut self) {
        self.low.pop();
        self.high.as_mut().and_then(Column::pop);
    }

    pub fn drain(self) -> impl Iterator<Item = u64> {
        let mut high = self.high.map(Column::drain);
        let mut next_high = move || high.as_mut().and_then(Iterator::next).unwrap_or(0);
        self.low.drain().map(move |low| u64::from(low) | u64::from(next_high()) << 32)
    }

    #[cold]
    fn high(&mut self) -> &mut Column {
        self.high.get_or_insert_with(|| Column::zeroed(self.low.len()))
    }
}

/// A set of small numbers.
pub(crate) struct Bits(Vec<u64>);

impl Bits {
    pub fn new(len: usize) -> Self {
        Self(vec![0; len.div_ceil(64)])
    }

    #[inline]
    pub fn has(&self, at: u32) -> bool {
        self.0[at as usize / 64] >> (at % 64) & 1 == 1
    }

    /// Answers whether it is new.
    #[inline]
    pub fn insert(&mut self, at: u32) -> bool {
        let is_new = !self.has(at);
        self.0[at as usize / 64] |= 1 << (at % 64);
        is_new
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        let ones = |(index, &word): (usize, &u64)| ones(word).map(move |it| index as u32 * 64 + it);
        self.0.iter().enumerate().flat_map(ones)
    }
}

/// The positions of the bits that are set, lowest first.
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        lowest
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_widens_when_a_value_needs_it() {
        let values = || (0..2 * BLOCK as u64).map(|it| it * 50_000);
        let mut column = WideColumn::default();
        values().for_each(|value| column.push(value));
        column.set(3, 1 << 40);
        assert_eq!(column.get(3), 1 << 40);
        column.set(3, 150_000);
        assert!(column.drain().eq(values()));
    }
}
