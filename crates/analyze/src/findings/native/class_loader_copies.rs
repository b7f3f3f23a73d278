use std::collections::BTreeMap;

use pausetrail_model::{ClassLoader, ClassLoaders};

use super::pace::of_readings;
use crate::findings::prelude::*;
use crate::native::series::snapshots;

/// Parts of the names of loaders that a server makes anew for each deployment or job.
const REDEPLOYED: [&str; 7] = [
    "WebappClassLoader",
    "WebAppClassLoader",
    "RestartClassLoader",
    "ChangeAwareClassLoader",
    "CompoundClassLoader",
    "ChildFirstClassLoader",
    "IsolatedClassLoader",
];
/// Few servers run more copies of one application at once.
const REDEPLOYED_COPIES: usize = 5;
/// Copies differ by the classes that each happened to need.
const REDEPLOYED_SPREAD: Share = Share(0.25);
/// Of other kinds, plug-ins and modules are many and different, and small loaders are alike anyway.
const SPREAD: Share = Share(0.03);
const COPIES: usize = 8;
const CLASSES_IN_A_COPY: u64 = 50;
/// Script engines and code generators make a loader for each class.
const SMALL_LOADERS: usize = 2_000;
/// Reflection does too, for each method that is called often.
const REFLECTION_LOADERS: usize = 20_000;

facts! {
    struct ClassLoaderCopies {
        loader: Option<PrivateName>,
        copies: u64,
        classes_each: u64,
        of_metaspace: Share,
        /// How many an earlier reading had, if it had fewer.
        earlier: Option<u64>,
    }
}

impl Rule for ClassLoaderCopies {
    const DEFINITION: Definition = Definition {
        diagnosis: "Likely class-loader leak",
        title: "Many class loaders of one kind",
        meaning: "Loaders of one kind, each with about as many classes, are what redeployments or \
            generated code leave behind. Each keeps its classes in metaspace, and their static \
            fields in the heap.",
        does_not_prove: "That they are leaked. A loader counts until a collection of the old \
            generation unloads it, and a server may run many copies of one application.",
        refuted_by: "Few of them after a Full GC.",
        stage: Stage::Cause,
        explains: &[NativeGrowth, MetaspacePressure, LiveSetGrowth, OomMetaspace, OomClassSpace],
    };

    fn criteria() -> String {
        format!(
            "{REDEPLOYED_COPIES} loaders of a kind that is made for each deployment have about as many \
             classes each; or {COPIES} of another kind, which are half of that kind, have the same \
             {CLASSES_IN_A_COPY} or more; or there are {} of one kind. A warning, unless a heap \
             dump shows that none is held.",
            Count(SMALL_LOADERS as u64)
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let readings = snapshots::<ClassLoaders>(context);
        let (&(from, first), &(to, ClassLoaders(loaders))) = (readings.first()?, readings.last()?);
        let mut kinds = BTreeMap::<&str, Vec<&ClassLoader>>::new();
        for loader in loaders.iter().filter(|loader| loader.classes > 0) {
            kinds.entry(&loader.class).or_default().push(loader);
        }
        let size_of = |some: &[&ClassLoader]| some.iter().map(|it| it.size as f64).sum::<f64>();
        let all: f64 = loaders.iter().map(|it| it.size as f64).sum();
        let piles =
            kinds.into_iter().filter_map(|(kind, all)| Some((kind, all.len(), copies(kind, all)?)));
        let (kind, of_kind, copies) = piles.max_by_key(|(.., copies)| size_of(copies) as u64)?;
        let earlier = first.0.iter().filter(|it| *it.class == *kind && it.classes > 0).count();
        let facts = Self {
            loader: Some(PrivateName(kind.to_owned())),
            copies: copies.len() as u64,
            classes_each: copies[copies.len() / 2].classes,
            of_metaspace: Share::of(size_of(&copies), all).unwrap_or_default(),
            earlier: (earlier < of_kind)
                .then(|| copies.len().saturating_sub(of_kind - earlier) as u64),
        };
        // A dump shows which of them are still held, and so settles it.
        let are_garbage =
            context.report.heap_dumps.last().is_some_and(|it| it.pinned_loaders.is_empty());
        Some(of_readings(context, warning_if(!are_garbage), facts, [from, to]))
    }

    fn tell(&self, words: &mut Words) {
        let kind =
            self.loader.as_ref().and_then(|name| name.0.rsplit('.').next()).unwrap_or("loader");
        let classes = if self.classes_each == 1 { "class" } else { "classes" };
        let (copies, each) = (Count(self.copies), Count(self.classes_each));
        words.open_plainly(format!(
            "{copies} copies of {kind} are loaded, each with about {each} {classes}"
        ));
        words.urgent = true;
        if let Some(earlier) = self.earlier {
            words.say(format!("An earlier reading had {}.", Count(earlier)));
        }
        words.say(format!("They hold {} of the metaspace.", roughly(self.of_metaspace)));
        words.say("Those that a Full GC does not unload are leaked.");
        words.advise(&[DUMP_FOR_THE_HOLDER, RELEASE_LOADERS]);
    }
}

/// The loaders of one kind that look like copies of each other, if there are too many.
fn copies<'a>(kind: &str, mut loaders: Vec<&'a ClassLoader>) -> Option<Vec<&'a ClassLoader>> {
    loaders.stable_sort_by_key(|loader| loader.classes);
    let too_many =
        if kind.ends_with("DelegatingClassLoader") { REFLECTION_LOADERS } else { SMALL_LOADERS };
    if loaders.len() >= too_many {
        return Some(loaders);
    }
    let is_redeployed = REDEPLOYED.iter().any(|name| kind.contains(name));
    let spread = if is_redeployed { REDEPLOYED_SPREAD } else { SPREAD };
    let alike = |start: usize| {
        let most = loaders[start].classes as f64 * (1.0 + spread.0);
        &loaders[start..loaders.partition_point(|it| it.classes as f64 <= most).max(start + 1)]
    };
    let copies = (0..loaders.len()).map(alike).max_by_key(|copies| copies.len())?;
    let stand_out = match is_redeployed {
        true => copies.len() >= REDEPLOYED_COPIES,
        false => {
            copies.len() >= COPIES.max(loaders.len().div_ceil(2))
                && copies[0].classes >= CLASSES_IN_A_COPY
        }
    };
    stand_out.then(|| copies.to_vec())
}
