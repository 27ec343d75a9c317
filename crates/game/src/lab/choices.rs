//! The controls under a panel, and what the student has changed with them.

use super::experiment::{Run, notable_objects, plot_of};
use crate::words::Words;
use eframe::egui::{ComboBox, Role, Slider, Ui, WidgetInfo};
use propertime::{ObjectId, Sight};
use propertime_level::lesson::{Panel, Subject};
use propertime_level::record::Observable;

/// The most objects that a list offers.
const MOST_OFFERED: usize = 40;
/// The rapidity at each end of the boost slider, which is 0.995c.
const MOST_RAPIDITY: f64 = 3.0;

/// Each is `None` while the lesson's own holds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Choices {
    frame: Option<Option<ObjectId>>,
    sight: Option<Sight>,
    rapidity: f64,
    axes: Option<Option<ObjectId>>,
    has_grid: Option<bool>,
    property: Option<Observable>,
    has_newton: Option<bool>,
}

/// A list to choose from. Returns the value that has just been chosen.
fn choose<T: PartialEq + Copy>(
    ui: &mut Ui,
    name: &str,
    current: T,
    options: &[(T, String)],
) -> Option<T> {
    let shown = options.iter().find(|option| option.0 == current).map_or("", |option| &option.1);
    let list = |ui: &mut Ui| {
        let chosen = options
            .iter()
            .filter(|option| ui.selectable_label(option.0 == current, &option.1).clicked())
            .last();
        chosen.inspect(|_| ui.close());
        crate::input::scroll_to_focus(ui);
        chosen.map(|option| option.0)
    };
    let combo = ComboBox::from_id_salt(name)
        .width(0.0)
        .selected_text(format!("{name}: {shown}"))
        .show_ui(ui, list);
    combo
        .response
        .widget_info(|| WidgetInfo::labeled(Role::ComboBox, true, format!("{name}: {shown}")));
    combo.inner.flatten().inspect(|_| combo.response.request_focus())
}

impl Choices {
    pub fn wants_newton(&self) -> bool {
        self.has_newton == Some(true)
    }

    /// The lesson's panel with these changes.
    pub fn applied(&self, panel: &Panel, run: &Run) -> Panel {
        let mut panel = panel.clone();
        if let Some(frame) = self.frame.filter(|&frame| frame != panel.frame) {
            (panel.frame, panel.title) = (frame, None);
            match &mut panel.subject {
                Subject::View(view) => view.centre = Default::default(),
                Subject::Diagram(diagram) => (diagram.space, diagram.times) = Default::default(),
                Subject::Plot(_) => {}
            }
        }
        match &mut panel.subject {
            Subject::View(view) => {
                let sight = panel.frame.map_or(Sight::Now, |_| self.sight.unwrap_or(view.sight));
                panel.title.take_if(|_| view.sight != sight);
                view.sight = sight;
            }
            Subject::Diagram(diagram) => {
                diagram.axes = self.axes.unwrap_or(diagram.axes);
                (diagram.has_grid, diagram.rapidity) =
                    (self.has_grid.unwrap_or(diagram.has_grid), self.rapidity);
            }
            Subject::Plot(plot) => {
                let has_newton = self.has_newton.unwrap_or(plot.has_newton);
                if let Some(property) = self.property {
                    (*plot, panel.title) = (
                        plot_of(notable_objects(&run.recording), property.name(), &run.level),
                        None,
                    );
                }
                plot.has_newton = has_newton;
            }
        }
        panel
    }

    /// `panel` is the one with these changes applied.
    pub fn show(&mut self, ui: &mut Ui, panel: &Panel, run: &Run, words: &Words) {
        let (world, looks) = (run.recording.world(), run.recording.looks());
        let objects = |none: &str| {
            let with_frames = run
                .recording
                .tracks()
                .iter()
                .map(|track| track.0)
                .filter(|&id| !looks.object(world, id).is_light);
            let named = with_frames
                .take(MOST_OFFERED)
                .map(|id| (Some(id), looks.name(world, id, words.language)));
            [(None, words.get(none))].into_iter().chain(named).collect::<Vec<_>>()
        };
        let has_frames = world.spacetime().is_flat();
        if has_frames || matches!(panel.subject, Subject::View(_)) {
            self.frame = choose(ui, &words.get("lab-frame"), panel.frame, &objects("lab-world"))
                .or(self.frame);
        }
        match &panel.subject {
            Subject::View(view) => {
                for (sight, key) in [(Sight::Now, "now"), (Sight::Seen, "seen")]
                    .into_iter()
                    .filter(|_| panel.frame.is_some())
                {
                    self.sight = ui
                        .selectable_label(view.sight == sight, words.get(key))
                        .clicked()
                        .then_some(sight)
                        .or(self.sight);
                }
            }
            Subject::Diagram(diagram) if has_frames => {
                self.axes = choose(ui, &words.get("lab-axes"), diagram.axes, &objects("lab-none"))
                    .or(self.axes);
                let mut has_grid = diagram.has_grid;
                if diagram.axes.is_some()
                    && ui.checkbox(&mut has_grid, words.get("lab-grid")).changed()
                {
                    self.has_grid = Some(has_grid);
                }
            }
            Subject::Diagram(_) => {}
            Subject::Plot(plot) => {
                let properties = Observable::ALL.iter().map(|&property| {
                    (Some(property), words.get(&format!("observable-{}", property.name())))
                });
                let options: Vec<_> =
                    [(None, words.get("lab-as-given"))].into_iter().chain(properties).collect();
                self.property = choose(ui, &words.get("lab-plot"), self.property, &options)
                    .unwrap_or(self.property);
                let mut has_newton = plot.has_newton;
                if ui.checkbox(&mut has_newton, words.get("picture-newton")).changed() {
                    self.has_newton = Some(has_newton);
                }
            }
        }
    }

    /// The slider that boosts a diagram. It goes by rapidity, so that equal steps look alike.
    pub fn boost_slider(&mut self, ui: &mut Ui, words: &Words) {
        let name = ui.label(words.get("lab-boost"));
        ui.spacing_mut().slider_width = (ui.available_width() - 44.0).max(40.0);
        ui.add(
            Slider::new(&mut self.rapidity, -MOST_RAPIDITY..=MOST_RAPIDITY)
                .step_by(0.005)
                .smart_aim(false)
                .show_value(false)
                .trailing_fill(false),
        )
        .labelled_by(name.id);
        let reset = ui.add_enabled(self.rapidity != 0.0, eframe::egui::Button::new("0"));
        reset.widget_info(|| {
            WidgetInfo::labeled(Role::Button, reset.enabled(), words.get("lab-no-boost"))
        });
        if reset.clicked() {
            self.rapidity = 0.0;
        }
    }
}
