//! The screens for online play: the form, and then a room of ships or one for a pair.

mod connection;
mod flight;
mod lobby;
mod room_panel;
mod seats;
#[cfg(test)]
mod tests;
mod together;

pub use lobby::{Lobby, page_address};

use crate::input::PadReport;
use crate::platform::Store;
use crate::profile::Profile;
use crate::screen::PlayScreen;
use connection::Connection;
use eframe::egui::{Context, Ui};
use flight::Flight;
use propertime_net::{Hello, RoomAddress};
use room_panel::RoomPanel;
use std::cell::RefCell;
use std::rc::Rc;
use together::Together;

/// What a room's screen asks of the app.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// Back to the form, since the player has left.
    Leave,
    /// Back to the form, with any reason that there is for a failure.
    Fail(Option<String>),
    Share,
    /// Out of the room, to fly both twins alone.
    TakeBoth,
}

pub struct Online {
    /// Shared with the socket, whose events service it while no frames are drawn.
    connection: Rc<RefCell<Connection>>,
    panel: RoomPanel,
    flight: Flight,
    together: Option<Together>,
}

impl Online {
    pub fn new(address: RoomAddress, hello: Hello, store: Store) -> Self {
        let connection = Rc::new(RefCell::new(Connection::new(address, hello, store)));
        Self { connection, panel: RoomPanel::default(), flight: Flight::default(), together: None }
    }

    pub fn address(&self) -> RoomAddress {
        self.connection.borrow().address.clone()
    }

    /// The puzzle that is played, in a room for a pair.
    pub fn play_screen(&mut self) -> Option<&mut PlayScreen> {
        Some(&mut self.together.as_mut()?.play_screen)
    }

    /// Releases the controls and services the connection. Call it while the window is hidden or has lost the keys.
    pub fn suspend(&mut self, context: &Context) {
        self.flight.release_controls(&mut self.connection.borrow_mut().client);
        self.together.iter_mut().for_each(|together| together.play_screen.suspend());
        Connection::poll(&self.connection, context);
    }

    /// Runs one frame. While a dialog covers it, the room goes on but takes no input.
    pub fn show(
        &mut self,
        ui: &Ui,
        profile: &mut Profile,
        pad: &PadReport,
        is_covered: bool,
    ) -> Option<Request> {
        Connection::poll(&self.connection, ui.ctx());
        let connection = &mut *self.connection.borrow_mut();
        if connection.has_failed {
            return Some(Request::Fail(connection.reason.clone()));
        }
        self.panel.note_arrival(&mut connection.client, profile);
        let (pad, had_menu) =
            ((!is_covered && !self.panel.shows_menu).then_some(pad), self.panel.shows_menu);
        Together::update(&mut self.together, &mut connection.client, &mut self.panel, profile);
        let request = match &mut self.together {
            Some(together) => together.show(ui, (connection, &mut self.panel), profile, pad),
            None => self.flight.show(ui, (connection, &mut self.panel), profile, pad),
        };
        let is_in = self.together.is_some() || self.flight.is_flying();
        let has_left =
            !is_covered && (had_menu || !is_in) && self.panel.menu(ui.ctx(), connection, profile);
        if has_left {
            connection.leave();
        }
        connection.flush();
        has_left.then_some(Request::Leave).or(request)
    }
}
