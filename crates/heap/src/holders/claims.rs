//! Gives each strongly reachable object to one holder.
//!
//! A breadth-first search starts from the static fields, then from threads and their stacks. An
//! object belongs to whatever claimed the object before it, unless the reference between them is a
//! better name. That is so for a field of a service, of which there are few, and not for a field
//! of the many things in a collection. What only the JDK has claimed so far waits its turn, since
//! its cleaners and registries are often the shorter way to what the application owns.

use std::cmp::Reverse;
use std::collections::VecDeque;

use pausetrail_model::{HolderKind, Name, Origin, frame, is_synthetic_field};
use rustc_hash::FxHashMap;

use crate::column::{Bits, Column};
use crate::dominators::Dominators;
use crate::graph::{Form, Graph, Label, PREFETCHED, Role, RootKind};
use crate::reach::Amount;

/// A class with no more instances than this is a part of the program, and not of its data.
pub(super) const FEW: u32 = 16;
/// A collection that retains one part in so many of the heap is named, whatever owns it.
const OUTSTANDING: u64 = 4;

/// A place in the code. Copies of a class in several loaders share theirs.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Site {
    pub kind: HolderKind,
    /// The field or method with its package, or nothing.
    pub member: Name,
    /// The method whose local variable is the only way there.
    pub method: Option<Name>,
}

pub(crate) struct Holding {
    pub site: Site,
    /// Whether someone other than the JDK wrote the place.
    pub is_authored: bool,
    pub amount: Amount,
}

/// One reference from a site, with all that was first reached through it.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    pub holder: u32,
    /// The object that the reference leads to.
    pub head: u32,
    /// The object that has the reference, unless it is a root.
    pub owner: Option<u32>,
    /// Where the search came from.
    pub root: Option<RootKind>,
    /// The claim of the owner.
    parent: Option<u32>,
}

pub(crate) struct Claims {
    pub holdings: Vec<Holding>,
    pub all: Vec<Claim>,
    /// By object, one more than its claim.
    claim_of: Column,
    /// By a holder and another: the bytes that the first has claimed and the second keeps too.
    pub shared: FxHashMap<(u32, u32), u64>,
}

impl Claims {
    pub fn of(graph: &Graph, dominators: &Dominators) -> Self {
        let claims = Self {
            holdings: Vec::new(),
            all: Vec::new(),
            claim_of: Column::zeroed(graph.objects()),
            shared: FxHashMap::default(),
        };
        let tops = (0..graph.objects()).filter(|&it| dominators.parent(it).is_none());
        let large = tops.map(|it| dominators.retained(it)).sum::<u64>() / OUTSTANDING;
        let mut outstanding = Bits::new(graph.objects() as usize);
        for object in (0..graph.objects()).filter(|&it| dominators.retained(it) >= large) {
            outstanding.insert(object);
        }
        let mut search = Search {
            graph,
            dominators,
            claims,
            holders: FxHashMap::default(),
            queue: VecDeque::new(),
            waiting: VecDeque::new(),
            counted_as_shared: Bits::new(graph.objects() as usize),
            outstanding,
        };
        search.run();
        search.claims
    }

    #[inline]
    pub fn claim_of(&self, object: u32) -> Option<&Claim> {
        self.all.get(self.claim_of[object].checked_sub(1)? as usize)
    }

    #[inline]
    pub fn holder_of(&self, object: u32) -> Option<u32> {
        self.claim_of(object).map(|claim| claim.holder)
    }

    pub fn site(&self, holder: u32) -> &Site {
        &self.holdings[holder as usize].site
    }

    /// The holders, those that claimed most first.
    pub fn ranked(&self) -> Vec<u32> {
        let mut holders: Vec<u32> = (0..self.holdings.len() as u32).collect();
        holders.sort_by_key(|&holder| Reverse(self.holdings[holder as usize].amount.bytes));
        holders
    }
}

impl Site {
    fn unnamed(kind: HolderKind) -> Self {
        Self { kind, member: "".into(), method: None }
    }

    pub fn name(&self) -> &str {
        if self.member.is_empty() { self.kind.words() } else { frame::short(&self.member) }
    }
}

struct Search<'a> {
    graph: &'a Graph,
    dominators: &'a Dominators,
    claims: Claims,
    holders: FxHashMap<Site, u32>,
    queue: VecDeque<u32>,
    /// Objects whose holder the JDK wrote.
    waiting: VecDeque<u32>,
    counted_as_shared: Bits,
    outstanding: Bits,
}

