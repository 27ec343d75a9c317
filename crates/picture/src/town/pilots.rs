//! The courier and its twin: how they lean, jump and carry.

use super::people::{Mood, Person};
use super::{Town, doppler, hue};
use crate::brush::{GOLD, INK, IVORY, Placement, premultiplied, rgb};
use glam::DVec2;
use propertime::{Fate, ObjectId, ObjectView, PilotView, View, Who};

pub const TWIN_LIVERY: crate::brush::Paint = rgb(0x38c8b8);
/// A courier's radius is at least this many points.
const LEAST_RADIUS: f64 = 17.0;
/// A jumper is drawn this many metres up the screen for each metre of height. Its shadow stays put.
const LIFT: f64 = 1.3;
/// Where a small load is drawn: to the right and down the screen, in radii of the courier.
const HELD_AT: DVec2 = DVec2::new(1.0, 0.95);
/// The real seconds for which one who has lost takes to fall out of sight.
const FALL_TIME: f64 = 0.7;

/// The way the observer faces and thrusts, along its own axes.
#[derive(Clone, Copy, Debug)]
pub struct Heading {
    facing: DVec2,
    thrust: DVec2,
}

/// Whether a load is held out in front. At its true place a courier would hide it.
pub fn is_handheld(load: &ObjectView) -> bool {
    load.edges().next().is_none()
}

