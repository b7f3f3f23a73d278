//! Seeded sequences of all that a user can do, checked after each step against what was promised.

use std::collections::BTreeSet;

use pausetrail_model::Span;

use super::*;

const SEEDS: u64 = 300;
const STEPS: usize = 80;

struct User {
    seed: u64,
    contents: usize,
}

impl User {
    fn below(&mut self, limit: usize) -> usize {
        self.seed = self
            .seed
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.seed >> 33) as usize % limit
    }

    fn source(&mut self, kind: Kind, origin: Origin) -> Source {
        self.contents += 1;
        let name = ["gc.log", "gc.log (2)", "paste", "out.txt"][self.below(4)];
        source(self.contents, name, kind, origin)
    }

    fn action(&mut self, now: &Investigation) -> Action {
        let listed = now.sources.listed();
        let any = listed.get(self.below(listed.len() + 1));
        let (replaces, number) = (self.below(4) == 0, self.below(1_000));
        let listed_paste = |source| Action::Paste { pasted: Pasted::Listed(source), replaces };
        match (self.below(20), any) {
            (0 | 1, _) => Action::Add(
                (0..=number % 3).map(|_| self.source(Kind::Evidence, Origin::File)).collect(),
            ),
            (2, Some(old)) if (old.kind, old.origin) == (Kind::Evidence, Origin::File) => {
                Action::Add(vec![Source { id: old.id, ..self.source(old.kind, old.origin) }])
            }
            (3, _) => Action::Add(vec![self.source(Kind::Example, Origin::File)]),
            (4, _) => Action::Add(vec![
                self.source(Kind::Report, [Origin::File, Origin::Address][number % 2]),
            ]),
            (5, _) => {
                listed_paste(self.source([Kind::Report, Kind::Evidence][number % 2], Origin::Paste))
            }
            (6 | 7, _) => paste(&format!("line {number}{}", ["", "\n"][number % 2]), replaces),
            (8, _) => Action::Type(now.sources.box_text() + ["x", "\n"][number % 2]),
            (9 | 10, Some(old)) => Action::Remove(vec![old.id]),
            (11, _) => Action::Show(any.map(|source| source.id)),
            (12, _) => Action::KeepExample,
            (13, Some(old)) => {
                Action::Attach { source: old.name.to_string(), jvm: Some("pod#1".to_owned()) }
            }
            (14, _) => Action::Assume(Assumption::Slow, ["", "1s", "soon"][number % 3].to_owned()),
            (15, _) => Action::Compare(Side::Before, Compared::Pinned(Arc::default())),
            (16, _) if replaces => Action::StartAgain,
            _ => {
                let (mut view, step) = (now.view.clone(), [Step::New, Step::Gradual][number % 2]);
                view.zoom(0, Some(Span::new(0.0.into(), (number as f64).into())), step);
                Action::Look(Box::new(view), step)
            }
        }
    }
}

fn ids(sources: &[Source], wanted: impl Fn(&Source) -> bool) -> BTreeSet<ContentId> {
    sources.iter().filter(|source| wanted(source)).map(|source| source.id).collect()
}

fn text(it: &Investigation) -> String {
    let mut own = it.clone();
    own.apply(Action::Show(None));
    own.sources.inputs().text.map(|it| it.text.to_string()).unwrap_or_default()
}

fn check_state(it: &Investigation) {
    let (listed, inputs) = (it.sources.listed(), it.sources.inputs());
    let names: BTreeSet<&str> = listed.iter().map(|it| &*it.name).chain([PASTE]).collect();
    assert_eq!(names.len(), listed.len() + 1, "each source has a name of its own");
    assert!(listed.is_empty() || !inputs.is_empty(), "something of what is listed is read");
    let has_report = inputs.listed.iter().any(|source| source.kind == Kind::Report);
    assert!(!has_report || names_read(it).len() == 1, "a report is read alone");
    for source in listed.iter().filter(|source| !inputs.listed.contains(source)) {
        assert!(
            it.sources.kinds_set_aside().contains(&source.kind),
            "what is not read is said to be"
        );
    }
    assert!(it.sources.attachments().keys().all(|name| names.contains(&**name)));
    let mut retyped = it.clone();
    retyped.apply(Action::Type(it.sources.box_text()));
    assert_eq!(retyped, *it, "the box shows all of what was pasted");
}

