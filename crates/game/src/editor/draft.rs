//! The TOML text and solution of the level that is being edited, with undo. The text is the only
//! state, so whatever an edit does not touch stays as it was written, comments included.

use super::values::{as_number, in_unit_of, is_formula, read_quantity};
use propertime::DVec2;
use propertime_level::Parameters;
use propertime_level::units::{Dimension, LIGHT_SPEED};
use toml_edit::{DocumentMut, Item, Value};

/// The history holds at most this many bytes of older texts.
const HISTORY_SIZE: usize = 64 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Segment {
    Key(String),
    Index(usize),
}

/// The keys and indices that lead from the root of the TOML document to a value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct KeyPath(Vec<Segment>);

impl KeyPath {
    pub fn key(&self, key: &str) -> Self {
        Self([&self.0[..], &[Segment::Key(key.into())]].concat())
    }

    pub fn index(&self, index: usize) -> Self {
        Self([&self.0[..], &[Segment::Index(index)]].concat())
    }

    pub fn ends_in_index(&self) -> bool {
        matches!(self.0.last(), Some(Segment::Index(_)))
    }

    pub fn find<'d>(&self, root: &'d Item) -> Option<&'d Item> {
        self.0.iter().try_fold(root, |item, segment| match segment {
            Segment::Key(key) => item.get(key),
            Segment::Index(index) => item.get(index),
        })
    }
}

fn find_mut<'d>(root: &'d mut Item, segments: &[Segment]) -> Option<&'d mut Item> {
    segments.iter().try_fold(root, |item, segment| match segment {
        Segment::Key(key) => item.as_table_like_mut()?.get_mut(key),
        Segment::Index(index) => item.get_mut(index),
    })
}

/// One edit of the TOML document.
#[derive(Clone, Debug)]
pub enum Change {
    Set(KeyPath, Value),
    Remove(KeyPath),
    /// Inserts into a list before this index, or at the end if it is too large. A `[[list]]` is
    /// always appended to.
    Insert(KeyPath, usize, Value),
    /// Adds a top-level `[[key]]` entry, or the `[player]` or `[twin]` table.
    Add(&'static str, toml_edit::Table),
}

/// The state that one undo step restores.
#[derive(Clone, Debug, Default, PartialEq)]
struct Snapshot {
    text: String,
    /// The text of the replay that wins the level.
    solution: Option<String>,
    /// Which of the levels opened in this editor the text belongs to, counted from 0.
    file: usize,
}

impl Snapshot {
    fn size(&self) -> usize {
        self.text.len() + self.solution.as_ref().map_or(0, String::len)
    }
}

pub struct Draft {
    state: Snapshot,
    /// The parsed text; empty while the text is not valid TOML.
    document: DocumentMut,
    pub is_toml: bool,
    /// Empty while they have a fault.
    parameters: Parameters,
    /// The state at the last [`commit`](Self::commit).
    committed: Snapshot,
    undo_stack: Vec<Snapshot>,
    redo_stack: Vec<Snapshot>,
    /// Counts the changes of the text and of the solution.
    pub revision: u64,
}

impl Draft {
    pub fn new(text: &str) -> Self {
        Self::with_solution(text, None)
    }

    pub fn with_solution(text: &str, solution: Option<String>) -> Self {
        let state = Snapshot { text: text.into(), solution, file: 0 };
        let (document, undo_stack, redo_stack) = Default::default();
        let mut draft = Self {
            committed: state.clone(),
            state,
            document,
            is_toml: false,
            parameters: Parameters::none(10.0),
            undo_stack,
            redo_stack,
            revision: 0,
        };
        draft.set_text(text.into());
        draft
    }

    pub fn text(&self) -> &str {
        &self.state.text
    }

    pub fn solution(&self) -> Option<&str> {
        self.state.solution.as_deref()
    }

    /// The number that the current level was [opened](Self::open) with, or 0 for the first.
    pub fn file(&self) -> usize {
        self.state.file
    }

    /// Replaces the solution, as an undo step of its own.
    pub fn set_solution(&mut self, solution: Option<String>) {
        if self.state.solution != solution {
            self.commit();
            (self.state.solution, self.revision) = (solution, self.revision + 1);
            self.commit();
        }
    }

    /// Switches to another level, as one undo step.
    pub fn open(&mut self, text: String, solution: Option<String>, file: usize) {
        self.commit();
        self.restore(Snapshot { text, solution, file });
        self.commit();
    }

    fn restore(&mut self, state: Snapshot) {
        (self.state.solution, self.state.file) = (state.solution, state.file);
        self.set_text(state.text);
    }

    pub fn root(&self) -> &Item {
        self.document.as_item()
    }

    pub fn get(&self, key_path: &KeyPath) -> Option<&Item> {
        key_path.find(self.root())
    }

    /// The level's speed of light.
    pub fn c(&self) -> f64 {
        self.parameters.c()
    }

    /// A number in SI, which may be written with a unit or as a formula.
    pub fn quantity(&self, item: Option<&Item>, dimension: Dimension) -> Option<f64> {
        match item?.as_value().filter(|value| is_formula(value)) {
            Some(formula) => self.parameters.value_of(formula.as_str()?, Some(dimension)).ok(),
            None => read_quantity(item, dimension, self.c()),
        }
    }

    fn pair(&self, item: Option<&Item>, dimension: Dimension) -> Option<DVec2> {
        let part = |index: usize| self.quantity(item?.get(index), dimension);
        Some(DVec2::new(part(0)?, part(1)?))
    }

