//! The screen on which a level is played: one frame's input and time.

use super::debrief::Debrief;
use super::tools::Tools;
use super::{Navigate, hud, plan_panel};

use crate::input::{Action, Command, Controls, PadReport};
use crate::play::{Ask, RunState, Session};
use crate::profile::{Profile, Toggle};
use crate::viewport::Viewport;
use eframe::egui::{Key, Pos2, Ui};
use propertime::{Ability, Aim, DVec2, GrappleState, Input, Sight};
use propertime_level::{Replay, Shipped};

use propertime_picture::{Framing, Scene};
use std::path::PathBuf;

/// The most seconds by which one frame advances play, however long it took.
const MAX_FRAME_TIME: f64 = 0.25;
/// After this many seconds between frames the game pauses: the machine slept or the window was hidden.
const AUTO_PAUSE_GAP: f64 = 2.0;
/// The largest factor by which the player can zoom in or out from the level's own range.
const ZOOM_LIMIT: f64 = 200.0;
/// Seconds of play that are undone in each second of rewinding.
const REWIND_RATE: f64 = 2.0;

/// A waypoint snaps to what is within this many points.
const SNAP: f64 = 6.0;

/// Where a level came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Shipped(Shipped),
    Editor,
    File(PathBuf),
    /// A link, or a file whose path is not known.
    Elsewhere,
}

impl Origin {
    pub fn path(&self) -> Option<PathBuf> {
        if let Self::File(path) = self { Some(path.clone()) } else { None }
    }
}

pub struct PlayScreen {
    pub session: Session,
    pub origin: Origin,
    /// The replay that came with the level, which the editor takes as its solution.
    pub solution: Option<Replay>,
    /// The browser's URL fragment while this level is played.
    pub fragment: String,
    pub tools: Tools,
    pub(super) controls: Controls,

    /// Metres from the player to the nearer edge of the screen.
    pub(super) range: f64,
    pub(super) framing: Framing,
    /// The points at the top and at the bottom of the window that panels cover.
    pub(super) covered: Option<[f32; 2]>,
    /// The pointer and the camera's focus when the player last took aim.
    aimed: (Option<Pos2>, DVec2),
    /// The real seconds since the level was won or lost.
    pub(super) since_outcome: f64,
    pub(super) debrief: Option<Debrief>,
    /// Whether a number was being typed in the last frame, so that keys are not for the game.
    is_typing: bool,
    /// The time of the last frame, if the window has been drawing without a break since.
    last_frame: Option<f64>,
}

impl PlayScreen {
    pub fn new(session: Session, origin: Origin) -> Self {
        let (range, tools) = (session.level.range(), Tools::new(&session.level));
        Self {
            session,
            origin,
            solution: None,
            fragment: String::new(),
            tools,
            controls: Controls::default(),

            range,
            framing: Framing::default(),
            covered: None,
            aimed: (None, DVec2::ZERO),
            since_outcome: 0.0,
            debrief: None,
            is_typing: false,
            last_frame: None,
        }
    }

    /// Keeps the view mode and the zoom of the screen that this one replaces, when a file is reloaded.
    pub fn keep_view_of(&mut self, before: &Self) {
        self.session.sight = before.session.sight;
        self.range *= before.range / before.session.level.range();
    }

    /// Releases the controls and stops timing frames. Call it while another screen covers this one.
    pub fn suspend(&mut self) {
        self.controls.release_all();

        self.last_frame = None;
    }

    /// Whether the player holds the control that rewinds.
    pub fn is_rewinding(&self) -> bool {
        self.controls.is_held(Action::Rewind)
    }

    /// How far down the window the panels at the top reach.
    pub fn top_inset(&self) -> f32 {
        self.covered.unwrap_or_default()[0]
    }

