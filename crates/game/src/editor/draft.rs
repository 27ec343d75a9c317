//! The text of the level that is being edited, its solution, and their history. The text is the only state, so
//! whatever an edit does not touch stays as it was written, comments and all.

use toml_edit::{DocumentMut, Item, Value};

/// The history holds at most this many bytes of older texts.
const HISTORY_SIZE: usize = 64 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Key(String),
    Index(usize),
}

/// The way from the top of the file to a value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place(Vec<Step>);

impl Place {
    pub fn key(&self, key: &str) -> Self {
        Self([&self.0[..], &[Step::Key(key.into())]].concat())
    }

    pub fn index(&self, index: usize) -> Self {
        Self([&self.0[..], &[Step::Index(index)]].concat())
    }

    pub fn find<'d>(&self, root: &'d Item) -> Option<&'d Item> {
        self.0.iter().try_fold(root, |item, step| match step {
            Step::Key(key) => item.get(key),
            Step::Index(index) => item.get(index),
        })
    }
}

fn find_mut<'d>(root: &'d mut Item, steps: &[Step]) -> Option<&'d mut Item> {
    steps.iter().try_fold(root, |item, step| match step {
        Step::Key(key) => item.as_table_like_mut()?.get_mut(key),
        Step::Index(index) => item.get_mut(index),
    })
}

/// One edit.
#[derive(Clone, Debug)]
pub enum Change {
    Set(Place, Value),
    Remove(Place),
    /// Into a list, before this index or at its end.
    Insert(Place, usize, Value),
    /// A new `[[key]]`, or `[player]`.
    Add(&'static str, toml_edit::Table),
}

/// All that a step of undo brings back.
#[derive(Clone, Debug, Default, PartialEq)]
struct Work {
    text: String,
    /// The text of the replay that wins it.
    solution: Option<String>,
    /// Counts the levels that have been opened.
    file: usize,
}

impl Work {
    fn size(&self) -> usize {
        self.text.len() + self.solution.as_ref().map_or(0, String::len)
    }
}

pub struct Draft {
    work: Work,
    /// Empty while the text is not TOML.
    document: DocumentMut,
    pub is_toml: bool,
    /// The work after the last whole gesture.
    settled: Work,
    earlier: Vec<Work>,
    later: Vec<Work>,
    /// Counts the changes of the text and of the solution.
    pub revision: u64,
}

impl Draft {
    pub fn new(text: &str) -> Self {
        Self::solved(text, None)
    }

    pub fn solved(text: &str, solution: Option<String>) -> Self {
        let work = Work { text: text.into(), solution, file: 0 };
        let (document, earlier, later) = Default::default();
        let mut draft = Self {
            settled: work.clone(),
            work,
            document,
            is_toml: false,
            earlier,
            later,
            revision: 0,
        };
        draft.set_text(text.into());
        draft
    }

    pub fn text(&self) -> &str {
        &self.work.text
    }

    pub fn solution(&self) -> Option<&str> {
        self.work.solution.as_deref()
    }

    /// The number that the level in hand was [opened](Self::open) with, or 0 for the first.
    pub fn file(&self) -> usize {
        self.work.file
    }

    /// As a step of its own.
    pub fn set_solution(&mut self, solution: Option<String>) {
        if self.work.solution != solution {
            self.settle();
            (self.work.solution, self.revision) = (solution, self.revision + 1);
            self.settle();
        }
    }

    /// Takes up another level, as a step that can be undone.
    pub fn open(&mut self, text: String, solution: Option<String>, file: usize) {
        self.settle();
        self.restore(Work { text, solution, file });
        self.settle();
    }

    fn restore(&mut self, work: Work) {
        (self.work.solution, self.work.file) = (work.solution, work.file);
        self.set_text(work.text);
    }

    pub fn root(&self) -> &Item {
        self.document.as_item()
    }

    pub fn get(&self, place: &Place) -> Option<&Item> {
        place.find(self.root())
    }

    pub fn set_text(&mut self, text: String) {
        let document = text.parse().ok();
        (self.is_toml, self.document) = (document.is_some(), document.unwrap_or_default());
        (self.work.text, self.revision) = (text, self.revision + 1);
    }

