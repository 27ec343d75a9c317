//! Badges at the edge of the screen, which point to what matters beyond it.

use super::Town;
use super::devices::WARNING;
use super::goals::draw_flag;
use super::locks::draw_shut_sign;
use super::people::Person;
use super::wares::draw_parcel;
use crate::brush::{GOLD, INK, IVORY, Placement, Tone, rgb};
use glam::DVec2;
use propertime::{Sighting, View};
use propertime_level::{Figure, Symbol};

/// A badge's radius, and how far its middle stays from the edge, in points.
const RADIUS: f64 = 16.0;
const INSET: f64 = 30.0;
const MOST_MARKS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    Goal,
    Person,
    Danger,
    Parcel,
    Lock,
}

impl Town<'_> {
    pub(super) fn draw_edge_marks(&mut self, view: &View) {
        let world = view.world();
        let Some(player) =
            view.observer().filter(|&id| world.pilots().any(|pilot| pilot.id() == id))
        else {
            return;
        };
        let mut marks: Vec<_> = crate::goal_terms::next_goal(view)
            .and_then(|goal| view.place(goal.position))
            .map(|at| (Mark::Goal, at))
            .into_iter()
            .collect();
        for id in world.objects().filter(|&id| id != player && world.swarm_of(id).is_none()) {
            let look = self.looks.object(world, id);
            let mark = match look.symbol {
                _ if look.figure == Some(Figure::Person)
                    || world.pilots().any(|pilot| pilot.id() == id) =>
                {
                    Mark::Person
                }
                Some(Symbol::Turret | Symbol::Fuse) if look.is_deadly => Mark::Danger,
                Some(Symbol::Fuse) => Mark::Parcel,
                Some(Symbol::Lock | Symbol::Scale) => Mark::Lock,
                Some(Symbol::Judge) => Mark::Person,
                _ => continue,
            };
            let object = view.object(id).filter(|object| mark != Mark::Lock || !object.is_on());
            marks.extend(object.and_then(|object| object.centre()).map(|at| (mark, at)));
        }
        let [low, high] = self.camera.room();
        let is_beyond = |at: DVec2| at.cmplt(low - 4.0).any() || at.cmpgt(high + 4.0).any();
        marks.retain(|mark| is_beyond(self.camera.to_screen(mark.1.position)));
        marks.sort_by(|a, b| {
            a.0.cmp(&b.0).then(a.1.position.length().total_cmp(&b.1.position.length()))
        });
        let mut taken = Vec::new();
        for (mark, sighting) in marks.into_iter().take(MOST_MARKS) {
            let room = [low + INSET, (high - INSET).max(low + INSET)];
            let (from, target) = (
                self.camera.to_screen(DVec2::ZERO).clamp(room[0], room[1]),
                self.camera.to_screen(sighting.position),
            );
            let Some((_, leaves)) = crate::picture::clip([from, target], room) else { continue };
            let (edge, way) = (from.lerp(target, leaves), (target - from).normalize_or(DVec2::X));
            let beside =
                |step: f64| (edge + way.perp() * (step * 2.4 * RADIUS)).clamp(room[0], room[1]);
            let is_free =
                |at: &DVec2| taken.iter().all(|other: &DVec2| other.distance(*at) > 2.2 * RADIUS);
            if let Some(at) = [0.0, 1.0, -1.0, 2.0, -2.0].map(beside).into_iter().find(is_free) {
                taken.push(at);
                self.draw_mark(mark, &sighting, (at, way));
            }
        }
    }

    fn draw_mark(&mut self, mark: Mark, sighting: &Sighting, (at, way): (DVec2, DVec2)) {
        let (placement, rim) =
            (Placement::upright(at, RADIUS), if mark == Mark::Goal { GOLD } else { IVORY });
        let mut brush = self.brush(placement, Tone::UNCHANGED);
        brush
            .part([0.0, 0.0], DVec2::new(way.x, -way.y))
            .solid([[1.65, 0.0], [0.7, 0.6], [0.7, -0.6]], rim);
        brush.ball([0.0, 0.0], 1.0, rim);
        brush.disc([0.0, 0.0], 0.84, rgb(0x484068));
        let mut icon = brush.part([0.0, 0.0], 0.6 * DVec2::X);
        match mark {
            Mark::Goal => draw_flag(&mut icon, 0.0),
            Mark::Person => Person::townsfolk(0, sighting.tau, DVec2::ZERO).draw(&mut icon),
            Mark::Parcel => draw_parcel(&mut icon),
            Mark::Lock => draw_shut_sign(&mut icon),
            Mark::Danger => {
                icon.solid([[-1.05, -0.75], [1.05, -0.75], [0.0, 1.1]], WARNING);
                icon.line([[0.0, 0.45], [0.0, -0.05]], 0.24, INK);
                icon.disc([0.0, -0.42], 0.14, INK);
            }
        }
        self.reserve(&placement);
        if mark == Mark::Goal {
            let away = if way.y > 0.5 { -1.0 } else { 1.0 };
            self.caption(
                at + DVec2::Y * (away * (RADIUS + 1.0)),
                away,
                format!("{:.0} m", sighting.position.length()),
                GOLD,
            );
        }
    }
}