    pub fn show(&mut self, ui: &Ui, profile: &mut Profile, pad: &PadReport) -> Option<Navigate> {
        let context = ui.ctx();
        let time = context.input(|input| input.time);
        let elapsed = self.last_frame.map_or(0.0, |last| time - last);
        if elapsed > AUTO_PAUSE_GAP {
            self.session.pause();
        }
        let (viewport, mut go) = (self.viewport(ui, profile), None);
        self.controls.is_planning = self.session.is_planning();
        for command in self.controls.take(context, pad, &profile.bindings) {
            if !(self.is_typing && matches!(command, Command::Press(_) | Command::Menu)) {
                go = self.handle_command(command, &viewport, profile).or(go);
            }
        }
        let seconds = elapsed.min(MAX_FRAME_TIME);
        let (zooming, is_rewinding) = (
            self.controls.axis(Action::ZoomOut, Action::ZoomIn),
            self.controls.is_held(Action::Rewind),
        );
        self.zoom(self.controls.zoom(seconds));
        let seconds = seconds * self.session.level.time_scale();
        if is_rewinding {
            self.session.seek(self.session.tau() - REWIND_RATE * seconds);
        } else {
            self.send_held_inputs(&viewport, profile);
            self.session.advance_or_fast_forward(seconds * self.tools.rate());
        }

        let frame_time = f64::from(context.input(|input| input.stable_dt)).min(MAX_FRAME_TIME);
        let is_animated = self.animate(&viewport, profile, frame_time) | self.session.rehearse();
        self.paint(ui, profile);
        let shown = |session: &Session| {
            (
                session.tau(),
                session.sight,
                session.eye,
                session.world.c(),
                session.rehearsal.is_some(),
                session.plan().steps().len(),
                session.plan().chosen(),
                session.run_state,
            )
        };
        let (before, covered) = (shown(&self.session), self.covered);
        go = hud::show(context, self, profile).or(go);

        if let Some(debrief) = self.debrief.as_mut().filter(|debrief| debrief.is_open) {
            debrief.show(context, &self.session, self.covered.unwrap_or_default(), profile);
        }

        // Keep no button focused, or Space and Enter would press the one that was last clicked.
        self.is_typing =
            context.text_edit_focused() && context.input(|input| !input.key_pressed(Key::Tab));
        if !self.is_typing {
            context.memory_mut(|memory| memory.focused().inspect(|&id| memory.surrender_focus(id)));
        }
        let is_moving = zooming != 0.0 || is_rewinding || self.session.is_running();
        self.last_frame = is_moving.then_some(time);
        if is_moving || is_animated || covered != self.covered || before != shown(&self.session) {
            context.request_repaint();
        }
        go
    }

    /// Moves the camera, and the signs of a win or a loss, by real `seconds`. Returns whether either has more to do.
    fn animate(&mut self, viewport: &Viewport, profile: &Profile, seconds: f64) -> bool {
        let is_decided = self.session.world.outcome().is_some();
        let was_celebrating = self.since_outcome < Scene::OUTCOME_TIME;
        self.since_outcome = if is_decided { self.since_outcome + seconds } else { 0.0 };
        if self.since_outcome < Scene::OUTCOME_TIME {
            self.debrief = None;
        } else if was_celebrating {
            self.debrief = Debrief::of(&self.session);
        }
        match self.session.scenery(self.session.sight) {
            _ if profile.has(Toggle::SteadyCamera) => self.framing = Framing::default(),
            // Until the panels have been laid out, the room between them is not known.
            Some(view) if self.covered.is_some() => {
                self.framing.follow(&view, self.session.level.looks(), &viewport.camera, seconds)
            }
            _ => {}
        }
        self.framing.is_moving()
            || (is_decided && self.since_outcome < Scene::OUTCOME_TIME + seconds)
    }

    /// The replay that wins the level, if it has one.
    pub(super) fn known_solution(&self) -> Option<Replay> {
        match self.origin {
            Origin::Shipped(shipped) => shipped.solution(self.session.level.c()).ok()?,
            _ => self.solution.clone(),
        }
    }

    /// Where to go from a level that has been won.
    pub(super) fn next_screen(&self, profile: &Profile) -> Option<Navigate> {
        let Origin::Shipped(shipped) = self.origin else {
            return (self.origin == Origin::Editor).then_some(Navigate::Editor);
        };
        let next = Shipped::all().skip_while(|&level| level != shipped).nth(1);
        Some(
            next.filter(|&next| next.is_in_campaign() && profile.is_open(next))
                .map_or(Navigate::Map, Navigate::Level),
        )
    }

    fn zoom(&mut self, factor: f64) {
        let usual = self.session.level.range();
        self.range = (self.range / factor).clamp(usual / ZOOM_LIMIT, usual * ZOOM_LIMIT);
    }

    pub(super) fn viewport(&self, ui: &Ui, profile: &Profile) -> Viewport {
        let mut viewport = match self.session.scenery(Sight::Now) {
            Some(view) => {
                Viewport::following(ui, (view.world(), view.frame()), self.range, profile)
            }
            None => Viewport::new(ui, ui.max_rect(), self.range, profile),
        };
        viewport.camera.insets =
            self.covered.unwrap_or_default().map(|height| DVec2::Y * f64::from(height));
        self.framing.aim(&mut viewport.camera);
        viewport
    }

    /// The place in the level that is shown at a point of the window.
    fn place_at(&self, viewport: &Viewport, point: Pos2) -> Option<DVec2> {
        self.session.place_at(viewport.position_at(point))
    }

    /// The unit vector along which the player faces, in its rest frame.
    pub(super) fn facing(&self, viewport: &Viewport, profile: &Profile) -> DVec2 {
        let mut camera = viewport.camera;
        camera.focus = self.aimed.1;
        self.controls.facing(&viewport.with_camera(camera), profile.has(Toggle::FixedFacing))
    }

