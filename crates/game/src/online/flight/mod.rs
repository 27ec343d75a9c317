//! A room of ships: sends the player's input to it, and draws its world.

mod hud;
mod painting;
#[cfg(test)]
mod tests;

use super::Request;
use super::connection::Connection;
use super::room_panel::RoomPanel;
use crate::input::{Action, Command, Controls, Device, PadReport};
use crate::platform::clock;
use crate::profile::{Profile, Toggle};
use crate::viewport::Viewport;
use eframe::egui::{Pos2, Ui};
use propertime::{Aim, DVec2, Sight, View};
use propertime_net::{Client, ClientWorld, Mode, PlayerInput, limits};

/// Pairs of (radians, seconds): a larger change of thrust is sent once that long has passed since the
/// last. Changes are throttled because each one sends a keyframe to every player who sees the ship.
const THRUST_THROTTLE: [(f64, f64); 2] = [(0.6, 0.03), (0.05, 0.1)];
/// A gamepad's throttle is sent in this many steps, for the same reason.
const THROTTLE_STEPS: f64 = 10.0;
/// The camera shows this many times the level's range, so that most of area B is on the screen.
const VIEW_RANGE: f64 = 1.1;

/// The held controls, as the room has last been told of them.
#[derive(Clone, Copy)]
struct Held {
    /// With the local time at which it was sent.
    thrust: (DVec2, f64),
    throttle: f64,
    reel: f64,
    has_hook_out: bool,
}

impl Held {
    /// The room lets go of a disconnected player's controls. These impossible values have all sent again.
    const UNKNOWN: Self =
        Self { thrust: (DVec2::splat(2.0), 0.0), throttle: 2.0, reel: 2.0, has_hook_out: true };
}

pub struct Flight {
    client_world: Option<ClientWorld>,
    controls: Controls,
    zoom: f64,
    /// The speed for the next cruise or waypoint, as a fraction of c.
    cruise_speed: f64,
    /// The waypoints that have been laid, each with its speed.
    route: Vec<(DVec2, f64)>,
    held: Held,
    /// The reading of the player's clock from which it can fire.
    reloaded_at: f64,
    shows_areas: bool,
}

impl Default for Flight {
    fn default() -> Self {
        let (client_world, controls, route) = Default::default();
        Self {
            client_world,
            controls,
            zoom: 1.0,
            cruise_speed: 0.6,
            route,
            held: Held::UNKNOWN,
            reloaded_at: 0.0,
            shows_areas: false,
        }
    }
}

fn is_tag(client: &Client) -> bool {
    client.rules().is_some_and(|rules| rules.mode() == Mode::Tag)
}

impl Flight {
    pub fn is_flying(&self) -> bool {
        self.client_world.is_some()
    }

    pub fn release_controls(&mut self, client: &mut Client) {
        self.controls.release_all();
        self.send_held(client, DVec2::ZERO);
    }

    /// Runs one frame, which without a `pad` takes no input.
    pub fn show(
        &mut self,
        ui: &Ui,
        (connection, panel): (&mut Connection, &mut RoomPanel),
        profile: &Profile,
        pad: Option<&PadReport>,
    ) -> Option<Request> {
        let client = &mut connection.client;
        ClientWorld::update(&mut self.client_world, client, clock());
        let viewport = self.viewport(ui, client, profile)?;
        match pad {
            Some(pad) => panel.shows_menu |= self.take_input(ui, client, (&viewport, profile), pad),
            None => self.release_controls(client),
        }
        self.paint(ui, client, &viewport, profile);
        self.hud(ui.ctx(), (connection, panel), profile);
        if pad.is_some() {
            // The keys belong to the game, never to a button that was once clicked.
            ui.memory_mut(|memory| memory.focused().inspect(|&id| memory.surrender_focus(id)));
        }
        ui.ctx().request_repaint();
        None
    }

