//! Turns places that the player has clicked into cruises and plans, and tries the plans out.

use super::plan::Plan;
use super::{Ask, RunState, Session};
use propertime::{Ability, DVec2, Input, Waypoint, Who};
use propertime_level::plan::{Part, Rehearsal, Step};
use propertime_level::{Entry, Symbol};

/// The [effort](propertime::World::effort) that a rehearsal may take in one frame.
const EFFORT_PER_FRAME: u64 = 2_500_000;
/// The most waypoints of a route under gravity.
const MOST_AIMED_WAYPOINTS: usize = 100;

impl Session {
    /// The place in the level that the view on screen has at `position`.
    pub fn place_at(&self, position: DVec2) -> Option<DVec2> {
        Some(self.scenery(self.sight)?.event_at(position)?.position)
    }

    pub fn cruise(&mut self, place: DVec2) {
        if let Some(pilot) = self.pilot() {
            self.act(Input::Cruise(Waypoint::at_speed(pilot.departure_point(place), self.speed)));
        }
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn plan_mut(&mut self) -> &mut Plan {
        self.rehearsal = None;
        &mut self.plan
    }

    pub fn choose_step(&mut self, index: Option<usize>) {
        self.plan.choose(index);
    }

    /// Whether the level gives a step anything to do.
    pub fn may_plan(&self, step: Step) -> bool {
        let may_be_used = |id| {
            use Symbol::{Character, Fuse, Lamp, Switch, Trigger};
            let symbol = self.level.looks().object(&self.world, id).symbol;
            matches!(symbol, Some(Character | Fuse | Lamp | Switch | Trigger))
        };
        match step {
            Step::Go { .. } | Step::Wait(_) => self.allows(Ability::Route),
            Step::Use | Step::Throw => {
                self.allows(Ability::Carry) || self.world.objects().any(may_be_used)
            }
            Step::Jump => self.allows(Ability::Jump),
        }
    }

    pub fn add_step(&mut self, step: Step) {
        let has_room = self.world.spacetime().is_flat()
            || self.plan.waypoints().count() < MOST_AIMED_WAYPOINTS;
        let has_room = has_room
            && (self.company.is_none()
                || self.plan.steps().len() < propertime_net::limits::PLAN_STEPS);
        if has_room && self.allows(Ability::Route) && self.may_plan(step) && !self.is_over() {
            self.plan_mut().add(step);
        }
    }

    /// `place`, or what it was surely aimed at within `reach`: the middle of a ring or a zone, or a place in line with the
    /// waypoint before the step `index`.
    fn snapped(&self, place: DVec2, index: usize, reach: f64) -> DVec2 {
        let (world, view) = (&self.world, self.world.snapshot());
        let zones = view.objects().filter(|object| {
            object.zone().is_some() && object.is_fixture() && object.reach() == 0.0
        });
        let zones = zones.filter_map(|object| Some(world.state(object.id()).ok()?.position));
        let mut middles = world.goals().iter().map(|goal| goal.position).chain(zones);
        if let Some(middle) = middles.find(|middle| middle.distance(place) < reach) {
            return middle;
        }
        let before =
            self.plan.waypoints().rfind(|waypoint| waypoint.0 < index).map(|waypoint| waypoint.1);
        let before =
            before.or(world.state(self.observer).ok().map(|state| state.position)).unwrap_or(place);
        DVec2::select((before - place).abs().cmplt(DVec2::splat(reach)), before, place)
    }

    /// Adds a waypoint, which snaps to what is within `reach`.
    pub fn lay_waypoint(&mut self, place: DVec2, reach: f64) {
        let place =
            self.snapped(place, self.plan.current().map_or(0, |current| current + 1), reach);
        let speed = self.pilot().map_or(self.speed, |pilot| self.speed.min(pilot.max_speed()));
        self.add_step(Step::Go { place, speed });
    }

    pub fn move_waypoint(&mut self, index: usize, to: DVec2, reach: f64) {
        let to = self.snapped(to, index, reach);
        if let Some(Step::Go { place, .. }) = self.plan_mut().step_mut(index) {
            *place = to;
        }
    }

    /// Sets the speed of the next cruise or leg, and of the chosen waypoint.
    pub fn set_speed(&mut self, to: f64) {
        self.speed = to;
        let top = self.pilot().map_or(to, |pilot| pilot.max_speed());
        if let Some(Step::Go { speed, .. }) =
            self.plan.chosen().and_then(|index| self.plan_mut().step_mut(index))
        {
            *speed = to.min(top);
        }
    }

    fn start_rehearsal(&self) -> Option<Rehearsal> {
        let part = |who, from, plan: &Plan| {
            (!plan.is_empty()).then(|| Part { who, from, steps: plan.steps().into() })
        };
        let own = part(self.who, self.tau(), &self.plan);
        let partner = self
            .partner
            .as_ref()
            .and_then(|partner| Some((partner, part(partner.who, partner.tau, &partner.plan)?)));
        let Some((partner, theirs)) = partner else {
            return Some(Rehearsal::new(&self.level, self.world.clone(), [own?]));
        };
        // Either plan may depend on the other, as when one twin opens a door for the other, so both start afresh.
        let mut world = self.level.clone().into_builder().report_contacts(true).build().ok()?;
        let ours = if own.is_some() {
            self.timeline.entries_until(self.tau())
        } else {
            self.own_entries()
        };
        ours.iter()
            .chain(partner.entries.iter().take(partner.before_plan))
            .try_for_each(|entry| entry.feed(&mut world))
            .ok()?;
        Some(Rehearsal::new(&self.level, world, own.into_iter().chain([theirs])))
    }

    /// Tries the plans out for one frame more, and returns whether there is more to do.
    pub fn rehearse(&mut self) -> bool {
        if self.rehearsal.is_none()
            && !self.is_over()
            && !(self.is_running() && self.plan.is_empty())
        {
            self.rehearsal = self.start_rehearsal();
        }
        self.rehearsal.as_mut().is_some_and(|rehearsal| {
            rehearsal.work(EFFORT_PER_FRAME);
            !rehearsal.is_finished()
        })
    }

    /// The inputs that carry out the plans of the player and of the twin.
    pub(super) fn planned_entries(&mut self) -> [Vec<Entry>; 2] {
        let mut rehearsal = self.rehearsal.take().or_else(|| self.start_rehearsal());
        rehearsal.iter_mut().for_each(Rehearsal::finish);
        let entries = rehearsal.as_ref().map_or(&[][..], Rehearsal::entries);
        Who::ALL.map(|who| entries.iter().filter(|entry| entry.who == who).cloned().collect())
    }

    /// Whether the clocks stand still for a plan: the player has paused them, or has begun one before the first move.
    pub fn is_planning(&self) -> bool {
        self.allows(Ability::Route)
            && !self.is_running()
            && (self.run_state == RunState::Paused || self.has_plans())
    }

    pub fn has_plans(&self) -> bool {
        !self.plan.is_empty()
            || self.partner.as_ref().is_some_and(|partner| !partner.plan.is_empty())
    }

    /// Sets both twins' plans going.
    pub fn run_plans(&mut self) {
        // With company, the room sets plans going, unless its clocks are running already.
        let is_under_way = self.is_running() && !self.plan.is_empty();
        if (!is_under_way && self.asks(Ask::Onward)) || !self.has_plans() || self.is_over() {
            return;
        }
        let mut planned = self.planned_entries();
        if !self.plan.is_empty() {
            self.timeline.truncate(self.tau());
            self.follow(std::mem::take(&mut planned[self.who as usize]));
            self.plan.fly(self.tau());
        }
        if let Some(partner) =
            self.partner.as_mut().filter(|partner| !partner.plan.is_empty() && !partner.is_remote)
        {
            partner.planned = std::mem::take(&mut planned[partner.who as usize]);
            self.rebuild(self.own_entries(), self.tau());
        }
        self.run_state = RunState::Running;
    }
}

#[cfg(test)]
mod tests {
    use crate::play::RunState;
    use crate::play::session::tests::session;
    use propertime::{DVec2, Sight, Who};

