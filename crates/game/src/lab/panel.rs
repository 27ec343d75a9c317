//! One panel of a lesson on the screen.

use super::choices::Choices;
use super::dragging::{Touch, event_widget};
use super::experiment::Run;
use super::exporting::{self, Format};
use crate::geometry::{to_dvec2, to_vec2};
use crate::instruments::Ruler;
use crate::profile::Profile;
use crate::theme::{self, GOLD, MUTED, RED};
use crate::viewport::{Viewport, paint_marks, paint_sheet};
use eframe::egui::{
    Align2, FontId, Response, Role, Sense, Stroke, TextStyle, Ui, Vec2, WidgetInfo, vec2,
};
use propertime::Event;
use propertime::spacetime::Frame;
use propertime_level::lesson::{DiagramPanel, Panel, PlotPanel, Subject, ViewPanel};
use propertime_picture::{Canvas, Minkowski, PanelView, Plot, Projection, Sheet};

/// The height of one row of the controls under a panel, in points.
const ROW: f32 = 31.0;
/// In a narrower panel the controls take a row more.
const LEAST_WIDTH_FOR_ONE_ROW: f32 = 430.0;

/// What a panel is drawn from.
pub struct Moment<'a> {
    pub run: &'a Run,
    /// The world time.
    pub time: f64,
    pub ruler: &'a Ruler,
    pub profile: &'a Profile,
}

/// What the student asks of a panel.
pub enum Request {
    Touch(Touch),
    Export(Box<Panel>, Format),
}

#[derive(Default)]
pub struct PanelWidget {
    pub choices: Choices,
    /// The last diagram, with the run, the panel and the canvas that it was drawn from.
    diagram: Option<((u64, Panel, Canvas), Sheet, Projection)>,
    /// Likewise the last plot's samples.
    plot: Option<((u64, Panel), Plot)>,
    /// The diagram's extent is held while an event is dragged, or it would slide under the pointer.
    is_dragging: bool,
    /// The frame in which the panel was last drawn.
    pub frame: Option<Frame>,
}

fn describe(response: &Response, text: impl Fn() -> String) {
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, text()));
}

