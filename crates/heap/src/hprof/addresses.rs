//! From an object's id, which is its address, to its position in the file.
//!
//! An address is first packed into a slot: the number of its page, in the order in which pages
//! were met, and its word in that page. Slots fit 32 bits however far apart the pages lie. Once
//! all objects are known, a bit for each word says where one starts, and counting bits ranks them.

use rustc_hash::FxHashMap;

use crate::column::{Column, WideColumn};

const WORD: u64 = 8;
/// A page is 256 KiB.
const PAGE_WORDS: u64 = 1 << 15;
const GROUPS_IN_PAGE: usize = PAGE_WORDS as usize / 32;
const RECENT_PAGES: usize = 1 << 12;

/// Of null, and of an id that cannot be an address.
pub(super) const NO_SLOT: u64 = 0;

pub(super) struct Pages {
    numbers: FxHashMap<u64, u32>,
    /// A page and its number, by the page's lowest bits.
    recent: Box<[(u64, u32); RECENT_PAGES]>,
}

impl Pages {
    pub fn new() -> Self {
        Self { numbers: [(0, 0)].into_iter().collect(), recent: Box::new([(0, 0); RECENT_PAGES]) }
    }

    #[inline]
    pub fn slot(&mut self, address: u64) -> u64 {
        if !address.is_multiple_of(WORD) {
            return NO_SLOT;
        }
        let (page, word) = (address / WORD / PAGE_WORDS, address / WORD % PAGE_WORDS);
        let number = match self.recent[page as usize % RECENT_PAGES] {
            (recent, number) if recent == page => number,
            _ => self.number(page),
        };
        u64::from(number) * PAGE_WORDS + word
    }

    #[cold]
    fn number(&mut self, page: u64) -> u32 {
        let next = self.numbers.len() as u32;
        let number = *self.numbers.entry(page).or_insert(next);
        self.recent[page as usize % RECENT_PAGES] = (page, number);
        number
    }
}

/// 32 words: in which of them an object starts, and how many objects come before them.
#[derive(Clone, Copy, Default)]
struct Group {
    starts: u32,
    before: u32,
}

pub(super) struct Index {
    /// By page number. A page with no object has no groups.
    pages: Vec<Option<Box<[Group; GROUPS_IN_PAGE]>>>,
    /// By rank.
    objects: Column,
}

impl Index {
    /// `None` if the objects lie in more than `most_pages` pages.
    pub fn new(pages: &Pages, slots: &WideColumn, most_pages: u64) -> Option<Self> {
        let mut index = Self { pages: vec![None; pages.numbers.len()], objects: Column::default() };
        let mut pages_left = most_pages;
        for slot in (0..slots.len()).map(|object| slots.get(object)) {
            let page = &mut index.pages[(slot / PAGE_WORDS) as usize];
            if page.is_none() {
                pages_left = pages_left.checked_sub(1)?;
            }
            let groups = page.get_or_insert_with(|| Box::new([Group::default(); GROUPS_IN_PAGE]));
            groups[(slot % PAGE_WORDS / 32) as usize].starts |= 1 << (slot % 32);
        }
        let mut before = 0;
        for group in index.pages.iter_mut().flatten().flat_map(|groups| groups.iter_mut()) {
            group.before = before;
            before += group.starts.count_ones();
        }
        let mut objects = Column::zeroed(before);
        for object in 0..slots.len() {
            objects[index.rank(slots.get(object))?] = object;
        }
        index.objects = objects;
        Some(index)
    }

    #[inline]
    fn rank(&self, slot: u64) -> Option<u32> {
        let groups = self.pages.get((slot / PAGE_WORDS) as usize)?.as_ref()?;
        let (group, bit) = (groups[(slot % PAGE_WORDS / 32) as usize], 1 << (slot % 32));
        (group.starts & bit != 0).then(|| group.before + (group.starts & (bit - 1)).count_ones())
    }

    #[inline]
    pub fn object(&self, slot: u64) -> Option<u32> {
        Some(self.objects[self.rank(slot)?])
    }

    /// The bytes from this object to the next, if that is near.
    pub fn distance_to_next(&self, slot: u64) -> Option<u64> {
        let in_page = PAGE_WORDS - slot % PAGE_WORDS;
        (1..in_page.min(64)).find(|words| self.rank(slot + words).is_some()).map(|it| it * WORD)
    }
}
