//! Goals: a chequered ring with a flag for the next one, and fainter rings for the rest.

use super::Town;
use super::devices::draw_tick;
use super::locks::draw_shut_sign;
use crate::brush::{Brush, GOLD, INK, IVORY, SCARLET, rgb};
use crate::goal_terms;
use glam::DVec2;
use propertime::{Goal, View, Who};
use propertime_level::Symbol;
use std::f64::consts::TAU;

/// The squares round a ring.
const SQUARES: u32 = 24;

/// A chequered flag that waves by this `time`. Its foot is at -1.
pub fn draw_flag(brush: &mut Brush, time: f64) {
    let cloth = |column: u32, row: u32| {
        let along = f64::from(column) / 4.0;
        DVec2::new(
            -0.55 + 1.5 * along,
            1.0 - 0.36 * f64::from(row) + 0.12 * along * (4.0 * time - 5.0 * along).sin(),
        )
    };
    brush.line([[-0.6, -1.0], [-0.6, 1.1]], 0.26, INK);
    brush.line([[-0.6, -1.0], [-0.6, 1.1]], 0.13, IVORY);
    brush.solid(
        (0..=4).map(|column| cloth(column, 0)).chain((0..=4).rev().map(|column| cloth(column, 3))),
        GOLD,
    );
    for (column, row) in (0..12)
        .map(|square| (square % 4, square / 4))
        .filter(|(column, row)| (column + row) % 2 == 1)
    {
        brush.fill(
            [(0, 0), (1, 0), (1, 1), (0, 1)].map(|corner| cloth(column + corner.0, row + corner.1)),
            INK,
        );
    }
}

impl Town<'_> {
    pub(super) fn draw_goals(&mut self, view: &View) {
        let world = view.world();
        for who in Who::ALL {
            let own: Vec<_> = world.goals().iter().filter(|goal| goal.who == who).collect();
            // A level may have goals but no pilot to reach them.
            let reached =
                world.pilot(who).map_or(0, |pilot| own.len() - pilot.goals_left().count());
            for (index, goal) in own.iter().enumerate() {
                if !self.cells.may_show(
                    &self.setting,
                    [goal.position; 2],
                    goal.radius + 2.0 * self.setting.unit,
                ) {
                    continue;
                } else if index == reached {
                    self.draw_next_goal(view, goal);
                } else if own.get(reached).is_none_or(|next| next.position != goal.position) {
                    self.draw_other_goal(view, goal, (index > reached).then_some(index + 1));
                }
            }
        }
    }

    /// One that is yet to come has its `number`, and one that has been reached a tick.
    fn draw_other_goal(&mut self, view: &View, goal: &Goal, number: Option<usize>) {
        let rim = |share: f64| goal.position + DVec2::from_angle(TAU * share) * goal.radius;
        view.trace(rim, 8, self.resolution, |run| {
            self.stroke_dashed(&self.sign_nodes(run, GOLD.with_w(0.75)), 2.2, 7.0)
        });
        let Some((placement, tone, _)) =
            self.standing_at(view, goal.position, (0.6 * self.setting.unit, 16.0))
        else {
            return;
        };
        match number {
            Some(number) => {
                self.caption(placement.origin - DVec2::Y * 11.0, 1.0, number.to_string(), GOLD)
            }
            None => draw_tick(&mut self.brush(placement, tone), [0.0, 0.0]),
        }
    }

    fn draw_next_goal(&mut self, view: &View, goal: &Goal) {
        let Some(centre) = view.place(goal.position) else { return };
        let is_open = view.world().is_goal_open(goal, centre.time);
        let rim = |share: f64| goal.position + DVec2::from_angle(TAU * share) * goal.radius;
        let width = self.width(0.36, [4.5, 9.0]);
        view.trace(rim, 8, self.resolution, |run| {
            if run[0].position.distance(run[run.len() - 1].position) < self.resolution.tolerance {
                self.mesh.fill(
                    &self.sign_nodes(&run[1..], GOLD.with_w(if is_open { 0.2 } else { 0.07 })),
                );
            }
            self.mesh.stroke(&self.sign_nodes(run, INK.with_w(0.85)), width + 2.4);
            self.mesh
                .stroke(&self.sign_nodes(run, if is_open { GOLD } else { rgb(0xa89868) }), width);
        });
        // An open ring turns, by the clock of the event that is in view.
        let turn = if is_open && !self.style.is_calm { 0.03 * centre.tau } else { 0.0 };
        for square in (0..SQUARES).step_by(2).map(f64::from) {
            let arc = |share: f64| rim(turn + (square + 0.2 + 0.6 * share) / f64::from(SQUARES));
            view.trace(arc, 1, self.resolution, |run| {
                self.mesh.stroke(
                    &self.sign_nodes(run, if is_open { IVORY } else { rgb(0xd8d0c0) }),
                    0.7 * width,
                )
            });
        }
        let sizes = ((0.42 * goal.radius).min(1.3 * self.setting.unit), 15.0);
        // The flag makes way for a device in the middle of the ring.
        let world = view.world();
        let is_in_the_way = |id| {
            world.swarm_of(id).is_none()
                && self.looks.object(world, id).symbol.is_some_and(|symbol| {
                    matches!(symbol, Symbol::Lock | Symbol::Scale | Symbol::Plate)
                })
                && world
                    .state(id)
                    .is_ok_and(|state| state.position.distance(goal.position) < 0.6 * goal.radius)
        };
        let aside = if world.objects().any(is_in_the_way) {
            DVec2::new(0.72, 0.3) * goal.radius
        } else {
            DVec2::ZERO
        };
        if let Some((placement, ..)) = self.standing_at(view, goal.position + aside, sizes) {
            let time = if self.style.is_calm { 0.0 } else { centre.tau };
            let mut brush = self.brush(placement, crate::brush::Tone::UNCHANGED);
            draw_flag(&mut brush, time);
            if world.pilot(Who::Twin).is_some() {
                brush.ball(
                    [-0.6, 1.2],
                    0.3,
                    if goal.who == Who::Twin { super::pilots::TWIN_LIVERY } else { SCARLET },
                );
            }
            if !is_open {
                draw_shut_sign(&mut brush.part([0.45, -0.6], 0.6 * DVec2::X));
            }
            self.reserve(&placement);
        }
        let below = self.camera.to_screen(centre.position)
            + DVec2::Y * (goal.radius * self.camera.scale + 6.0);
        let is_shared = world.pilot(Who::Twin).is_some() && goal.who == Who::Player;
        let whose = is_shared.then(|| self.text("picture-for-the-player"));
        for term in whose
            .into_iter()
            .chain(goal_terms(goal, world.c(), self.style.language))
            .filter(|_| !view.is_second_image())
        {
            self.caption(below, 1.0, term, GOLD);
        }
    }
}
