//! After a win: the play again beside its spacetime diagram, and what Newton would have got from the same moves.

use crate::geometry::to_dvec2;
use crate::play::{Rerun, Session};
use crate::profile::Profile;
use crate::theme::{self, GOLD, MUTED};
use crate::viewport::{Viewport, paint_picture};
use crate::words::quantity;
use eframe::egui::{Align2, Area, Context, Id, RichText, Sense, Ui, vec2};
use propertime::{BodyKind, DVec2, Fate, Sight};
use propertime_level::play::{Ending, Playthrough, fate_name};
use propertime_level::{Dial, Level};
use propertime_picture::{Diagram, Trails};

/// The real seconds in which the play is shown, and for which its end then stays.
const SHOWING: [f64; 2] = [7.0, 2.0];
/// The samples of each worldline.
const SAMPLES: u32 = 300;
/// A play that has taken more [effort](propertime::World::effort) than this would hold the window up.
const MOST_EFFORT: u64 = 200_000_000;

pub struct Debrief {
    pub is_open: bool,
    /// The play as it was, and with Newton's light.
    reruns: [Rerun; 2],
    shows_newton: bool,
    /// The world time of the win.
    duration: f64,
    trails: Trails,
    /// The corners of a box round all that moved or mattered.
    bounds: [DVec2; 2],
    newtons_ending: Ending,
    /// The dials that Newton would have had wrong, when they turned their devices on in the real play.
    missed_dials: Vec<Dial>,
    /// The real seconds for which it has been shown.
    age: f64,
}

