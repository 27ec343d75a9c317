//! Flying two twins, one at a time. The one who is not flown repeats its inputs by its own clock.

use super::Session;
use super::plan::Plan;
use propertime::{DVec2, Input, Who};
use propertime_level::Entry;

/// The twin who is not being flown.
#[derive(Clone, Debug)]
pub struct Partner {
    pub who: Who,
    /// The inputs that it has been given.
    pub entries: Vec<Entry>,
    /// The reading of its clock at which it was left, and at which its plan begins.
    pub tau: f64,
    pub plan: Plan,
    /// The inputs that carried out that plan when it was last tried.
    pub planned: Vec<Entry>,
    /// Whether another player flies it, whose inputs are still to come.
    pub is_remote: bool,
    /// How many of `entries` come before its plan.
    pub before_plan: usize,
}

impl Partner {
    /// The twin of `flown`, with nothing to do.
    pub fn of(flown: Who) -> Self {
        let who = if flown == Who::Player { Who::Twin } else { Who::Player };
        let (entries, plan, planned) = Default::default();
        Self { who, entries, tau: 0.0, plan, planned, is_remote: false, before_plan: usize::MAX }
    }

    pub fn all_entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().chain(&self.planned)
    }
}

impl Session {
    pub fn has_twin(&self) -> bool {
        self.partner.is_some()
    }

    /// Goes over to the other twin, at the moment at which that was left.
    pub fn switch_twins(&mut self) {
        if self.company.is_some() {
            return self.watch_other_twin();
        }
        let mut planned = if self.has_twin() { self.planned_entries() } else { return };
        let mut entries = match self.plan.is_empty() {
            true => self.own_entries(),
            false => self.timeline.entries_until(self.tau()),
        };
        // The keys that it holds are let go when it is left.
        let thrust = entries.iter().rfind(|entry| matches!(entry.input, Input::Thrust(_)));
        if self.playback.is_none()
            && self.plan.is_empty()
            && thrust.is_some_and(|entry| entry.input != Input::Thrust(DVec2::ZERO))
        {
            entries.push(Entry {
                who: self.who,
                tau: self.timeline.end,
                input: Input::Thrust(DVec2::ZERO),
            });
        }
        let (plan, planned) =
            (std::mem::take(&mut self.plan), std::mem::take(&mut planned[self.who as usize]));
        let left = Partner {
            who: self.who,
            entries,
            tau: self.tau(),
            plan,
            planned,
            ..Partner::of(self.who)
        };
        if let Some(Partner { who, entries, tau, plan, .. }) = self.partner.replace(left) {
            (self.who, self.plan) = (who, plan);
            self.rebuild(entries, tau);
            self.speed = self.pilot().map_or(self.speed, |pilot| pilot.cruise_speed());
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::play::Session;
    use crate::play::session::tests::session;
    use propertime::{DVec2, Input, Who};
    use propertime_level::Replay;
    use propertime_level::plan::Step;

    fn place_of(session: &Session, who: Who) -> DVec2 {
        session.world.state(session.world.pilot(who).unwrap().id()).unwrap().position
    }

    #[test]
    fn each_twin_repeats_its_inputs_by_its_own_clock_while_the_others_past_is_changed() {
        let mut session = session("[twin]\nposition = [0, 5]");
        session.cruise(DVec2::X);
        session.advance(4.0);
        session.act(Input::Brake);
        session.advance(1.0);
        session.switch_twins();
        assert_eq!((session.who, session.tau()), (Who::Twin, 0.0));
        session.cruise(DVec2::new(-1.0, 5.0));
        session.advance(8.0);
        // At 0.6c each covers 7.5 m in a second of its own.
        assert!((place_of(&session, Who::Player).x - 30.0).abs() < 1e-9);

        session.switch_twins();
        assert_eq!((session.who, session.tau()), (Who::Player, 5.0));
        session.seek(2.0);
        session.act(Input::Brake);
        session.advance(2.5);
        assert!((place_of(&session, Who::Player).x - 15.0).abs() < 1e-9);
        assert!((place_of(&session, Who::Twin).x + 30.0).abs() < 1e-9);

        let mut world = session.level.world();
        Replay::parse("", &session.replay(), 10.0).unwrap().feed(&mut world).unwrap();
        world.advance_to(5.0).unwrap();
        let [player, twin] =
            ["player", "twin"].map(|name| world.state(world.id(name).unwrap()).unwrap().position.x);
        assert!((player - 15.0).abs() < 1e-9 && (twin + 30.0).abs() < 1e-9);
    }

    #[test]
    fn a_plan_goes_on_past_a_door_that_the_other_twins_later_plan_opens() {
        let mut session = session(
            "[twin]\nposition = [10, 10]\n[[object]]\nid = 'lever'\ndevice = 'switch'\nposition = [10, 9]\n\
             [[object]]\nid = 'door'\ndevice = 'door'\ninput = 'lever'\nposition = [20, 0]\nradius = 2\n\
             [[goal]]\nposition = [30, -20]",
        );
        session.lay_waypoint(DVec2::new(30.0, 0.0), 0.0);
        session.add_step(Step::Wait(1.0));
        session.lay_waypoint(DVec2::new(30.0, -20.0), 0.0);
        session.switch_twins();
        session.add_step(Step::Use);
        session.run_plans();
        (0..200).for_each(|_| session.advance_or_fast_forward(0.1));
        assert!(session.win().is_some() && !session.is_watching());
        assert!((session.tau() - session.world.time()).abs() < 1e-9);
    }
}
