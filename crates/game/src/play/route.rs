//! Turns places that the player has clicked into cruises and routes.

use super::Session;
use propertime::{Ability, DVec2, Input, RoutePreview, Waypoint};

impl Session {
    /// The place in the level that the view on screen has at `position`.
    pub fn place_at(&self, position: DVec2) -> Option<DVec2> {
        Some(self.scenery(self.sight)?.event_at(position)?.position)
    }

    fn waypoint(&self, (place, speed): (DVec2, f64)) -> Option<Waypoint> {
        Some(Waypoint::at_speed(self.world.departure_point(place).ok()?, speed))
    }

    pub fn cruise(&mut self, place: DVec2) {
        if let Some(waypoint) = self.waypoint((place, self.speed)) {
            self.act(Input::Cruise(waypoint));
        }
    }

    /// Adds a waypoint, unless that makes the route invalid, as by exceeding the limit on legs.
    pub fn lay_waypoint(&mut self, place: DVec2) {
        self.waypoints.push((place, self.speed));
        if !self.world.allows(Ability::Route) || self.route_preview().is_none() {
            self.waypoints.pop();
        }
    }

    fn route(&self) -> Vec<Waypoint> {
        self.waypoints.iter().filter_map(|&waypoint| self.waypoint(waypoint)).collect()
    }

    pub fn route_preview(&self) -> Option<RoutePreview> {
        self.world.preview_route(&self.route()).ok()
    }

    pub fn run_route(&mut self) {
        if self.route_preview().is_some() {
            self.act(Input::Route(self.route()));
            self.waypoints.clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::play::RunState;
    use crate::play::session::tests::session;
    use propertime::{DVec2, Sight};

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
        session.waypoints = (1..100).map(|leg| (DVec2::new(40.0, leg.into()), 5.0)).collect();
        session.lay_waypoint(DVec2::new(40.0, 100.0));
        session.lay_waypoint(DVec2::new(40.0, 101.0));
        assert!(session.waypoints.len() == 100 && session.route_preview().is_some());
    }

    #[test]
    fn a_route_laid_while_paused_ends_where_and_when_its_preview_says() {
        let mut session = session("velocity = [3, 1]\ntransition = 15");
        session.run_state = RunState::Paused;
        session.waypoints = vec![(DVec2::new(9.0, 0.0), 5.0), (DVec2::new(9.0, 12.0), 8.0)];
        let preview = session.route_preview().unwrap();
        session.run_route();
        session.advance(preview.tau);
        let state = session.world.state(session.observer).unwrap();
        assert!(state.position.distance(preview.end.position) < 1e-9);
        assert!((session.world.time() - preview.end.time).abs() < 1e-9);
    }
}