    pub fn apply(&mut self, changes: impl IntoIterator<Item = Change>) {
        let mut changes = changes.into_iter().peekable();
        if !self.is_toml || changes.peek().is_none() {
            return;
        }
        let before = self.document.to_string();
        changes.for_each(|change| _ = carry_out(self.document.as_item_mut(), change));
        let text = self.document.to_string();
        if text != before {
            self.set_text(if self.text().contains("\r\n") {
                text.replace("\r\n", "\n").replace('\n', "\r\n")
            } else {
                text
            });
        }
    }

    /// Ends a gesture: all since the last one is a single step to undo.
    pub fn settle(&mut self) {
        if self.settled != self.work {
            self.earlier.push(std::mem::replace(&mut self.settled, self.work.clone()));
            let mut size = 0;
            let kept = self.earlier.iter().rev().take_while(|work| {
                size += work.size().max(1 << 14);
                size <= HISTORY_SIZE
            });
            let dropped = self.earlier.len() - kept.count().max(1);
            self.earlier.drain(..dropped);
            self.later.clear();
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty() || self.settled != self.work
    }

    pub fn can_redo(&self) -> bool {
        !self.later.is_empty()
    }

    pub fn undo(&mut self) {
        self.settle();
        if let Some(work) = self.earlier.pop() {
            self.later.push(std::mem::replace(&mut self.settled, work.clone()));
            self.restore(work);
        }
    }

    pub fn redo(&mut self) {
        self.settle();
        if let Some(work) = self.later.pop() {
            self.earlier.push(std::mem::replace(&mut self.settled, work.clone()));
            self.restore(work);
        }
    }
}

/// Replaces as little as it can, and keeps the spaces and comments around that.
fn assign(old: &mut Value, mut new: Value) {
    match (&mut *old, &new) {
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter_mut().zip(new).for_each(|(old, new)| assign(old, new.clone()));
        }
        (old, new)
            if super::values::as_number(old)
                .is_some_and(|old| Some(old) == super::values::as_number(new)) => {}
        _ => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
    }
}

/// `None` if the place is not there.
fn carry_out(root: &mut Item, change: Change) -> Option<()> {
    match change {
        Change::Set(Place(steps), value) => {
            match (find_mut(root, &steps).and_then(Item::as_value_mut), steps.split_last()?) {
                (Some(old), _) => assign(old, value),
                (None, (Step::Key(key), parent)) => {
                    let parent = find_mut(root, parent)?;
                    parent.as_table_like_mut()?.insert(key, value.into());
                    tidy(parent);
                }
                _ => {}
            }
        }
        Change::Remove(Place(steps)) => {
            let (last, parent) = steps.split_last()?;
            let parent = find_mut(root, parent)?;
            match (last, &mut *parent) {
                (Step::Key(key), table) => drop(table.as_table_like_mut()?.remove(key)),
                (&Step::Index(index), Item::ArrayOfTables(list)) if index < list.len() => {
                    drop(list.remove(index))
                }
                (&Step::Index(index), list) => {
                    drop(list.as_array_mut().filter(|list| index < list.len())?.remove(index))
                }
            }
            tidy(parent);
        }
        Change::Insert(Place(steps), index, value) => {
            let parent = find_mut(root, &steps)?;
            match &mut *parent {
                Item::ArrayOfTables(list) => {
                    list.push(value.as_inline_table()?.clone().into_table())
                }
                list => {
                    list.as_array_mut().map(|list| list.insert(index.min(list.len()), value))?
                }
            }
            tidy(parent);
        }
        Change::Add(key @ ("player" | "twin"), table) => {
            drop(root.as_table_mut()?.insert(key, table.into()))
        }
        Change::Add(key, table) => {
            match root.as_table_mut()?.entry(key).or_insert(toml_edit::array()) {
                Item::ArrayOfTables(list) => list.push(table),
                list => list.as_array_mut()?.push(table.into_inline_table()),
            }
        }
    }
    Some(())
}

/// Spaces a list or a table evenly, if it stands on one line and so holds no comment.
fn tidy(item: &mut Item) {
    let Some(value) = item.as_value_mut() else { return };
    let is_one_line = !value.clone().decorated("", "").to_string().contains('\n');
    match value {
        Value::Array(list) if is_one_line => list.fmt(),
        Value::InlineTable(table) if is_one_line => table.fmt(),
        _ => {}
    }
}
