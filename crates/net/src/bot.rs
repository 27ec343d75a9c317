use crate::room::flight_time;
use crate::{Act, Client};
use propertime::DVec2;

/// Radians for each second, at most; twice that to turn away from a wall.
const TURNING: f64 = 0.5;
/// The chance of a shot with each change of thrust.
const TRIGGER: f64 = 0.2;
/// Above this part of c it thrusts so as to slow down.
const BRISK: f64 = 0.5;

/// Flies a client about: it turns all the time, changes its thrust every second, and shoots about every
/// five.
#[derive(Clone, Debug)]
pub struct Bot {
    random: fastrand::Rng,
    facing: f64,
    turning: f64,
    last: Option<f64>,
    next_change: f64,
}

impl Bot {
    /// Equal seeds fly alike.
    pub fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        Self {
            facing: std::f64::consts::PI * signed(&mut random),
            turning: 0.0,
            last: None,
            next_change: random.f64(),
            random,
        }
    }

    /// A client for a bot. It decodes every message, but keeps only its own worldline, so that one core
    /// can run a thousand.
    pub fn client(hello: crate::Hello) -> Client {
        let mut client = Client::new(hello);
        client.is_blind = true;
        client
    }

    /// The rate of turning that brings it round, if it faces a wall close by.
    fn away_from_walls(&self, client: &mut Client) -> Option<f64> {
        let (frame, rules) = (client.own_frame()?, client.rules()?);
        let (here, way) =
            (frame.origin.position, frame.turn.rotate(DVec2::from_angle(self.facing)));
        let is_blocked =
            flight_time(rules, here, way) * rules.level().c() < 1.5 * rules.level().range();
        is_blocked.then(|| {
            2.0 * TURNING
                * way.perp_dot(rules.authority.start().frame.origin.position - here).signum()
        })
    }

    /// Call this a few times a second.
    pub fn fly(&mut self, client: &mut Client, now: f64) {
        let elapsed = self.last.replace(now).map_or(0.0, |last| now - last);
        self.facing += self.turning * elapsed;
        self.next_change -= elapsed;
        client.face(DVec2::from_angle(self.facing));
        if self.next_change <= 0.0 {
            (self.next_change, self.turning) =
                (self.next_change.max(-0.5) + 1.0, TURNING * signed(&mut self.random));
            self.turning = self.away_from_walls(client).unwrap_or(self.turning);
            let aim = DVec2::from_angle(std::f64::consts::PI * signed(&mut self.random));
            let excess = client.own_frame().map_or(DVec2::ZERO, |frame| {
                let own = DVec2::new(frame.turn.x, -frame.turn.y).rotate(frame.velocity.beta());
                own * (4.0 * (own.length() / BRISK - 1.0).max(0.0))
            });
            client.act(Act::Thrust(aim - excess), now);
            if self.random.f64() < TRIGGER {
                client.act(Act::Fire(DVec2::from_angle(self.facing)), now);
            }
        }
    }
}

/// From -1 to 1.
fn signed(random: &mut fastrand::Rng) -> f64 {
    2.0 * random.f64() - 1.0
}
