//! What is in a holder: the classes that retain most of it.

use std::cmp::Reverse;

use pausetrail_model::{Bytes, ObjectCount, Origin};
use rustc_hash::FxHashMap;

use super::claims::FEW;
use crate::Heap;
use crate::reach::Amount;

const MOST_CLASSES: usize = 3;

/// By holder and class name: its objects, and what they retain.
pub(super) struct Contents<'a>(FxHashMap<u32, FxHashMap<&'a str, (Origin, Amount)>>);

impl<'a> Contents<'a> {
    pub fn of(heap: &'a Heap, holders: &[u32]) -> Self {
        let Heap { graph, dominators, claims } = heap;
        let mut is_wanted = vec![false; claims.holdings.len()];
        holders.iter().for_each(|&holder| is_wanted[holder as usize] = true);
        let is_content: Vec<bool> = graph.classes.iter().map(|it| !it.is_container()).collect();
        let mut amounts = FxHashMap::<(u32, u32), Amount>::default();
        for object in 0..graph.objects() {
            let class = graph.shape(object).class;
            let Some(claim) = claims.claim_of(object) else { continue };
            if !is_content[class as usize] || !is_wanted[claim.holder as usize] {
                continue;
            }
            // Each node of a chain retains all the later ones.
            let is_nested =
                dominators.parent(object).is_some_and(|it| graph.shape(it).class == class);
            let bytes = if is_nested { 0 } else { dominators.retained(object) };
            let amount = amounts.entry((claim.holder, class)).or_default();
            (amount.count, amount.bytes) = (amount.count + 1, amount.bytes.saturating_add(bytes));
        }
        let mut contents = Self(FxHashMap::default());
        for ((holder, class), amount) in amounts {
            let (class, classes) = (graph.class(class), contents.0.entry(holder).or_default());
            let (_, sum) = classes.entry(&class.name).or_insert((class.origin, Amount::default()));
            (sum.count, sum.bytes) =
                (sum.count + amount.count, sum.bytes.saturating_add(amount.bytes));
        }
        contents
    }

    /// Outermost first. Wrappers, of which there are few or one for each reference, are left out.
    pub fn main(&self, holder: u32, bytes: u64, references: u64) -> Vec<ObjectCount> {
        let mut classes: Vec<_> = self.0.get(&holder).into_iter().flatten().collect();
        classes.sort_by_key(|&(name, (_, amount))| (Reverse(amount.bytes), amount.count, name));
        // The largest counts even if small objects leave most of the bytes to the collection.
        let least = classes.first().map_or(0, |(_, (_, amount))| amount.bytes.min(bytes) / 2);
        classes.retain(|(_, (_, amount))| amount.bytes >= least.max(bytes / 10));
        // Text and numbers are the inside of whatever else is there.
        classes.sort_by_key(|&(name, _)| name.ends_with("[]") || *name == "java.lang.String");
        let is_many = |amount: &Amount| amount.count > references.max(FEW.into());
        let outermost = classes.iter().position(|(_, (_, amount))| is_many(amount));
        classes.drain(..outermost.unwrap_or(0));
        // The application's own class says most, however deep it lies.
        let own = classes.iter().position(|(_, (origin, _))| *origin == Origin::Application);
        if let Some(own) = own.filter(|&own| own > 1) {
            classes.drain(1..own);
        }
        let tally = |(name, (_, amount)): (&&str, &(Origin, Amount))| ObjectCount {
            name: (*name).to_owned(),
            count: amount.count,
            bytes: Bytes(amount.bytes.min(bytes)),
        };
        classes.into_iter().take(MOST_CLASSES).map(tally).collect()
    }
}
