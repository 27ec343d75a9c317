//! The screen for online play: sends the player's input to a room, and draws the room's world.

mod connection;
mod hud;
mod lobby;
mod painting;
#[cfg(test)]
mod tests;

pub use lobby::Lobby;

use crate::input::{Action, Command, Controls, Device, PadReport};
use crate::platform::clock;
use crate::profile::{Profile, Toggle};
use crate::viewport::Viewport;
use connection::Connection;
use eframe::egui::{Context, Ui};
use propertime::{DVec2, Sight, View};
use propertime_net::{ClientWorld, Hello, Mode, PlayerInput, RoomAddress, limits};

/// Pairs of (radians, seconds): a larger change of thrust is sent once that long has passed since the
/// last. Changes are throttled because each one sends a keyframe to every player who sees the ship.
const THRUST_THROTTLE: [(f64, f64); 2] = [(0.6, 0.03), (0.05, 0.1)];
/// The camera shows this many times the level's range, so that most of area B is on the screen.
const VIEW_RANGE: f64 = 1.1;

pub struct Online {
    connection: Connection,
    client_world: Option<ClientWorld>,
    controls: Controls,
    zoom: f64,
    /// The speed for the next cruise, as a fraction of c.
    cruise_speed: f64,
    /// The thrust that was last sent, and when.
    thrust: (DVec2, f64),
    /// The reading of the player's clock from which it can fire.
    reloaded_at: f64,
    shows_areas: bool,
    shows_menu: bool,
    /// Whether the last try to copy the room's link succeeded.
    was_copied: Option<bool>,
}

impl Online {
    pub fn new(address: RoomAddress, hello: Hello) -> Self {
        let (controls, thrust) = Default::default();
        Self {
            connection: Connection::new(address, hello),
            client_world: None,
            controls,
            zoom: 1.0,
            cruise_speed: 0.6,
            thrust,
            reloaded_at: 0.0,
            shows_areas: false,
            shows_menu: false,
            was_copied: None,
        }
    }

    /// The URL fragment for the browser's address bar, if the room is on the page's own server.
    pub fn fragment(&self) -> Option<String> {
        let fragment = format!("#room={}", self.connection.address.room());
        let here = format!("{}{fragment}", crate::platform::default_site()?).parse();
        (here.as_ref() == Ok(&self.connection.address)).then_some(fragment)
    }

    /// Services the connection. Call this also while the window is hidden, which releases the controls.
    pub fn poll(&mut self, context: &Context, is_hidden: bool) {
        if is_hidden {
            self.controls.release_all();
            self.steer(DVec2::ZERO, clock());
        }
        self.connection.poll(context);
    }

    /// Runs one frame. Returns `Some(None)` if the player leaves, and `Some(Some(message))` if refused.
    pub fn show(&mut self, ui: &Ui, profile: &Profile, pad: &PadReport) -> Option<Option<String>> {
        self.poll(ui.ctx(), false);
        if let Some(reason) = &self.connection.refusal {
            let cause = if reason.is_empty() {
                profile.words.get("no-answer")
            } else {
                profile.words.fixed(reason)
            };
            return Some(Some(profile.words.with("not-joined", &[("cause", &cause)])));
        }
        let now = clock();
        ClientWorld::update(&mut self.client_world, &mut self.connection.client, now);
        if let Some(viewport) = self.viewport(ui, profile) {
            self.take_input(ui.ctx(), &viewport, profile, (pad, now));
            self.connection.flush();
            self.paint(ui, &viewport, profile);
            ui.ctx().request_repaint();
        }
        self.hud(ui.ctx(), profile).then_some(None)
    }

    fn view(&self) -> Option<View<'_>> {
        let world = self.client_world.as_ref()?.world();
        world.scenery_view(world.player()?, Sight::Seen).ok()
    }

    fn mode(&self) -> Option<Mode> {
        self.connection.client.rules().map(|rules| rules.mode())
    }

    fn viewport(&self, ui: &Ui, profile: &Profile) -> Option<Viewport> {
        let (client_world, range) =
            (self.client_world.as_ref()?, self.connection.client.rules()?.level().range());
        Some(Viewport::following(
            ui,
            (client_world.world(), &client_world.own().frame),
            VIEW_RANGE * range / self.zoom,
            profile,
        ))
    }

    fn take_input(
        &mut self,
        context: &Context,
        viewport: &Viewport,
        profile: &Profile,
        (pad, now): (&PadReport, f64),
    ) {
        let commands = self.controls.take(context, pad, &profile.bindings);
        let facing = self.controls.facing(viewport, profile.has(Toggle::FixedFacing));
        let stick = self.controls.stick(viewport).filter(|_| profile.device == Device::Touch);
        self.connection.client.set_facing(stick.unwrap_or(facing));
        commands
            .into_iter()
            .for_each(|command| self.handle_command(command, viewport, facing, now));
        self.zoom_by(self.controls.zoom(context.input(|input| input.stable_dt).min(0.25).into()));
        let is_side_view = self
            .client_world
            .as_ref()
            .is_some_and(|client_world| client_world.world().is_side_view());
        let thrust = self.controls.steering(viewport, facing, is_side_view);
        self.steer(thrust.normalize_or_zero(), now);
    }

    /// Sends the thrust direction if it has changed enough; see `THRUST_THROTTLE`.
    fn steer(&mut self, thrust: DVec2, now: f64) {
        let is_due = THRUST_THROTTLE.iter().any(|&(angle, wait)| {
            thrust.distance(self.thrust.0) > angle && now - self.thrust.1 >= wait
        });
        if !self.connection.client.is_live(now) {
            // The room ends a disconnected player's thrust. This impossible value forces a resend.
            self.thrust.0 = DVec2::splat(2.0);
        } else if is_due && self.connection.client.send_input(PlayerInput::Thrust(thrust), now) {
            self.thrust = (thrust, now);
        }
    }

    fn zoom_by(&mut self, factor: f64) {
        self.zoom = (self.zoom * factor).clamp(0.3, 6.0);
    }

    fn handle_command(&mut self, command: Command, viewport: &Viewport, facing: DVec2, now: f64) {
        let Some(own) = self.client_world.as_ref().map(ClientWorld::own) else { return };
        let is_tag = self.mode() == Some(Mode::Tag);
        let input = match command {
            Command::Click(at) | Command::DoubleClick(at) | Command::Cruise(at) if is_tag => {
                PlayerInput::Fire(viewport.position_at(at).normalize_or(facing))
            }
            Command::Press(Action::Jump) if is_tag => PlayerInput::Fire(facing),
            Command::Press(Action::Brake) => PlayerInput::Brake,
            Command::Press(Action::Use) => PlayerInput::Use,
            Command::DoubleClick(at) | Command::Cruise(at) => {
                let Some(view) = self.view() else { return };
                let Some(event) = viewport.event_at(&view, at) else { return };
                PlayerInput::Cruise(
                    event.position - own.frame.origin.position,
                    self.cruise_speed * view.world().c(),
                )
            }
            Command::Press(Action::Contacts) => return self.shows_areas ^= true,
            Command::Menu => return self.shows_menu ^= true,
            Command::Press(Action::Speed(hundredths)) => {
                return self.cruise_speed = f64::from(hundredths) / 100.0;
            }
            Command::Zoom(factor) => return self.zoom_by(factor),
            _ => return,
        };
        if matches!(input, PlayerInput::Fire(_)) {
            if (self.reloaded_at - limits::RELOAD..self.reloaded_at).contains(&own.tau) {
                return;
            }
            self.reloaded_at = own.tau + limits::RELOAD;
        }
        self.connection.client.send_input(input, now);
    }
}
