//! Turns an act into a pilot's inputs, with whatever abilities the level leaves it.

use super::plan::{Act, Target, Until};
use super::run::Order;
use super::survey::Survey;
use propertime::spacetime::{FourVelocity, Frame};
use propertime::{Ability, DVec2, Input, PilotView, State, Transition, Waypoint, World};

/// The most corners of a route. Under gravity each is aimed by flying the whole route up to it.
const MOST_CORNERS: [usize; 2] = [48, 6];

/// An input to give now, and the orders that follow from it.
pub type Deed = (Option<Input>, Vec<Order>);

pub fn rounded(value: f64, decimals: i32) -> f64 {
    let power = 10_f64.powi(decimals.abs());
    0.0 + if decimals >= 0 {
        (value * power).round() / power
    } else {
        (value / power).round() * power
    }
}

fn direction(vector: DVec2) -> Option<DVec2> {
    Some(vector.try_normalize()?.map(|part| rounded(part, 4)))
}

/// One pilot at one moment.
pub struct Hands<'a> {
    pub survey: &'a Survey,
    pub world: &'a World,
    pub pilot: PilotView<'a>,
    pub state: State,
}

impl Hands<'_> {
    /// `way` is set to the ends of the straight way on which it sets off.
    pub fn carry_out(&self, act: &Act, way: &mut [DVec2; 2]) -> Deed {
        let mut set_off = |target, speed| {
            *way = [self.state.position, self.place(target, speed)];
            way[1]
        };
        let input = match *act {
            Act::Wait => None,
            Act::Give(ref input) => Some(input.clone()),
            Act::Go { .. } => {
                let is_moving =
                    self.state.velocity != DVec2::ZERO || self.state.thrust != DVec2::ZERO;
                // A route ends at rest in the frame in which it began, unless there is gravity.
                let starts_at_rest =
                    self.pilot.allows(Ability::Route) && !self.world.spacetime().is_flat();
                let brakes = is_moving && !starts_at_rest && self.pilot.allows(Ability::Brake);
                return (
                    brakes.then_some(Input::Brake),
                    vec![
                        Order::Await(if brakes { Until::Steady } else { Until::For(0.0) }),
                        Order::Travel(act.clone()),
                    ],
                );
            }
            Act::Head(target, speed) if self.pilot.allows(Ability::Cruise) => {
                self.cruise(set_off(target, speed), speed)
            }
            Act::Head(target, speed) if self.pilot.allows(Ability::Route) => {
                self.route(&[set_off(target, speed)], speed)
            }
            Act::Head(target, _) | Act::Thrust(target) => {
                direction(self.pilot.departure_point(set_off(target, f64::INFINITY)))
                    .map(Input::Thrust)
            }
            Act::Grapple(target) => {
                let aim = self.pilot.aim_grapple(self.place(target, f64::INFINITY));
                aim.and_then(|aim| direction(aim.direction)).map(Input::Grapple)
            }
        };
        (input, Vec::new())
    }

    /// Sets off on an [`Act::Go`]: by one route if it may, and else leg by leg.
    pub fn travel(&self, act: &Act, way: &mut [DVec2; 2]) -> Deed {
        let &Act::Go { ref via, laps, to, speed } = act else { return Deed::default() };
        let (here, end) = (self.state.position, self.stopping_place(to, speed));
        let lap = via.iter().copied().chain([end]);
        let mut corners = Vec::new();
        for stop in lap.cycle().take((via.len() + 1) * laps as usize) {
            corners
                .extend(self.survey.paths.between(corners.last().copied().unwrap_or(here), stop));
        }
        corners.truncate(MOST_CORNERS[usize::from(!self.world.spacetime().is_flat())]);
        *way = [here, end];
        if self.pilot.allows(Ability::Route) {
            return (self.route(&corners, speed), Vec::new());
        }
        let leg = |&corner: &DVec2| {
            let head = Order::Act(Act::Head(Target::Place(corner), speed));
            match corner == end || !self.pilot.allows(Ability::Cruise) {
                true => vec![
                    head,
                    Order::AwaitBraking,
                    Order::Act(Act::Give(Input::Brake)),
                    Order::Await(Until::Steady),
                ],
                false => vec![head, Order::Await(Until::Covered(1.0))],
            }
        };
        (None, corners.iter().flat_map(leg).collect())
    }

    pub fn braking_distance(&self) -> f64 {
        let (speed, gamma) = (self.state.velocity.length(), self.state.gamma);
        match self.pilot.transition() {
            Transition::Accelerate(rate) => (gamma * speed).powi(2) / ((gamma + 1.0) * rate),
            _ => 0.0,
        }
    }

    /// The place of a target. For a moving one it is where a pilot at `speed` would meet it, if it can.
    fn place(&self, target: Target, speed: f64) -> DVec2 {
        let here = self.state.position;
        match target {
            Target::Place(place) => place,
            Target::Offset(offset) => here + offset,
            Target::Goal(offset) => {
                self.pilot.goals_left().next().map_or(here, |goal| goal.1.position) + offset
            }
            Target::Object(id, offset) => self.world.state(id).map_or(here, |other| {
                let (apart, velocity) = (other.position + offset - here, other.velocity);
                let (closing, speed) = (apart.dot(velocity), speed.min(self.pilot.max_speed()));
                let root = (closing * closing
                    + (speed * speed - velocity.length_squared()) * apart.length_squared())
                .sqrt();
                let time = Some(apart.length_squared() / (root - closing))
                    .filter(|time| (0.0..self.survey.horizon).contains(time));
                here + apart + velocity * time.unwrap_or(0.0)
            }),
        }
    }

    /// The same, but short of a solid thing.
    fn stopping_place(&self, target: Target, speed: f64) -> DVec2 {
        let (place, Target::Object(id, DVec2::ZERO)) = (self.place(target, speed), target) else {
            return self.place(target, speed);
        };
        let solid = self
            .survey
            .things()
            .find(|thing| thing.id == id)
            .map_or(0.0, |thing| thing.solid_reach);
        let own = self.world.reach(self.pilot.id()).unwrap_or(0.0) * f64::from(solid > 0.0);
        place.move_towards(self.state.position, solid + 2.0 * own)
    }

    fn round_speed(&self, speed: f64) -> f64 {
        let round = rounded(speed, 3 - speed.log10().floor() as i32);
        if round < self.world.c() { round } else { speed }
    }

    fn route(&self, corners: &[DVec2], speed: f64) -> Option<Input> {
        let point = |&corner: &DVec2| {
            self.pilot.departure_point(corner).map(|part| rounded(part, self.survey.decimals[1]))
        };
        let waypoints: Vec<_> = corners
            .iter()
            .map(|corner| Waypoint::at_speed(point(corner), self.round_speed(speed)))
            .collect();
        waypoints
            .iter()
            .any(|waypoint| waypoint.at != DVec2::ZERO)
            .then_some(Input::Route(waypoints))
    }

    /// The cruise that has this speed toward a place in the level's frame.
    fn cruise(&self, place: DVec2, speed: f64) -> Option<Input> {
        let (spacetime, c) = (self.world.spacetime(), self.world.c());
        let heading = spacetime
            .chart(self.state.position)
            .to_local(place - self.state.position)
            .try_normalize()?;
        let wanted = FourVelocity::from_beta(heading * (speed.min(self.pilot.max_speed()) / c))?;
        let departure = if spacetime.is_flat() {
            self.state.frame
        } else {
            Frame::at_rest(self.state.frame.origin)
        };
        let change = departure.own_velocity(wanted).beta() * c;
        let is_felt = change.length() > 1e-3 * speed && change.length() < c;
        direction(change)
            .filter(|_| is_felt)
            .map(|way| Input::Cruise(Waypoint::at_speed(way, self.round_speed(change.length()))))
    }
}