impl Debrief {
    pub fn of(session: &Session) -> Option<Self> {
        let (level, entries) = (&session.level, session.entries());
        let duration = session
            .win()
            .filter(|win| win.time > 0.0 && session.world.effort() < MOST_EFFORT)?
            .time;
        let (newtonian, newtons_entries) = (level.newtonian()?, level.newtonian_entries(&entries));
        let mut reruns = [Rerun::new(level, &entries), Rerun::new(&newtonian, &newtons_entries)];
        let (mut trails, mut missed_dials) = (Trails::new(0.0), Vec::<Dial>::new());
        for time in (0..=SAMPLES).map(|sample| duration * f64::from(sample) / f64::from(SAMPLES)) {
            let [turned_on, _] = reruns.each_mut().map(|rerun| rerun.go_to(time));
            trails.follow(&reruns[0].world);
            let view = reruns[1].world.snapshot();
            for device in turned_on
                .into_iter()
                .filter_map(|id| view.object(id))
                .filter(|device| !device.is_on())
            {
                missed_dials.retain(|dial| dial.device != device.id());
                missed_dials.extend(
                    level
                        .looks()
                        .dials(&view, &device, None)
                        .into_iter()
                        .filter(|dial| !dial.is_met()),
                );
            }
        }
        let (world, start) = (&session.world, level.world());
        let view = start.snapshot();
        let matters = |id| {
            view.object(id).is_some_and(|object| object.kind() == BodyKind::Free)
                || !level.looks().object(world, id).conditions.is_empty()
        };
        trails.retain(matters);
        let pilots =
            world.pilots().flat_map(|pilot| trails.path(pilot.id())).map(|event| event.position);
        let things = view.objects().filter(|object| object.has_device() || matters(object.id()));
        let things = things.filter_map(|object| Some(start.state(object.id()).ok()?.position));
        let bounds =
            pilots.chain(things).fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[low, high], at| {
                [low.min(at), high.max(at)]
            });
        let newtons_ending = Playthrough::new(&newtonian, &newtons_entries).finish();
        let is_open = level.proof().is_some();
        Some(Self {
            is_open,
            reruns,
            shows_newton: false,
            duration,
            trails,
            bounds,
            newtons_ending,
            missed_dials,
            age: 0.0,
        })
    }

    /// Shows it between the panels that cover so many points at the top and at the bottom.
    pub fn show(
        &mut self,
        context: &Context,
        session: &Session,
        [top, bottom]: [f32; 2],
        profile: &Profile,
    ) {
        self.age += f64::from(context.input(|input| input.stable_dt)).min(0.25);
        let time = self.duration * (self.age % (SHOWING[0] + SHOWING[1]) / SHOWING[0]).min(1.0);
        self.reruns.iter_mut().for_each(|rerun| _ = rerun.go_to(time));
        let (screen, words) = (context.content_rect(), &profile.words);
        let top = if theme::is_small(context) { 0.0 } else { top };
        let area = Area::new(Id::unique("debrief"))
            .anchor(Align2::CENTER_BOTTOM, vec2(0.0, -bottom - 6.0));
        let contents = |ui: &mut Ui| {
            theme::set_dialog_width(ui, 1040.0);
            ui.horizontal(|ui| {
                for (shows_newton, key) in [(false, "debrief-here"), (true, "debrief-newton")] {
                    if ui
                        .selectable_value(&mut self.shows_newton, shows_newton, words.get(key))
                        .clicked()
                    {
                        self.age = 0.0;
                    }
                }
                self.is_open &= !ui.button(words.get("close")).clicked();
            });
            let (width, height) =
                (ui.available_width(), (screen.height() - top - bottom - 130.0).clamp(80.0, 380.0));
            ui.horizontal(|ui| {
                self.paint_play(ui, &session.level, vec2(0.58 * width, height), profile);
                self.paint_diagram(ui, session, vec2(ui.available_width(), height), profile);
            });
            let colour = if self.shows_newton { GOLD } else { MUTED };
            ui.label(RichText::new(self.newtons_result(session, profile)).size(14.0).color(colour));
        };
        area.order(eframe::egui::Order::Foreground).show(context, |ui| {
            theme::panel().fill(theme::PANEL.get().to_opaque()).show(ui, contents)
        });
        context.request_repaint();
    }

    fn paint_play(&self, ui: &mut Ui, level: &Level, size: eframe::egui::Vec2, profile: &Profile) {
        let ([low, high], rect) = (self.bounds, ui.allocate_exact_size(size, Sense::hover()).0);
        let half = 0.5 * (high - low) + 0.3 * level.range();
        let range = (half / to_dvec2(size)).max_element() * f64::from(size.min_elem());
        let mut viewport = Viewport::new(ui, rect, range, profile);
        viewport.camera.focus = low.midpoint(high);
        viewport.style.hides_labels = size.x < 400.0;
        let view = self.reruns[usize::from(self.shows_newton)].world.snapshot();
        viewport.paint(&viewport.scene(&view, level.looks()).into_picture());
    }

    fn paint_diagram(
        &self,
        ui: &mut Ui,
        session: &Session,
        size: eframe::egui::Vec2,
        profile: &Profile,
    ) {
        let (response, painter) = ui.allocate_painter(size, Sense::hover());
        let Ok(now) = self.reruns[0].world.scenery_view(session.observer, Sight::Now) else {
            return;
        };
        let (mut diagram, extent) = (Diagram::new(to_dvec2(size)), self.bounds[1] - self.bounds[0]);
        diagram.direction = if extent.y > extent.x { std::f64::consts::FRAC_PI_2 } else { 0.0 };
        paint_picture(
            &painter,
            response.rect.min,
            &diagram.draw(&now, &self.trails, session.level.looks(), profile.style()),
        );
    }

    fn newtons_result(&self, session: &Session, profile: &Profile) -> String {
        let words = &profile.words;
        let ending = match &self.newtons_ending {
            Ending::Decided(outcome) if outcome.fate == Fate::Won => "newton-wins",
            Ending::Decided(outcome) => fate_name(outcome.fate),
            _ => "newton-fails",
        };
        let values = [self.duration, session.stamp().tau].map(|time| quantity(time, ""));
        let summary = words.with(
            "newton-result",
            &[("ending", &words.get(ending)), ("world", &values[0]), ("own", &values[1])],
        );
        let dial = |dial: &Dial| {
            format!("\n{}", dial.describe((&session.world, session.level.looks()), words.language))
        };
        summary + &self.missed_dials.iter().take(3).map(dial).collect::<String>()
    }
}