    pub(super) fn aim(&self, viewport: &Viewport) -> Option<Aim> {
        let pointer = self.controls.pointer.filter(|_| self.session.allows(Ability::Grapple))?;
        self.session.pilot()?.aim_grapple(self.place_at(viewport, pointer)?)
    }

    /// Passes the held thrust, reel and grapple controls to the session.
    fn send_held_inputs(&mut self, viewport: &Viewport, profile: &Profile) {
        // While a thrust is held and the pointer rests, the camera's drift must not steer.
        if self.aimed.0 != self.controls.pointer || !self.session.is_steering() {
            self.aimed = (self.controls.pointer, viewport.camera.focus);
        }
        let facing = self.facing(viewport, profile);
        let thrust = self.controls.steering(viewport, facing, self.session.world.is_side_view());

        self.session.set_held_inputs(
            thrust,
            self.controls.throttle(),
            self.controls.axis(Action::ReelIn, Action::ReelOut),
        );
        let is_out =
            self.session.pilot().is_some_and(|pilot| pilot.grapple_state() != GrappleState::Idle);
        if is_out
            && self.session.run_state == RunState::Running
            && !self.session.is_following()
            && !self.controls.is_held(Action::Grapple)
        {
            self.session.act(Input::Release);
        }
    }

    fn handle_command(
        &mut self,
        command: Command,
        viewport: &Viewport,
        profile: &mut Profile,
    ) -> Option<Navigate> {
        let onward = self.session.win().and_then(|_| self.next_screen(profile));
        let session = &mut self.session;
        match command {
            Command::Press(Action::RunRoute) if onward.is_some() => return onward,
            Command::Press(Action::LayWaypoint) => {
                return self.handle_command(
                    Command::LayWaypoint(self.controls.pointer?),
                    viewport,
                    profile,
                );
            }
            Command::Press(action) => self.press(action, viewport, profile),
            Command::LayWaypoint(point) => {
                let place = self.place_at(viewport, point)?;
                self.session.lay_waypoint(place, SNAP / viewport.camera.scale);
            }
            Command::Choose(step) => session.choose_step(Some(step)),
            Command::Drag(step, point) => {
                let place = self.place_at(viewport, point)?;
                self.session.choose_step(Some(step));
                self.session.move_waypoint(step, place, SNAP / viewport.camera.scale);
            }
            Command::Click(point) => {
                session.choose_step(None);
                let pointed = session
                    .place_at(viewport.position_at(point))
                    .filter(|_| self.tools.ruler.is_none());
                pointed.inspect(|&place| _ = session.asks(Ask::Point(place)));
                self.tools.click(session, viewport, point)
            }
            Command::DoubleClick(point) if self.tools.ruler.is_some() => {
                self.tools.click(session, viewport, point)
            }
            Command::DoubleClick(point) | Command::Cruise(point) => {
                self.tools.inspected = None;
                let place = self.place_at(viewport, point)?;
                self.session.cruise(place);
            }

            Command::Zoom(factor) => self.zoom(factor),
            Command::Menu if self.origin == Origin::Editor => return Some(Navigate::Editor),
            Command::Menu => return Some(Navigate::PauseMenu),
        }
        None
    }

    fn press(&mut self, action: Action, viewport: &Viewport, profile: &mut Profile) {
        let session = &mut self.session;
        match action {
            Action::Brake => session.act(Input::Brake),
            Action::Jump => session.act(Input::Jump),
            Action::Use => session.act(Input::Use),
            Action::Grapple => {
                if let Some(aim) = self.aim(viewport) {
                    self.session.act(Input::Grapple(aim.direction));
                }
            }
            Action::RunRoute => session.run_plans(),
            Action::RemoveWaypoint => session.plan_mut().remove_current(),
            Action::PlanLess => plan_panel::nudge(session, -1.0),
            Action::PlanMore => plan_panel::nudge(session, 1.0),
            Action::SwitchTwins => session.switch_twins(),
            Action::SwitchView if session.company.is_none() => {
                session.sight = if session.sight == Sight::Now { Sight::Seen } else { Sight::Now }
            }
            Action::Pause => session.toggle_pause(),
            Action::Restart => session.restart(),
            Action::Speed(hundredths) => {
                session.set_speed(f64::from(hundredths) / 100.0 * session.world.c())
            }
            Action::Contacts => profile.toggle(Toggle::Contacts),
            action => match plan_panel::ADDED_BY.into_iter().find(|added| added.0 == action) {
                Some((_, step)) => plan_panel::add(session, step),
                None => self.tools.press(action, session),
            },
        }
    }
}
