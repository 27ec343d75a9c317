//! The named events on a diagram, which can be picked, and some dragged or moved with the arrow keys.

use crate::geometry::{to_dvec2, to_vec2};
use crate::theme::GOLD;
use crate::words::Words;
use eframe::egui::{
    CursorIcon, EventFilter, Key, Pos2, Rect, Response, Role, Sense, Stroke, Ui, Vec2, WidgetInfo,
};
use propertime::{DVec2, Event, Occasion};
use propertime_level::Placement;
use propertime_level::record::Recording;
use propertime_level::units::{Dimension, Quantity};
use propertime_picture::{Projection, round_step};

const GRIP_RADIUS: f32 = 11.0;
/// Points by which an arrow key moves an event.
const KEY_STEP: f64 = 6.0;

/// What the student has done to an event.
pub enum Touch {
    Picked(Event),
    /// The event with this id has been moved.
    Moved(String, Placement),
}

/// The step on the sheet that the arrow keys ask of a widget that has the focus.
fn key_step(ui: &Ui, response: &Response) -> DVec2 {
    let filter =
        EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
    let presses = |key| ui.input(|input| input.num_presses(key)) as f64;
    KEY_STEP
        * DVec2::new(
            presses(Key::ArrowRight) - presses(Key::ArrowLeft),
            presses(Key::ArrowDown) - presses(Key::ArrowUp),
        )
}

/// Where an event goes that is taken to a point of the sheet, in round numbers.
fn placement(
    recording: &Recording,
    projection: &Projection,
    (occasion, event): (&Occasion, Event),
    to: DVec2,
) -> Option<Placement> {
    let (world, units) = (recording.world(), recording.looks().units());
    let round = |value: f64, dimension| {
        let resolution =
            projection.resolution() / if dimension == Dimension::Time { world.c() } else { 1.0 };
        let unit = units.choose(dimension, 100.0 * resolution).size;
        let step = unit * round_step(resolution / unit);
        (value / step).round() * step + 0.0
    };
    let Occasion::Clock { object, .. } = occasion else {
        let Event { time, position } = projection.dragged(event, to);
        let along = projection.along().direction();
        let position = event.position
            + along * (round(position.dot(along), Dimension::Length) - event.position.dot(along));
        return Some(Placement::At(Event::new(
            round(time, Dimension::Time).min(recording.duration()),
            position,
        )));
    };
    let samples = &recording.tracks().get(world.id(object).ok()?)?.samples;
    let distance = |event| projection.point(event).distance(to);
    let nearest = samples
        .iter()
        .min_by(|a, b| distance(a.frame.origin).total_cmp(&distance(b.frame.origin)))?;
    Some(Placement::Clock(round(nearest.tau, Dimension::Time).min(samples.last()?.tau)))
}

/// Makes a widget of the named event with this index. Returns what is done to it, and whether it is being dragged.
pub fn event_widget(
    ui: &mut Ui,
    recording: &Recording,
    (projection, corner): (&Projection, Pos2),
    (index, event): (usize, Event),
    words: &Words,
) -> (Option<Touch>, bool) {
    let (named, point) = (&recording.looks().events()[index], projection.point(event));
    let [low, high] = projection.area();
    if point.clamp(low - 1.0, high + 1.0) != point {
        return (None, false);
    }
    let sense = if named.is_movable { Sense::click_and_drag() } else { Sense::click() };
    let response = ui.interact(
        Rect::from_center_size(corner + to_vec2(point), Vec2::splat(2.0 * GRIP_RADIUS)),
        ui.scope_id().with(index),
        sense,
    );
    let description = || {
        let (own, units) = (projection.coordinates(event), recording.looks().units());
        let [time, place] = [
            Quantity::new(own.y / recording.world().c(), Dimension::Time),
            Quantity::new(own.x, Dimension::Length),
        ]
        .map(|value| units.write_briefly(value));
        let key = if named.is_movable { "lab-movable-event" } else { "lab-event" };
        words.with(
            key,
            &[
                ("name", &named.name(words.language)),
                ("time", &time),
                ("axis", &projection.along().name()),
                ("place", &place),
            ],
        )
    };
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, description()));
    let is_active = response.hovered() || response.has_focus() || response.dragged();
    if named.is_movable || is_active {
        ui.painter().circle_stroke(
            response.rect.center(),
            GRIP_RADIUS - 2.0,
            Stroke::new(if is_active { 2.5 } else { 1.2 }, GOLD),
        );
    }
    let to = match response.interact_pointer_pos().filter(|_| response.dragged()) {
        Some(pointer) => (response.drag_delta() != Vec2::ZERO).then(|| to_dvec2(pointer - corner)),
        None => (named.is_movable && response.has_focus())
            .then(|| point + key_step(ui, &response))
            .filter(|&to| to != point),
    };
    let moved = to.and_then(|to| {
        placement(recording, projection, (&named.occasion, event), to.clamp(low, high))
    });
    let touch = moved
        .map(|placement| Touch::Moved(named.id.clone(), placement))
        .or(response.clicked().then_some(Touch::Picked(event)));
    let is_dragged = response.dragged();
    response
        .on_hover_cursor(if named.is_movable { CursorIcon::Grab } else { CursorIcon::PointingHand })
        .on_hover_ui(|ui| _ = ui.label(description()));
    (touch, is_dragged)
}