    /// A length in metres, however it is written.
    pub fn length(&self, item: Option<&Item>) -> Option<f64> {
        self.quantity(item, Dimension::Length)
    }

    /// A pair of lengths.
    pub fn point(&self, item: Option<&Item>) -> Option<DVec2> {
        self.pair(item, Dimension::Length)
    }

    /// A velocity, over c.
    pub fn beta(&self, item: Option<&Item>) -> Option<DVec2> {
        Some(self.pair(item, Dimension::Speed)? / self.c())
    }

    pub fn set_text(&mut self, text: String) {
        let document = text.parse().ok();
        (self.is_toml, self.document) = (document.is_some(), document.unwrap_or_default());
        let c = read_quantity(self.root().get("c"), Dimension::Speed, LIGHT_SPEED).unwrap_or(10.0);
        let parameters =
            self.root().get("parameter").and_then(|_| Parameters::of_text("", &text).ok());
        self.parameters = parameters.unwrap_or(Parameters::none(c));
        (self.state.text, self.revision) = (text, self.revision + 1);
    }

    pub fn apply(&mut self, changes: impl IntoIterator<Item = Change>) {
        let mut changes = changes.into_iter().peekable();
        if !self.is_toml || changes.peek().is_none() {
            return;
        }
        let (before, c) = (self.document.to_string(), self.c());
        changes.for_each(|change| _ = apply_change(self.document.as_item_mut(), change, c));
        let text = self.document.to_string();
        if text != before {
            self.set_text(if self.text().contains("\r\n") {
                text.replace("\r\n", "\n").replace('\n', "\r\n")
            } else {
                text
            });
        }
    }

    /// Like [`apply`](Self::apply), for what the pointer does on the canvas. A formula holds its value in place.
    pub fn apply_drag(&mut self, changes: impl IntoIterator<Item = Change>) {
        let sparing = |change| match change {
            Change::Set(key_path, new) => {
                let kept = keeping_formulas(self.get(&key_path).and_then(Item::as_value), new);
                Change::Set(key_path, kept)
            }
            other => other,
        };
        self.apply(changes.into_iter().map(sparing).collect::<Vec<_>>());
    }

    /// Makes all changes since the last commit a single undo step. Call it when a gesture ends.
    pub fn commit(&mut self) {
        if self.committed != self.state {
            self.undo_stack.push(std::mem::replace(&mut self.committed, self.state.clone()));
            let mut size = 0;
            let kept = self.undo_stack.iter().rev().take_while(|state| {
                size += state.size().max(1 << 14);
                size <= HISTORY_SIZE
            });
            let dropped = self.undo_stack.len() - kept.count().max(1);
            self.undo_stack.drain(..dropped);
            self.redo_stack.clear();
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.undo_stack.is_empty() || self.committed != self.state
    }

    pub fn can_redo(&self) -> bool {
        !self.redo_stack.is_empty()
    }

    pub fn undo(&mut self) {
        self.commit();
        if let Some(state) = self.undo_stack.pop() {
            self.redo_stack.push(std::mem::replace(&mut self.committed, state.clone()));
            self.restore(state);
        }
    }

    pub fn redo(&mut self) {
        self.commit();
        if let Some(state) = self.redo_stack.pop() {
            self.undo_stack.push(std::mem::replace(&mut self.committed, state.clone()));
            self.restore(state);
        }
    }
}

fn keeping_formulas(old: Option<&Value>, new: Value) -> Value {
    match (old, new) {
        (Some(old), _) if is_formula(old) => old.clone(),
        (Some(Value::Array(old)), Value::Array(new)) if old.iter().any(is_formula) => new
            .into_iter()
            .enumerate()
            .map(|(index, new)| keeping_formulas(old.get(index), new))
            .collect(),
        (_, new) => new,
    }
}

/// Overwrites only the parts of `old` that differ, and keeps the spaces and comments around them. A length keeps its unit.
fn assign(old: &mut Value, new: Value, c: f64) {
    let mut new = as_number(&new).and_then(|metres| in_unit_of(old, metres, c)).unwrap_or(new);
    match (&mut *old, &new) {
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter_mut().zip(new).for_each(|(old, new)| assign(old, new.clone(), c));
        }
        (old, new) if as_number(old).is_some_and(|old| Some(old) == as_number(new)) => {}
        _ => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
    }
}

/// Applies one change. Returns `None` if its path does not exist.
fn apply_change(root: &mut Item, change: Change, c: f64) -> Option<()> {
    match change {
        Change::Set(KeyPath(segments), value) => {
            match (find_mut(root, &segments).and_then(Item::as_value_mut), segments.split_last()?) {
                (Some(old), _) => assign(old, value, c),
                (None, (Segment::Key(key), parent)) => {
                    let parent = find_mut(root, parent)?;
                    parent.as_table_like_mut()?.insert(key, value.into());
                    tidy(parent);
                }
                _ => {}
            }
        }
        Change::Remove(KeyPath(segments)) => {
            let (last, parent) = segments.split_last()?;
            let parent = find_mut(root, parent)?;
            match (last, &mut *parent) {
                (Segment::Key(key), table) => drop(table.as_table_like_mut()?.remove(key)),
                (&Segment::Index(index), Item::ArrayOfTables(list)) if index < list.len() => {
                    drop(list.remove(index))
                }
                (&Segment::Index(index), list) => {
                    drop(list.as_array_mut().filter(|list| index < list.len())?.remove(index))
                }
            }
            tidy(parent);
        }
        Change::Insert(KeyPath(segments), index, value) => {
            let parent = find_mut(root, &segments)?;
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