impl PanelWidget {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        size: Vec2,
        panel: &Panel,
        moment: &Moment,
    ) -> Option<Request> {
        let (panel, words) = (self.choices.applied(panel, moment.run), &moment.profile.words);
        let is_boostable = matches!(panel.subject, Subject::Diagram(_))
            && moment.run.recording.world().spacetime().is_flat();
        let rows = 1 + u8::from(is_boostable) + u8::from(size.x < LEAST_WIDTH_FOR_ONE_ROW);
        let response = ui.allocate_response(
            vec2(size.x, (size.y - ROW * f32::from(rows)).max(120.0)),
            Sense::CLICK,
        );
        let mut canvas = Canvas::new(to_dvec2(response.rect.size()), theme::of_figures());
        canvas.language = words.language;
        let touch = match &panel.subject {
            Subject::View(view) => {
                self.show_view(ui, (&response, canvas), (&panel, view), moment).map(Touch::Picked)
            }
            Subject::Diagram(diagram) => {
                self.show_diagram(ui, (&response, canvas), (&panel, diagram), moment)
            }
            Subject::Plot(plot) => {
                self.show_plot(ui, (&response, canvas), (&panel, plot), moment);
                None
            }
        };
        ui.spacing_mut().button_padding = vec2(7.0, 3.0);
        ui.style_mut().override_text_style = Some(TextStyle::Small);
        if is_boostable {
            ui.horizontal(|ui| self.choices.boost_slider(ui, words));
        }
        let controls = |ui: &mut Ui| {
            self.choices.show(ui, &panel, moment.run, words);
            exporting::menu(ui, &panel, words)
        };
        let format = ui.horizontal_wrapped(controls).inner;
        format.map(|format| Request::Export(Box::new(panel), format)).or(touch.map(Request::Touch))
    }

    /// Returns the event that has been clicked.
    fn show_view(
        &mut self,
        ui: &Ui,
        (response, canvas): (&Response, Canvas),
        (panel, view): (&Panel, &ViewPanel),
        moment: &Moment,
    ) -> Option<Event> {
        let (recording, words) = (&moment.run.recording, &moment.profile.words);
        let (mut viewport, heading) = (
            Viewport::new(ui, response.rect, view.range, moment.profile),
            canvas.heading(panel, recording),
        );
        describe(response, || words.with("lab-view-described", &[("heading", &heading)]));
        let shown = PanelView::new(recording, panel.frame, view, moment.time).map_err(|error| {
            viewport.painter.text(
                response.rect.center(),
                Align2::CENTER_CENTER,
                words.phrase(&error),
                FontId::proportional(14.0),
                RED.into(),
            )
        });
        let (shown, density) = (shown.ok()?, viewport.camera.density);
        viewport.camera = shown.camera(canvas.size);
        viewport.camera.density = density;
        viewport.paint(
            &shown.picture(viewport.camera, viewport.style, |scene| {
                scene.ruler(&moment.ruler.places())
            }),
        );
        paint_marks(&viewport.painter, response.rect.min, &shown.border(canvas, &heading));
        self.frame = Some(*shown.view.frame());
        viewport
            .event_at(&shown.view, response.interact_pointer_pos().filter(|_| response.clicked())?)
    }

    fn show_diagram(
        &mut self,
        ui: &mut Ui,
        (response, canvas): (&Response, Canvas),
        (panel, contents): (&Panel, &DiagramPanel),
        moment: &Moment,
    ) -> Option<Touch> {
        let (recording, words, corner) =
            (&moment.run.recording, &moment.profile.words, response.rect.min);
        let (mut diagram, heading) =
            (Minkowski::new(recording, panel.frame, contents), canvas.heading(panel, recording));
        let key = (moment.run.number, panel.clone(), canvas);
        diagram.held = self
            .diagram
            .take_if(|drawn| drawn.0 != key)
            .map(|drawn| drawn.2)
            .filter(|_| self.is_dragging);
        let (_, sheet, projection) = self.diagram.get_or_insert_with(|| {
            let (sheet, projection) = diagram.draw(canvas, &heading);
            (key, sheet, projection)
        });
        describe(response, || words.with("lab-diagram-described", &[("heading", &heading)]));
        let painter = ui.painter_at(response.rect);
        paint_sheet(&painter, corner, sheet);
        if let Some(ends) = diagram.present(projection, moment.time) {
            painter.line_segment(ends.map(|end| corner + to_vec2(end)), Stroke::new(1.0, MUTED));
        }
        for &event in moment.ruler.events() {
            painter.circle_filled(corner + to_vec2(projection.point(event)), 3.5, GOLD);
        }
        let (mut touch, mut is_dragging) = (None, false);
        for event in diagram.events() {
            let (touched, is_dragged) =
                event_widget(ui, recording, (projection, corner), event, words);
            (touch, is_dragging) = (touch.or(touched), is_dragging || is_dragged);
        }
        let clicked = response.interact_pointer_pos().filter(|_| response.clicked());
        let picked = clicked.map(|pointer| {
            Touch::Picked(projection.dragged(projection.frame().origin, to_dvec2(pointer - corner)))
        });
        (self.frame, self.is_dragging) = (Some(projection.frame()), is_dragging);
        touch.or(picked)
    }

    fn show_plot(
        &mut self,
        ui: &Ui,
        (response, canvas): (&Response, Canvas),
        (panel, contents): (&Panel, &PlotPanel),
        moment: &Moment,
    ) {
        let (Run { recording, newtonian, number, .. }, words) = (moment.run, &moment.profile.words);
        let (key, heading) = ((*number, panel.clone()), canvas.heading(panel, recording));
        self.plot.take_if(|sampled| sampled.0 != key);
        let (_, plot) = self.plot.get_or_insert_with(|| {
            (key, Plot::new(recording, newtonian.as_ref(), panel.frame, contents))
        });
        paint_sheet(
            &ui.painter_at(response.rect),
            response.rect.min,
            &plot.draw(recording, canvas, &heading, Some(moment.time)),
        );
        describe(response, || {
            let ([_, quantity], names) = plot.names(recording, canvas);
            let values = plot
                .values_at(recording, moment.time)
                .map(|value| recording.looks().units().write(value, contents.unit.as_deref(), 4));
            let values: Vec<_> =
                names.iter().zip(values).map(|(name, value)| format!("{name} {value}")).collect();
            words.with(
                "lab-plot-described",
                &[("heading", &heading), ("quantity", &quantity), ("values", &values.join(", "))],
            )
        });
        self.frame = recording.frame(panel.frame);
    }
}