impl Town<'_> {
    pub fn set_heading(&mut self, facing: DVec2, thrust: DVec2) {
        self.heading = Some(Heading { facing, thrust });
    }

    /// Whether an object is a pilot, or another player's ship.
    pub(super) fn is_courier(&self, view: &View, id: ObjectId) -> bool {
        view.world().pilots().any(|pilot| pilot.id() == id)
            || self.looks.object(view.world(), id).figure == Some(propertime_level::Figure::Courier)
    }

    /// How far up the screen an object is drawn, because it jumps or is carried by a jumper.
    pub(super) fn lift(&self, view: &View, id: ObjectId) -> DVec2 {
        let jumper = view.world().loads().find(|pair| pair[1] == id).map_or(id, |pair| pair[0]);
        let height = view.object(jumper).map_or(0.0, |jumper| jumper.height());
        DVec2::NEG_Y * (LIFT * height * self.camera.scale)
    }

    /// The observer is drawn last, since it is posed by overlays.
    pub(super) fn draw_observer(&mut self, view: &View) {
        if let Some(own) =
            view.observer().filter(|&id| self.is_courier(view, id)).and_then(|id| view.object(id))
        {
            self.draw_courier(view, &own, self.heading);
        }
    }

    pub(super) fn draw_courier(
        &mut self,
        view: &View,
        object: &ObjectView,
        heading: Option<Heading>,
    ) {
        let (world, id, frame) = (view.world(), object.id(), object.frame());
        let (look, radius) =
            (self.looks.object(world, id), object.radius().unwrap_or(0.5 * self.setting.unit));
        let Some((centre, ground)) =
            object.centre().zip(self.placement_on(object, (radius, LEAST_RADIUS)))
        else {
            return;
        };
        let pilot = world.pilots().find(|pilot| pilot.id() == id);
        let beta = DVec2::new(frame.turn.x, -frame.turn.y).rotate(frame.velocity.beta());
        let own_thrust = || {
            world.state(id).ok().filter(|_| view.observer() == Some(id)).map(|state| state.thrust)
        };
        let thrust = heading
            .map(|heading| heading.thrust)
            .or_else(own_thrust)
            .unwrap_or_default()
            .normalize_or_zero();
        let fate = world.outcome().filter(|outcome| {
            pilot.map(PilotView::who) == Some(outcome.who) && outcome.at.tau <= centre.tau + 1e-9
        });
        let (fate, lift) = (fate.map(|outcome| outcome.fate), self.lift(view, id));
        let is_twin = pilot.map(PilotView::who) == Some(Who::Twin);
        let livery = look.colour.map(|colour| hue(colour, 1.0)).or(is_twin.then_some(TWIN_LIVERY));
        let person = Person {
            gaze: heading.map_or((3.0 * beta).clamp_length_max(1.0), |heading| heading.facing),
            lean: (0.7 * thrust + 0.5 * beta).clamp_length_max(1.0),
            beta,
            mood: match fate {
                Some(Fate::Won) => Mood::Delighted,
                Some(_) => Mood::Undone,
                None if thrust != DVec2::ZERO || lift != DVec2::ZERO => Mood::Eager,
                None => Mood::Content,
            },
            ..Person::courier(livery, centre.tau)
        };
        // A figure that is larger than its body still stands on the floor.
        let spare = (ground.size() - radius * self.camera.scale).max(0.0)
            * f64::from(u8::from(world.is_side_view()));
        let fallen = if matches!(fate, Some(Fate::Fell | Fate::Swallowed)) {
            (self.since_outcome / FALL_TIME).min(1.0)
        } else {
            0.0
        };
        let grown = (1.0 + (-lift.y / ground.size() * 0.06).min(0.3)) * (1.0 - 0.55 * fallen);
        let mut placement = ground.part([0.0, 0.0], DVec2::from_angle(5.0 * fallen) * grown);
        placement.origin += lift - DVec2::Y * spare;

        let tone = self.tone(view, frame.origin, &centre);
        let tone = crate::brush::Tone {
            light: tone.light.max(glam::Vec3::splat(0.97)),
            doppler: doppler(view, &centre).sqrt(),
        };
        if lift != DVec2::ZERO {
            self.brush(ground, tone).shadow(0.8);
        }
        let load = world.loads().find(|pair| pair[0] == id).and_then(|pair| view.object(pair[1]));
        let shift = lift
            + if load.as_ref().is_some_and(is_handheld) {
                HELD_AT * placement.size()
            } else {
                DVec2::ZERO
            };
        if let Some(centre) = load.as_ref().and_then(ObjectView::centre) {
            self.draw_arms(&placement, self.camera.to_screen(centre.position) + shift, person);
        }
        let mut brush = self.brush(placement, tone);
        for puff in (0..4).filter(|_| thrust != DVec2::ZERO) {
            let age = (4.0 * centre.tau + 0.25 * f64::from(puff)).rem_euclid(1.0);
            let at = -thrust * (0.9 + 1.5 * age)
                + thrust.perp() * (0.5 * age * f64::from(puff % 2 * 2 - 1));
            brush.shining().disc(
                at,
                0.36 - 0.2 * age,
                GOLD.lerp(IVORY, age as f32).with_w(0.9 - 0.8 * age as f32),
            );
        }
        if view.observer() == Some(id) && !view.is_second_image() {
            brush.shining().glow([0.0, 0.0], 2.4, IVORY.with_w(0.2));
        }
        person.draw(&mut brush);
        if let Some(Heading { facing, .. }) = heading.filter(|_| fate.is_none()) {
            let mut brush = brush.shining();
            brush
                .part(1.65 * facing, facing)
                .solid([[0.3, 0.0], [-0.12, 0.27], [-0.02, 0.0], [-0.12, -0.27]], IVORY);
        }
        self.reserve(&placement);
        load.filter(is_handheld).inspect(|load| self.draw_shifted(view, load, shift));
        let is_earlier = view.observer() == Some(id) && view.is_second_image();
        let name = look.label.as_ref().map(|label| label.get(self.style.language).to_owned());
        if pilot.is_some() && world.pilot(Who::Twin).is_some() {
            let age = format!(
                "{} {}",
                self.looks.name(world, id, self.style.language),
                self.looks.units().duration(centre.tau)
            );
            self.caption(placement.origin + DVec2::Y * (1.1 * placement.size()), 1.0, age, GOLD);
        }
        if let Some(name) = is_earlier.then(|| self.text("picture-you-earlier")).or(name) {
            self.caption(placement.origin - DVec2::Y * (1.2 * placement.size()), -1.0, name, IVORY);
        }
    }

    fn draw_arms(&mut self, placement: &Placement, hands: DVec2, person: Person) {
        for side in [-0.55, 0.55] {
            let (shoulder, size) = (placement.point([side, -0.35]), placement.size());
            let hand = hands + (shoulder - hands).clamp_length_max(0.45 * size);
            for (width, paint) in [(0.4, INK), (0.26, person.coat)] {
                self.mesh
                    .stroke(&[shoulder, hand].map(|at| (at, premultiplied(paint))), width * size);
            }
            self.brush(Placement::upright(hand, size), crate::brush::Tone::UNCHANGED).ball(
                [0.0, 0.0],
                0.2,
                person.skin,
            );
        }
    }
}
