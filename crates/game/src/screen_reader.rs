//! Tells a screen reader of changes that happen away from the focus.

use eframe::egui::accesskit::{Live, Role};
use eframe::egui::{Id, Rect, Sense, Ui, Vec2};

/// A live region, whose text is worked out anew whenever a key changes.
pub struct Announcer<Key> {
    said: Option<(Key, String)>,
}

impl<Key> Default for Announcer<Key> {
    fn default() -> Self {
        Self { said: None }
    }
}

impl<Key: PartialEq> Announcer<Key> {
    /// The key of what was last said.
    pub fn last(&self) -> Option<&Key> {
        self.said.as_ref().map(|said| &said.0)
    }

    /// Call this in every frame. It waits for the end of a drag.
    pub fn update(&mut self, ui: &mut Ui, key: Key, text: impl FnOnce() -> String) {
        if self.last() != Some(&key) && !ui.input(|input| input.pointer.any_down()) {
            crate::platform::announce(&self.said.insert((key, text())).1);
        }
        let region = ui.interact(
            Rect::from_min_size(ui.min_rect().min, Vec2::ZERO),
            Id::unique("announcement"),
            Sense::hover(),
        );
        ui.ctx().accesskit_node_builder(region.id, |node| {
            node.set_role(Role::Status);
            node.set_live(Live::Polite);
            node.set_label(self.said.as_ref().map_or("", |said| &said.1));
        });
    }
}
