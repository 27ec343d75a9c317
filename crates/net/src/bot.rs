//! A computer player that flies at random, for tests and load generation.

use crate::room::flight_time;
use crate::{Client, PlayerInput};
use propertime::DVec2;

/// The fastest random turn, in radians per second. A bot turns twice as fast to avoid a wall.
const MAX_TURN_RATE: f64 = 0.5;
/// The chance of a shot with each change of thrust.
const FIRE_CHANCE: f64 = 0.2;
/// Above this fraction of c, a bot biases its thrust so as to slow down.
const SOFT_SPEED_LIMIT: f64 = 0.5;

/// Controls a [`Client`]. It turns all the time, changes its thrust every second, and shoots about every
/// five seconds.
#[derive(Clone, Debug)]
pub struct Bot {
    random: fastrand::Rng,
    facing: f64,
    turn_rate: f64,
    last_update: Option<f64>,
    next_change: f64,
}

impl Bot {
    /// Bots with equal seeds make the same random choices.
    pub fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        Self {
            facing: std::f64::consts::PI * random_signed(&mut random),
            turn_rate: 0.0,
            last_update: None,
            next_change: random.f64(),
            random,
        }
    }

    /// A client for a bot. It decodes every message, but keeps only its own worldline, so that one core
    /// can run a thousand.
    pub fn client(hello: crate::Hello) -> Client {
        let mut client = Client::new(hello);
        client.ignores_others = true;
        client
    }

    /// The turn rate towards the level's start, in radians per second, if the bot faces a nearby wall.
    fn away_from_walls(&self, client: &mut Client) -> Option<f64> {
        let (frame, rules) = (client.own_frame()?, client.rules()?);
        let (here, direction) =
            (frame.origin.position, frame.turn.rotate(DVec2::from_angle(self.facing)));
        let is_blocked =
            flight_time(rules, here, direction) * rules.level().c() < 1.5 * rules.level().range();
        is_blocked.then(|| {
            2.0 * MAX_TURN_RATE
                * direction.perp_dot(rules.authority.start().frame.origin.position - here).signum()
        })
    }

    /// Turns the bot and sends any inputs that are due. Call this a few times a second.
    pub fn fly(&mut self, client: &mut Client, now: f64) {
        let elapsed = self.last_update.replace(now).map_or(0.0, |last_update| now - last_update);
        self.facing += self.turn_rate * elapsed;
        self.next_change -= elapsed;
        client.set_facing(DVec2::from_angle(self.facing));
        if self.next_change <= 0.0 {
            (self.next_change, self.turn_rate) =
                (self.next_change.max(-0.5) + 1.0, MAX_TURN_RATE * random_signed(&mut self.random));
            self.turn_rate = self.away_from_walls(client).unwrap_or(self.turn_rate);
            let aim = DVec2::from_angle(std::f64::consts::PI * random_signed(&mut self.random));
            let excess = client.own_frame().map_or(DVec2::ZERO, |frame| {
                let own = DVec2::new(frame.turn.x, -frame.turn.y).rotate(frame.velocity.beta());
                own * (4.0 * (own.length() / SOFT_SPEED_LIMIT - 1.0).max(0.0))
            });
            client.send_input(PlayerInput::Thrust(aim - excess), now);
            if self.random.f64() < FIRE_CHANCE {
                client.send_input(PlayerInput::Fire(DVec2::from_angle(self.facing)), now);
            }
        }
    }
}

/// A uniform random number from -1 to 1.
fn random_signed(random: &mut fastrand::Rng) -> f64 {
    2.0 * random.f64() - 1.0
}