fn check_step(before: &Investigation, action: &Action, after: &Investigation) {
    let may_go = |old: &Source| match action {
        Action::StartAgain => true,
        Action::Remove(ids) => ids.contains(&old.id),
        Action::Paste { replaces, .. } => *replaces && old.origin == Origin::Paste,
        Action::Add(new) => {
            (old.kind, new[0].kind) == (Kind::Example, Kind::Example)
                || (old.origin, new[0].origin) == (Origin::Address, Origin::Address)
        }
        _ => false,
    };
    let kept = ids(after.sources.listed(), |_| true);
    assert!(ids(before.sources.listed(), |old| !may_go(old)).is_subset(&kept), "nothing is lost");
    assert!(ids(before.sources.listed(), may_go).is_disjoint(&kept), "what is replaced goes");
    if !matches!(action, Action::StartAgain | Action::Paste { replaces: true, .. }) {
        assert!(text(after).starts_with(&text(before)), "no text is lost");
    }
    if !matches!(action, Action::StartAgain | Action::Compare(..)) {
        assert_eq!(after.comparison, before.comparison);
    }
    assert_eq!(after.notebook, before.notebook);

    let read = after.sources.inputs();
    let adds_evidence = match action {
        Action::Add(new) => {
            assert!(new.iter().all(|new| read.listed.iter().any(|it| it.content == new.content)));
            new[0].kind == Kind::Evidence
        }
        Action::Paste { pasted: Pasted::Text(pasted), replaces } => {
            assert_eq!(read.text.as_ref().unwrap().text.lines().last(), Some(pasted.trim_end()));
            !replaces
        }
        _ => false,
    };
    if adds_evidence {
        let is_evidence = |source: &Source| source.kind == Kind::Evidence;
        assert_eq!(ids(&read.listed, |_| true), ids(after.sources.listed(), is_evidence));
        if before.sources.inputs().listed.iter().all(is_evidence) {
            assert_eq!((&after.assumptions, &after.view), (&before.assumptions, &before.view));
        }
    }
}

#[test]
fn nothing_given_is_lost_ignored_or_hidden() {
    for seed in 0..SEEDS {
        let (mut user, mut now) = (User { seed, contents: 0 }, Investigation::default());
        for step in 0..STEPS {
            let (before, action) = (now.clone(), user.action(&now));
            println!("seed {seed}, step {step}: {action:?}");
            now.apply(action.clone());
            check_state(&now);
            check_step(&before, &action, &now);
        }
    }
}

#[test]
fn back_and_forward_give_each_state_as_it_was_left_and_keep_the_notes() {
    for seed in 0..SEEDS {
        let (mut user, mut history) = (User { seed, contents: 0 }, History::new(1));
        // The browser's list, with what each entry should bring back.
        let (mut entries, mut at, mut now_ms) = (vec![(1, Investigation::default())], 0, 0);
        let position = |at: usize| ScrollPosition { region: String::new(), top: at as f64 };
        for _ in 0..STEPS {
            now_ms += user.below(1_500) as u64;
            match user.below(8) {
                0..=2 => {
                    let (to, notebook) =
                        (user.below(entries.len()), history.now().notebook.clone());
                    assert_eq!(history.arrive(entries[to].0, position(at)), Some(position(to)));
                    assert_eq!(
                        *history.now(),
                        Investigation { notebook, ..entries[to].1.clone() },
                        "seed {seed}"
                    );
                    at = to;
                }
                3 => _ = history.amend().notebook.open(now_ms.to_string(), &now_ms.to_string()),
                _ => {
                    let (before, action) = (history.now().clone(), user.action(history.now()));
                    let (is_gradual, mut pushed) =
                        (matches!(action, Action::Type(_) | Action::Look(_, Step::Gradual)), None);
                    history.act(action, now_ms, |id, _| {
                        pushed = Some(id);
                        Some(position(at))
                    });
                    assert!(
                        is_gradual || pushed.is_some() == (before != *history.now()),
                        "seed {seed}"
                    );
                    if let Some(id) = pushed {
                        at += 1;
                        entries.splice(at.., [(id, before)]);
                    }
                    entries[at].1 = history.now().clone();
                }
            }
            assert_eq!((history.can_undo(), history.can_redo()), (at > 0, at + 1 < entries.len()));
        }
    }
}
