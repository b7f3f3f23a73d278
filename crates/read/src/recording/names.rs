//! Names and stacks, each held once however many samples share it.

use pausetrail_model::{Name, Stack, java_name};
use rustc_hash::FxHashMap;

/// Enough to get from a collection's internals to the code that called it.
pub(super) const STACK_DEPTH: usize = 10;
/// Enough to get from a wait, through a pool or a driver, to the application.
pub(super) const WAIT_DEPTH: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct NameId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct StackId(u32);

#[derive(Default)]
pub(super) struct Names {
    names: Vec<Name>,
    name_ids: FxHashMap<Name, NameId>,
    stacks: Vec<std::rc::Rc<[NameId]>>,
    stack_ids: FxHashMap<std::rc::Rc<[NameId]>, StackId>,
    spelled: FxHashMap<Option<StackId>, Stack>,
}

impl Names {
    pub fn id(&mut self, name: &str) -> NameId {
        if let Some(&id) = self.name_ids.get(name) {
            return id;
        }
        let (id, name) = (NameId(self.names.len() as u32), Name::from(name));
        self.names.push(name.clone());
        self.name_ids.insert(name, id);
        id
    }

    pub fn name(&self, id: NameId) -> Name {
        self.names[id.0 as usize].clone()
    }

    pub fn shared(&mut self, name: &str) -> Name {
        let id = self.id(name);
        self.name(id)
    }

    pub fn stack_id(&mut self, frames: &[NameId]) -> StackId {
        if let Some(&id) = self.stack_ids.get(frames) {
            return id;
        }
        let (id, frames) = (StackId(self.stacks.len() as u32), std::rc::Rc::from(frames));
        self.stacks.push(std::rc::Rc::clone(&frames));
        self.stack_ids.insert(frames, id);
        id
    }

    /// A sample that was taken without a stack has an empty one.
    pub fn stack(&mut self, id: Option<StackId>) -> Stack {
        let frames = id.map_or(&[][..], |id| &self.stacks[id.0 as usize]);
        let spell = || frames.iter().map(|frame| self.names[frame.0 as usize].clone()).collect();
        self.spelled.entry(id).or_insert_with(spell).clone()
    }
}

/// A frame as `java.util.ArrayList.grow:237`.
pub(super) fn frame(class: &str, method: &str, line: Option<i64>) -> String {
    match line.filter(|&line| line > 0) {
        Some(line) => format!("{}.{method}:{line}", java_name(class)),
        None => format!("{}.{method}", java_name(class)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_are_spelled_as_in_source() {
        let spelled = ["[B", "[[I", "[Ljava/lang/Object;", "java/util/HashMap$Node", "B"];
        let expected = ["byte[]", "int[][]", "java.lang.Object[]", "java.util.HashMap$Node", "B"];
        assert_eq!(spelled.map(java_name), expected);
    }
}
