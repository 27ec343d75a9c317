//! Playing in a room: one frame's input, and what is shown of it.

mod hud;
mod line;
mod lobby;
mod painting;
#[cfg(test)]
mod tests;

pub use lobby::Lobby;

use crate::input::{Action, Command, Controls, Device, PadReport};
use crate::platform::clock;
use crate::profile::{Choice, Profile};
use crate::viewport::Viewport;
use eframe::egui::{Context, Ui};
use line::Line;
use propertime::{DVec2, Sight, View};
use propertime_net::{Act, Hello, Mirror, Mode, RoomAddress, limits};

/// A change of thrust by more than so many radians is sent after so many seconds. Each costs every
/// onlooker a piece of worldline.
const STEERING: [(f64, f64); 2] = [(0.6, 0.03), (0.05, 0.1)];
/// The camera shows this many times the level's range, so that most of area B is on the screen.
const WIDER: f64 = 1.1;

pub struct Online {
    line: Line,
    mirror: Option<Mirror>,
    controls: Controls,

    zoom: f64,
    /// Of a cruise, as a part of c.
    speed: f64,
    /// The thrust that was last sent, and when.
    thrust: (DVec2, f64),
    /// The reading of the player's clock from which it can fire.
    loaded_at: f64,
    shows_areas: bool,
    shows_menu: bool,
    /// Whether the last try to copy the room's link succeeded.
    was_copied: Option<bool>,
}

impl Online {
    pub fn new(address: RoomAddress, hello: Hello) -> Self {
        let (controls, thrust) = Default::default();
        Self {
            line: Line::new(address, hello),
            mirror: None,
            controls,
            zoom: 1.0,
            speed: 0.6,
            thrust,
            loaded_at: 0.0,
            shows_areas: false,
            shows_menu: false,
            was_copied: None,
        }
    }

    /// What a browser's address should end in, if the room is on the page's own server.
    pub fn fragment(&self) -> Option<String> {
        let fragment = format!("#room={}", self.line.address.room());
        let here = format!("{}{fragment}", crate::platform::usual_site()?).parse();
        (here.as_ref() == Ok(&self.line.address)).then_some(fragment)
    }

    /// Keeps the connection up, also while the window is hidden; the keys are then let go.
    pub fn tend(&mut self, context: &Context, is_hidden: bool) {
        if is_hidden {
            self.controls.release_all();

            self.steer(DVec2::ZERO, clock());
        }
        self.line.pump(context);
    }

    /// `Some` once the player has left or been refused, with what to say about it.
    pub fn show(&mut self, ui: &Ui, profile: &Profile, pad: &PadReport) -> Option<Option<String>> {
        self.tend(ui.ctx(), false);
        if let Some(reason) = &self.line.refusal {
            let cause = if reason.is_empty() {
                profile.words.get("no-answer")
            } else {
                profile.words.fixed(reason)
            };
            return Some(Some(profile.words.with("not-joined", &[("cause", &cause)])));
        }
        let now = clock();
        Mirror::update(&mut self.mirror, &mut self.line.client, now);
        if let Some(viewport) = self.viewport(ui, profile) {
            self.take_input(ui.ctx(), &viewport, profile, (pad, now));
            self.line.flush();
            self.paint(ui, &viewport, profile);
            ui.ctx().request_repaint();
        }
        self.hud(ui.ctx(), profile).then_some(None)
    }

    fn view(&self) -> Option<View<'_>> {
        let world = self.mirror.as_ref()?.world();
        world.scenery_view(world.player()?, Sight::Seen).ok()
    }

    fn mode(&self) -> Option<Mode> {
        self.line.client.rules().map(|rules| rules.mode())
    }

    fn viewport(&self, ui: &Ui, profile: &Profile) -> Option<Viewport> {
        let (mirror, range) = (self.mirror.as_ref()?, self.line.client.rules()?.level().range());
        Some(Viewport::following(
            ui,
            (mirror.world(), &mirror.own().frame),
            WIDER * range / self.zoom,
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
        let facing = self.controls.facing(viewport, profile.has(Choice::FixedFacing));
        let stick = self.controls.stick(viewport).filter(|_| profile.device == Device::Touch);
        self.line.client.face(stick.unwrap_or(facing));
        commands.into_iter().for_each(|command| self.obey(command, viewport, facing, now));
        self.zoom_by(self.controls.zoom(context.input(|input| input.stable_dt).min(0.25).into()));
        let is_side_view = self.mirror.as_ref().is_some_and(|mirror| mirror.world().is_side_view());
        let thrust = self.controls.steering(viewport, facing, is_side_view);
        self.steer(thrust.normalize_or_zero(), now);
    }

    fn steer(&mut self, thrust: DVec2, now: f64) {
        let is_due = STEERING.iter().any(|&(angle, wait)| {
            thrust.distance(self.thrust.0) > angle && now - self.thrust.1 >= wait
        });
        if !self.line.client.is_live(now) {
            // The room lets go of the keys of a player who is away.
            self.thrust.0 = DVec2::splat(2.0);
        } else if is_due && self.line.client.act(Act::Thrust(thrust), now) {
            self.thrust = (thrust, now);
        }
    }

    fn zoom_by(&mut self, factor: f64) {
        self.zoom = (self.zoom * factor).clamp(0.3, 6.0);
    }

    fn obey(&mut self, command: Command, viewport: &Viewport, facing: DVec2, now: f64) {
        let Some(own) = self.mirror.as_ref().map(Mirror::own) else { return };
        let is_tag = self.mode() == Some(Mode::Tag);
        let act = match command {
            Command::Click(at) | Command::DoubleClick(at) | Command::Cruise(at) if is_tag => {
                Act::Fire(viewport.position_at(at).normalize_or(facing))
            }
            Command::Press(Action::Jump) if is_tag => Act::Fire(facing),
            Command::Press(Action::Brake) => Act::Brake,
            Command::Press(Action::Use) => Act::Use,
            Command::DoubleClick(at) | Command::Cruise(at) => {
                let Some(view) = self.view() else { return };
                let Some(event) = viewport.event_at(&view, at) else { return };
                Act::Cruise(
                    event.position - own.frame.origin.position,
                    self.speed * view.world().c(),
                )
            }
            Command::Press(Action::Contacts) => return self.shows_areas ^= true,
            Command::Menu => return self.shows_menu ^= true,
            Command::Press(Action::Speed(hundredths)) => {
                return self.speed = f64::from(hundredths) / 100.0;
            }
            Command::Zoom(factor) => return self.zoom_by(factor),
            _ => return,
        };
        if matches!(act, Act::Fire(_)) {
            if (self.loaded_at - limits::RELOAD..self.loaded_at).contains(&own.tau) {
                return;
            }
            self.loaded_at = own.tau + limits::RELOAD;
        }
        self.line.client.act(act, now);
    }
}