    fn view(&self) -> Option<View<'_>> {
        let world = self.client_world.as_ref()?.world();
        world.scenery_view(world.player()?, Sight::Seen).ok()
    }

    fn is_side_view(&self) -> bool {
        self.client_world.as_ref().is_some_and(|client_world| client_world.world().is_side_view())
    }

    pub(super) fn viewport(&self, ui: &Ui, client: &Client, profile: &Profile) -> Option<Viewport> {
        let (client_world, range) = (self.client_world.as_ref()?, client.rules()?.level().range());
        let observer = (client_world.world(), &client_world.own().frame);
        Some(Viewport::following(ui, observer, VIEW_RANGE * range / self.zoom, profile))
    }

    /// The place in the level that is shown at a point of the window.
    fn place_at(&self, viewport: &Viewport, point: Pos2) -> Option<DVec2> {
        Some(viewport.event_at(&self.view()?, point)?.position)
    }

    fn aim(&self, viewport: &Viewport) -> Option<Aim> {
        self.client_world.as_ref()?.aim(self.place_at(viewport, self.controls.pointer?)?)
    }

    /// Returns whether the player has asked for the menu.
    fn take_input(
        &mut self,
        ui: &Ui,
        client: &mut Client,
        (viewport, profile): (&Viewport, &Profile),
        pad: &PadReport,
    ) -> bool {
        let commands = self.controls.take(ui.ctx(), pad, &profile.bindings);
        let facing = self.controls.facing(viewport, profile.has(Toggle::FixedFacing));
        let stick = self.controls.stick(viewport).filter(|_| profile.device == Device::Touch);
        client.set_facing(stick.unwrap_or(facing));
        for &command in &commands {
            if let Some(input) = self.input_of(command, is_tag(client), viewport, facing) {
                let is_throw = matches!(input, PlayerInput::Grapple(_));
                self.held.has_hook_out |= client.send_input(input, clock()) && is_throw;
            }
        }
        self.zoom_by(self.controls.zoom(ui.input(|input| input.stable_dt).min(0.25).into()));
        let thrust = self.controls.steering(viewport, facing, self.is_side_view());
        self.send_held(client, thrust.normalize_or_zero());
        commands.contains(&Command::Menu)
    }

    /// Sends each held control that has changed, and the thrust if it has changed enough.
    fn send_held(&mut self, client: &mut Client, thrust: DVec2) {
        let (now, held) = (clock(), &mut self.held);
        if !client.is_live(now) {
            return *held = Held::UNKNOWN;
        }
        let throttle = (self.controls.throttle() * THROTTLE_STEPS).ceil() / THROTTLE_STEPS;
        if thrust != DVec2::ZERO
            && throttle != held.throttle
            && client.send_input(PlayerInput::Throttle(throttle), now)
        {
            held.throttle = throttle;
        }
        let is_due = |&(angle, wait): &(f64, f64)| {
            thrust.distance(held.thrust.0) > angle && now - held.thrust.1 >= wait
        };
        if THRUST_THROTTLE.iter().any(is_due) && client.send_input(PlayerInput::Thrust(thrust), now)
        {
            held.thrust = (thrust, now);
        }
        let reel = self.controls.axis(Action::ReelIn, Action::ReelOut);
        if reel != held.reel && client.send_input(PlayerInput::Reel(reel), now) {
            held.reel = reel;
        }
        if held.has_hook_out && !self.controls.is_held(Action::Grapple) {
            held.has_hook_out = !client.send_input(PlayerInput::Release, now);
        }
    }

    fn zoom_by(&mut self, factor: f64) {
        self.zoom = (self.zoom * factor).clamp(0.3, 6.0);
    }

    /// What a command sends to the room. One that is for this screen alone is carried out.
    fn input_of(
        &mut self,
        command: Command,
        is_tag: bool,
        viewport: &Viewport,
        facing: DVec2,
    ) -> Option<PlayerInput> {
        let (own, c) = self
            .client_world
            .as_ref()
            .map(|client_world| (client_world.own(), client_world.world().c()))?;
        match command {
            Command::Click(at) | Command::DoubleClick(at) | Command::Cruise(at) if is_tag => {
                return self.shot(viewport.position_at(at).normalize_or(facing), own.tau);
            }
            Command::Press(Action::Jump) if is_tag => return self.shot(facing, own.tau),
            Command::Press(Action::Jump) => return Some(PlayerInput::Jump),
            Command::Press(Action::Brake) => return Some(PlayerInput::Brake),
            Command::Press(Action::Use) => return Some(PlayerInput::Use),
            Command::Press(Action::Grapple) => {
                return Some(PlayerInput::Grapple(
                    self.aim(viewport).map_or(facing, |aim| aim.direction),
                ));
            }
            Command::DoubleClick(at) | Command::Cruise(at) => {
                return Some(PlayerInput::Cruise(
                    self.place_at(viewport, at)? - own.frame.origin.position,
                    self.cruise_speed * c,
                ));
            }
            Command::Press(Action::RunRoute) if !self.route.is_empty() => {
                return Some(PlayerInput::Route(std::mem::take(&mut self.route)));
            }
            Command::Press(Action::LayWaypoint) => {
                return self.input_of(
                    Command::LayWaypoint(self.controls.pointer?),
                    is_tag,
                    viewport,
                    facing,
                );
            }
            Command::LayWaypoint(at) if self.route.len() < limits::WAYPOINTS => {
                self.route.push((self.place_at(viewport, at)?, self.cruise_speed * c))
            }
            Command::Press(Action::RemoveWaypoint) => _ = self.route.pop(),
            Command::Press(Action::Contacts) => self.shows_areas ^= true,
            Command::Press(Action::Speed(hundredths)) => {
                self.cruise_speed = f64::from(hundredths) / 100.0
            }
            Command::Zoom(factor) => self.zoom_by(factor),
            _ => {}
        }
        None
    }

    /// A shot, unless the ship is still reloading when its clock reads `tau`.
    fn shot(&mut self, direction: DVec2, tau: f64) -> Option<PlayerInput> {
        (!(self.reloaded_at - limits::RELOAD..self.reloaded_at).contains(&tau)).then(|| {
            self.reloaded_at = tau + limits::RELOAD;
            PlayerInput::Fire(direction)
        })
    }
}

#[cfg(test)]
impl Flight {
    pub(super) fn has_fired(&self) -> bool {
        self.reloaded_at > 0.0
    }
}