impl Search<'_> {
    fn run(&mut self) {
        let graph = self.graph;
        // Live threads are claimed first and searched later, or a list of them would hold all.
        for root in graph.roots.iter().filter(|it| matches!(it.kind, RootKind::Thread { .. })) {
            self.start(root.object, Site::unnamed(HolderKind::Threads), Some(root.kind));
        }
        // A dump that has lost its roots does not say which threads are live.
        let is_cut = graph.incomplete && graph.threads.is_empty();
        let all = 0..if is_cut { graph.objects() } else { 0 };
        for thread in all
            .filter(|&it| graph.class_of(it).role == Role::Thread)
            .filter(|&it| self.dominators.is_reachable(it))
        {
            self.start(thread, Site::unnamed(HolderKind::Threads), None);
        }
        let threads = std::mem::take(&mut self.waiting);
        let mut classes: Vec<_> = graph.classes.iter().collect();
        classes.sort_by_key(|class| Reverse(class.origin));
        for object in classes.iter().filter_map(|class| class.object) {
            if self.dominators.is_reachable(object) {
                self.start(object, Site::unnamed(HolderKind::Classes), Some(RootKind::Class));
            }
        }
        std::mem::swap(&mut self.queue, &mut self.waiting);
        self.spread();
        let locals = graph.locals();
        let own = locals.partition_point(|&(origin, _)| origin == Origin::Application);
        locals[..own].iter().for_each(|(_, root)| self.spread_local(root.object, root.kind));
        self.waiting = threads;
        self.spread();
        locals[own..].iter().for_each(|(_, root)| self.spread_local(root.object, root.kind));
        for root in &graph.roots {
            self.start(root.object, Site::unnamed(HolderKind::Native), Some(root.kind));
        }
        self.spread();
        // There may be millions of orphans, so they share one claim.
        let mut lost = None;
        for orphan in graph.orphans.iter() {
            if self.claims.claim_of[orphan] == 0 {
                let site = || Site::unnamed(HolderKind::Lost);
                let claim = *lost.get_or_insert_with(|| self.open(site(), orphan, None, None));
                self.take(orphan, claim);
                self.spread();
            }
        }
    }

    fn spread_local(&mut self, object: u32, root: RootKind) {
        let RootKind::Local { thread, frame } = root else { return };
        let site = match self.graph.frame(thread, frame).map(|frame| frame.method.clone()) {
            Some(member) => Site { kind: HolderKind::Local, method: Some(member.clone()), member },
            None => Site::unnamed(HolderKind::Native),
        };
        self.start(object, site, Some(root));
        self.spread();
    }

    fn start(&mut self, object: u32, site: Site, root: Option<RootKind>) {
        if self.claims.claim_of[object] == 0 {
            let claim = self.open(site, object, None, root);
            self.take(object, claim);
        }
    }

    fn open(&mut self, site: Site, head: u32, owner: Option<u32>, root: Option<RootKind>) -> u32 {
        let holdings = &mut self.claims.holdings;
        let holder = *self.holders.entry(site).or_insert_with_key(|site| {
            let is_authored = !site.member.is_empty() && Origin::of(&site.member) > Origin::Jdk;
            holdings.push(Holding { site: site.clone(), is_authored, amount: Amount::default() });
            holdings.len() as u32 - 1
        });
        let parent = owner.map(|owner| self.claims.claim_of[owner] - 1);
        self.claims.all.push(Claim { holder, head, owner, root, parent });
        self.claims.all.len() as u32 - 1
    }

    #[inline]
    fn take(&mut self, object: u32, claim: u32) {
        self.claims.claim_of[object] = claim + 1;
        match self.claims.holdings[self.claims.all[claim as usize].holder as usize].is_authored {
            true => self.queue.push_back(object),
            false => self.waiting.push_back(object),
        }
    }

    fn spread(&mut self) {
        let (graph, mut taken) = (self.graph, 0);
        while let Some(source) = self.queue.pop_front().or_else(|| self.waiting.pop_front()) {
            taken += 1;
            if taken % PREFETCHED == 0 {
                let next =
                    self.queue.iter().chain(&self.waiting).copied().take(PREFETCHED as usize);
                graph.shape_of.prefetch(next.clone());
                graph.edges.prefetch(next, &self.claims.claim_of);
            }
            let (claim, shape) = (self.claims.claim_of[source] - 1, graph.shape(source));
            let Claim { holder, root, .. } = self.claims.all[claim as usize];
            self.claims.holdings[holder as usize].amount.add(shape.size);
            if shape.references == 0 {
                continue;
            }
            let class = graph.class(shape.class);
            let may_name = match shape.form {
                Form::Class { .. } => true,
                Form::Array { .. } => false,
                Form::Instance { .. } => {
                    class.role == Role::ThreadLocalEntry
                        || !class.is_container()
                            && (class.instances <= FEW || self.outstanding.has(source))
                }
            };
            for (edge, target) in graph.edges.strong_from(source) {
                match self.claims.claim_of[target].checked_sub(1) {
                    Some(other) if other == claim => {}
                    Some(other) => self.note_shared(target, other, claim),
                    None => {
                        let site = may_name.then(|| self.better_site(source, edge, target, holder));
                        let claim = match site.flatten() {
                            Some(site) => self.open(site, target, Some(source), root),
                            None => claim,
                        };
                        self.take(target, claim);
                    }
                }
            }
        }
    }

    /// The site of a reference, if that says more than the holder of its source.
    fn better_site(&self, source: u32, edge: u32, target: u32, holder: u32) -> Option<Site> {
        let (graph, held) = (self.graph, &self.claims.holdings[holder as usize]);
        let field = match graph.label(source, edge) {
            Label::Static { class, name } if !name.starts_with('<') => {
                let member = graph.member(class, name).into();
                return Some(Site { kind: HolderKind::Static, member, method: None });
            }
            Label::Field(field) => field,
            _ => return None,
        };
        let (owner, kept) = (graph.class_of(source), graph.class_of(target));
        if owner.role == Role::ThreadLocalEntry {
            return (&*field.name == "value").then(|| self.thread_local(source));
        }
        let says_more = match graph.class(field.class).origin {
            Origin::Container => false,
            Origin::Jdk => !held.is_authored,
            Origin::Library | Origin::Application => true,
        };
        // One of a few large arrays is a payload, which its collection names better.
        let is_payload = kept.role == Role::PrimitiveArray || &*kept.name == "java.lang.String";
        let is_part =
            owner.instances <= if is_payload { 1 } else { FEW } && owner.name != kept.name;
        let stands_out = kept.is_container() && self.outstanding.has(target);
        let is_named = says_more
            && (is_part || stands_out)
            && held.site.kind != HolderKind::ThreadLocal
            && !is_synthetic_field(&field.name);
        let site = is_named.then(|| Site {
            kind: HolderKind::Field,
            member: graph.member(field.class, &field.name).into(),
            method: held.site.method.clone(),
        });
        site.filter(|site| *site != held.site)
    }

    /// A ThreadLocal goes by the field that refers to it. It may have none, or be collected.
    fn thread_local(&self, entry: u32) -> Site {
        let named = self.graph.referent(entry).and_then(|key| {
            let site = self.claims.site(self.claims.claim_of(key)?.holder);
            matches!(site.kind, HolderKind::Static | HolderKind::Field).then(|| site.member.clone())
        });
        Site { kind: HolderKind::ThreadLocal, member: named.unwrap_or_default(), method: None }
    }

    /// `target` has the claim `first`, and an object of the claim `second` refers to it too.
    fn note_shared(&mut self, target: u32, first: u32, second: u32) {
        let claims = &self.claims;
        let (own, other) = (claims.all[first as usize], claims.all[second as usize]);
        let rival = &claims.holdings[other.holder as usize];
        if own.holder == other.holder
            || claims.site(own.holder).member.is_empty()
            || !rival.is_authored
            || rival.site.method.is_some()
            || self.counted_as_shared.has(target)
        {
            return;
        }
        let is_inside = |it: u32| claims.holder_of(it) == Some(own.holder);
        let above = std::iter::successors(other.parent, |&it| claims.all[it as usize].parent);
        let points_back = above.take(FEW as usize).any(|it| it == first);
        if !points_back && !self.dominators.parent(target).is_some_and(is_inside) {
            self.counted_as_shared.insert(target);
            let shared = self.claims.shared.entry((own.holder, other.holder)).or_default();
            *shared += self.dominators.retained(target);
        }
    }
}
