//! The words for a kill, in the terms of whoever did it.

use super::{Failure, often};
use crate::findings::prelude::*;
use crate::triage;

impl Failure {
    pub(super) fn tell_killed(&self, words: &mut Words) {
        match self.killer {
            Some(Killer::YarnVirtual) => return self.tell_virtual(words),
            Some(Killer::Eviction) => return self.tell_evicted(words),
            Some(Killer::Host) => self.tell_host(words),
            _ => self.tell_limit(words),
        }
        if let Some(used) = self.peak_used {
            words.say(format!("No collection left more than {used} in the heap."));
        }
    }

    fn tell_virtual(&self, words: &mut Words) {
        words.diagnosis = "Killed by YARN".to_owned();
        words.title = "Killed by YARN for its virtual size".to_owned();
        words.open(format!("a container passed its limit on virtual memory{}", often(words)));
        if let Some((used, limit)) = self.limit.zip(self.process_limit) {
            words.say(format!("It used {used} of its {limit} of physical memory."));
        }
        words.takeaway =
            Some("A JVM reserves far more than it uses, so nothing need have been short.");
        words.advise(&[YARN_LARGER_CONTAINER, YARN_VIRTUAL_CHECK]);
    }

    fn tell_evicted(&self, words: &mut Words) {
        words.diagnosis = "Pod evicted".to_owned();
        words.title = "Evicted from a node that was low on memory".to_owned();
        let figures = match (self.limit, self.process_limit) {
            (Some(used), Some(request)) => format!(", and it used {used} but requests {request}"),
            (Some(used), None) => format!(", and it used {used} but requests none"),
            _ => String::new(),
        };
        words.open(format!("the node was low on memory{}{figures}", often(words)));
        let heap = words.jvm.setup.max_heap;
        if let Some(heap) = heap {
            words.say(format!("The heap alone may grow to {heap}."));
        }
        words.takeaway = Some("The kubelet did that: the JVM need not have run out of anything.");
        let needed = self.limit.max(heap.map(|heap| heap.scaled(1.15)));
        words.advise(&[NODE_MEMORY]);
        words.advise_size(RAISE_POD_REQUEST, needed.map(|it| round_up(it.scaled(1.1))));
    }

    fn tell_host(&self, words: &mut Words) {
        let held = phrase(", when it held ", self.limit);
        words
            .open(format!("the host ran out, and the kernel killed the JVM{}{held}", often(words)));
        words.say("The kernel picks the largest process, which need not be the one that grew.");
        if let Some(heap) = words.jvm.setup.max_heap {
            words.say(format!("The maximum heap is {heap}."));
        }
        words.advise(&[LARGEST_PROCESSES, NATIVE_MEMORY_TRACKING, FIT_THE_HOST]);
    }

    fn tell_limit(&self, words: &mut Words) {
        let setup = &words.jvm.setup;
        let (heap, limit) = (setup.max_heap, self.process_limit.or(setup.memory_limit));
        let is_spark = self.framework == Some(Framework::Spark);
        let event = match self.killer {
            Some(Killer::Yarn) if is_spark => "YARN killed a Spark executor",
            Some(Killer::Yarn) => "YARN killed a container",
            Some(Killer::Kubernetes) => "the pod's container was OOMKilled",
            Some(Killer::Docker) => "the kernel killed the Docker container",
            Some(Killer::Ecs) => "ECS stopped the container",
            Some(Killer::CloudFoundry) => "Cloud Foundry ended the app with status 137",
            Some(Killer::Heroku) => "Heroku killed the dyno",
            Some(Killer::Systemd) => "the kernel killed the service",
            Some(Killer::Cgroup) => "the kernel killed the JVM in its cgroup",
            _ => "the kernel killed the JVM",
        };
        let figures = match (self.limit, self.process_limit) {
            (Some(used), Some(limit)) => format!(", at {used} under a limit of {limit}"),
            (Some(used), None) => format!(", when it held {used}"),
            (None, _) => phrase(", under a limit of ", limit),
        };
        words.open(format!("{event}{}{figures}", often(words)));
        match heap.zip(limit) {
            Some((heap, limit)) => {
                words.say(format!("The maximum heap is {heap}, under a memory limit of {limit}."));
            }
            None => words.say(triage::WHOLE_PROCESS),
        }
        // A limit that was reached says only that more is needed, and not how much.
        let raised = limit.or(self.limit).map(|limit| round_up(limit.scaled(1.25)));
        if self.killer == Some(Killer::Kubernetes) && heap.zip(limit).is_none() {
            words.advise(&[POD_LIMITS]);
        }
        words.advise(&[if is_spark { SPARK_TASKS } else { NATIVE_MEMORY_TRACKING }]);
        match self.killer {
            // The default overhead is a tenth of the executor's memory.
            Some(Killer::Yarn) if is_spark => {
                words.advise_size(SPARK_OVERHEAD, limit.map(|it| round_up(it.scaled(0.25))));
            }
            Some(Killer::Yarn) => words.advise(&[YARN_CONTAINER]),
            Some(Killer::Kubernetes) => words.advise_size(RAISE_POD_LIMIT, raised),
            Some(Killer::Docker) => words.advise_size(RAISE_DOCKER_LIMIT, raised),
            Some(Killer::Systemd) => words.advise_size(RAISE_UNIT_LIMIT, raised),
            Some(Killer::Ecs) => words.advise(&[RAISE_TASK_LIMIT]),
            Some(Killer::CloudFoundry) => words.advise(&[BUILDPACK_HEADROOM]),
            Some(Killer::Heroku) => words.advise(&[LARGER_DYNO]),
            _ => words.advise(&[RAISE_LIMIT]),
        }
    }
}
