//! The screen on which a level is played: one frame's input, time and drawing.

use super::hud;
use crate::bindings::Action;
use crate::glow::Glow;
use crate::play::{Command, Controls, Pace, Session};
use crate::settings::Settings;
use eframe::egui::{self, Order, Ui};
use propertime::{Ability, DVec2, GrappleState, Input, RoutePreview};
use propertime_picture::{Camera, Picture, Scene};

/// A frame that took longer than this advances play only by this much.
const LONGEST_FRAME: f64 = 0.25;
/// After a gap this long the machine was asleep or the window hidden, and the game pauses.
const ABSENCE: f64 = 2.0;
/// How far the player can zoom from the level's own range, either way.
const ZOOM_LIMIT: f64 = 200.0;
/// Under gravity the player's free fall is drawn this far ahead, in seconds of its own time.
const FORESIGHT: f64 = 30.0;
/// Held zoom keys change the range by this many octaves a second.
const ZOOM_RATE: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StageRequest {
    Menu,
    NextLevel,
}

pub struct Stage {
    pub session: Session,
    controls: Controls,
    glow: Glow,
    /// Metres from the player to the nearer edge of the screen.
    range: f64,
    /// The time of the last frame, if the window has been drawing without a break since.
    last_frame: Option<f64>,
}

impl Stage {
    pub fn new(session: Session) -> Self {
        Self {
            range: session.level.range(),
            session,
            controls: Controls::default(),
            glow: Glow::default(),
            last_frame: None,
        }
    }

    /// Draws the world standing still, behind a menu.
    pub fn show_frozen(&mut self, ui: &Ui, settings: &Settings) {
        self.controls.release_all();
        self.last_frame = None;
        self.paint(ui, settings);
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        settings: &mut Settings,
        has_next: bool,
    ) -> Option<StageRequest> {
        let context = ui.ctx();
        let (events, time) = context.input(|input| (input.events.clone(), input.time));
        let elapsed = self.last_frame.map_or(0.0, |last| time - last);
        if elapsed > ABSENCE {
            self.pause();
        }
        let is_on_world = |position| {
            context.layer_id_at(position).is_none_or(|layer| layer.order == Order::Background)
        };
        let camera = self.camera(ui, settings);
        let mut request = None;
        for command in self.controls.read(&events, time, &settings.bindings, is_on_world) {
            request = self.obey(command, &camera, settings).or(request);
        }
        let seconds = elapsed.min(LONGEST_FRAME);
        let zooming = self.controls.axis(Action::ZoomOut, Action::ZoomIn);
        self.zoom((ZOOM_RATE * zooming * seconds).exp2());
        self.hold(&camera, settings);
        self.session.advance(seconds);

        self.paint(ui, settings);
        request = hud::show(context, &mut self.session, settings, has_next).or(request);
        // The keys belong to the game, never to a button that was once clicked.
        context.memory_mut(|memory| memory.focused().inspect(|&id| memory.surrender_focus(id)));
        let is_moving =
            zooming != 0.0 || (self.session.pace == Pace::Running && !self.session.is_over());
        self.last_frame = is_moving.then_some(time);
        if is_moving {
            context.request_repaint();
        }
        request.filter(|&request| request == StageRequest::Menu || has_next)
    }

    fn pause(&mut self) {
        if self.session.pace == Pace::Running {
            self.session.pace = Pace::Paused;
        }
    }

    fn zoom(&mut self, factor: f64) {
        let usual = self.session.level.range();
        self.range = (self.range / factor).clamp(usual / ZOOM_LIMIT, usual * ZOOM_LIMIT);
    }

    fn camera(&self, ui: &Ui, settings: &Settings) -> Camera {
        let size = ui.max_rect().size();
        let mut camera = Camera::new(DVec2::new(size.x.into(), size.y.into()), self.range);
        camera.density = ui.pixels_per_point().into();
        if let Some(state) = self
            .session
            .world
            .state(self.session.observer)
            .ok()
            .filter(|_| settings.upright || self.session.world.is_side_view())
        {
            camera.turn = state.frame.turn;
        }
        camera
    }

    /// Along the player's own axes.
    fn facing(&self, camera: &Camera, settings: &Settings) -> DVec2 {
        let pointer = self.controls.pointer.filter(|_| !settings.fixed_facing);

        pointer
            .and_then(|pointer| camera.to_view(pointer).try_normalize())
            .unwrap_or(camera.direction_of(DVec2::NEG_Y))
    }

    fn aim(&self, camera: &Camera) -> Option<propertime::Aim> {
        let place = self.session.place_at(camera.to_view(self.controls.pointer?))?;
        self.session
            .world
            .aim_grapple(place)
            .filter(|_| self.session.world.allows(Ability::Grapple))
    }