    #[test]
    fn a_click_means_the_place_under_the_pointer_in_the_view_that_is_shown() {
        let mut session = session("velocity = [6, 0]");
        let clicked = DVec2::new(8.0, 0.0);
        assert!((session.place_at(clicked).unwrap().x - 10.0).abs() < 1e-9);
        session.sight = Sight::Seen;
        assert!((session.place_at(clicked).unwrap().x - 4.0).abs() < 1e-9);
    }

    #[test]
    fn a_waypoint_beyond_the_limit_leaves_the_route_as_it_is() {
        let mut session = session("position = [40, 0]\n[gravity]\nkind = 'star'\ngm = 10");
        (1..=101).for_each(|leg| session.lay_waypoint(DVec2::new(40.0, leg.into()), 0.0));
        assert_eq!(session.plan().waypoints().last(), Some((99, DVec2::new(40.0, 100.0))));
    }

    #[test]
    fn a_route_laid_while_paused_ends_where_and_when_its_preview_says() {
        let mut session = session("velocity = [3, 1]\ntransition = 15");
        session.run_state = RunState::Paused;
        session.lay_waypoint(DVec2::new(9.0, 0.0), 0.0);
        session.lay_waypoint(DVec2::new(9.0, 12.0), 0.0);
        while session.rehearse() {}
        let end = session.rehearsal.as_ref().unwrap().stops(Who::Player).last().unwrap().clone();
        session.run_plans();
        session.advance(end.tau);
        let state = session.world.state(session.observer).unwrap();
        assert!(state.position.distance(end.event.position) < 1e-9);
        assert!(state.position.distance(DVec2::new(9.0, 12.0)) < 1e-9);
        assert!((session.world.time() - end.event.time).abs() < 1e-9);
    }
    #[test]
    fn a_plan_that_has_been_run_comes_back_after_a_rewind_or_a_restart() {
        let mut session = session("");
        session.lay_waypoint(DVec2::new(9.0, 0.0), 0.0);
        let steps = session.plan().steps().to_vec();
        session.run_plans();
        session.advance(0.5);
        for (tau, expected) in [(0.0, &steps[..]), (0.25, &[])] {
            session.seek(tau);
            assert_eq!(session.plan().steps(), expected);
        }
        for expected in [&steps[..], &[]] {
            session.restart();
            assert_eq!(session.plan().steps(), expected);
        }
    }
}