    fn hold(&mut self, camera: &Camera, settings: &Settings) {
        let facing = self.facing(camera, settings);
        // Seen from the side, left and right walk whatever the facing.
        let left = if self.session.world.is_side_view() {
            camera.direction_of(DVec2::NEG_X)
        } else {
            facing.perp()
        };
        let thrust = self.controls.thrust(facing, left);
        self.session.hold(thrust, self.controls.axis(Action::ReelIn, Action::ReelOut));
        let is_out = self.session.world.grapple_state() != GrappleState::Idle;
        if is_out && self.session.pace == Pace::Running && !self.controls.is_held(Action::Grapple) {
            self.session.act(Input::Release);
        }
    }

    fn obey(
        &mut self,
        command: Command,
        camera: &Camera,
        settings: &mut Settings,
    ) -> Option<StageRequest> {
        let session = &mut self.session;
        match command {
            Command::Press(Action::RunRoute)
                if session
                    .world
                    .outcome()
                    .is_some_and(|outcome| outcome.fate == propertime::Fate::Won) =>
            {
                return Some(StageRequest::NextLevel);
            }
            Command::Press(action) => self.press(action, camera, settings),
            Command::LayWaypoint(point) => {
                let place = session
                    .place_at(camera.to_view(point))
                    .filter(|_| session.world.allows(Ability::Route));
                session.waypoints.extend(place.map(|place| (place, session.speed)));
            }
            Command::Cruise(point) => session
                .place_at(camera.to_view(point))
                .into_iter()
                .for_each(|place| session.cruise(place)),
            Command::ChooseSpeed(part) => session.speed = part * session.world.c(),
            Command::Zoom(factor) => self.zoom(factor),
            Command::Menu => return Some(StageRequest::Menu),
            Command::FocusLost => self.pause(),
        }
        None
    }

    fn press(&mut self, action: Action, camera: &Camera, settings: &mut Settings) {
        let session = &mut self.session;
        match action {
            Action::Brake => session.act(Input::Brake),
            Action::Jump => session.act(Input::Jump),
            Action::Use => session.act(Input::Use),
            Action::Grapple => self
                .aim(camera)
                .into_iter()
                .for_each(|aim| self.session.act(Input::Grapple(aim.direction))),
            Action::RunRoute => session.run_route(),
            Action::RemoveWaypoint => drop(session.waypoints.pop()),
            Action::SwitchView => session.sight = hud::other_sight(session.sight),
            Action::Pause => {
                session.pace =
                    if session.pace == Pace::Running { Pace::Paused } else { Pace::Running }
            }
            Action::Restart => session.restart(),
            Action::Contacts => settings.show_contacts ^= true,
            _ => {}
        }
    }

    fn paint(&mut self, ui: &Ui, settings: &Settings) {
        let camera = self.camera(ui, settings);
        if let Some(picture) = self.picture(camera, settings) {
            self.glow.paint(ui.painter(), ui.max_rect().min, &picture);
        }
        egui::Context::set_cursor_icon(ui.ctx(), egui::CursorIcon::Crosshair);
    }

    fn picture(&mut self, camera: Camera, settings: &Settings) -> Option<Picture> {
        let (facing, aim, preview) =
            (self.facing(&camera, settings), self.aim(&camera), self.session.preview());
        let Session {
            world, forecast, level, observer, sight, waypoints, flying, contacts, ..
        } = &mut self.session;
        let view = forecast.view(world, *observer, *sight, camera.range()).ok()?;
        let mut scene = Scene::draw(&view, level.looks(), camera, Default::default());
        let arrival = |route: &RoutePreview| {
            [format!("own time {:.1} s", route.tau), format!("world time {:.1} s", route.end.time)]
        };
        if let Some(path) = world
            .preview_fall(FORESIGHT)
            .ok()
            .filter(|_| !world.spacetime().is_flat() && flying.is_none())
        {
            scene.fall(&path);
        }
        if let Some(route) = flying {
            scene.route(&[], route, arrival(route));
        }
        if let Some(route) = &preview {
            let captioned: Vec<_> = waypoints
                .iter()
                .map(|&(place, speed)| (place, hud::speed_text(speed, world.c())))
                .collect();
            scene.route(&captioned, route, arrival(route));
        }
        if settings.show_contacts {
            scene.contacts(contacts.iter());
        }
        if let Some(state) = world.player().and_then(|player| world.state(player).ok()) {
            scene.heading(
                view.object(*observer).and_then(|player| player.radius()).unwrap_or(0.0),
                facing,
                state.thrust,
            );
            aim.filter(|_| world.grapple_state() == GrappleState::Idle)
                .inspect(|aim| scene.aim(aim));
            if let Some(near) = world.within_reach().filter(|_| world.allows(Ability::Carry)) {
                scene.hint(near, &format!("{}: carry", settings.bindings.key_name(Action::Use)));
            }
        }
        Some(scene.into_picture())
    }
}
