//! The player's own motion, from the room's latest word and the inputs that it has yet to carry out.

use super::Stay;
use crate::TICKS_PER_SECOND;
use crate::protocol::{Doing, Input, Millis, seconds};
use crate::room::{TICK, order_for, tick_time};
use propertime::shared::{Authority, Order, PartId, Replica};
use propertime::spacetime::Moment;

/// The most events for one step, and the most seconds that are foreseen when frames have stopped.
const WORK: u64 = 2000;
const FARTHEST: f64 = 5.0;

/// It knows the walls, the gravity and the scripted bodies in sight, but nothing that yields.
#[derive(Clone, Debug)]
pub struct Prediction {
    alone: Authority,
    ship: PartId,
    order: Order,
    /// The frame that it starts from, and how many of the pending inputs it has taken.
    pub base: Millis,
    taken: usize,
    next_tick: u64,
}

impl Prediction {
    pub fn new(stay: &mut Stay, known: &Replica) -> Option<Self> {
        let moment = stay.own_moment()?;
        let (mut alone, ship) = stay.rules.authority.alone(moment, known);
        let order = match (
            stay.obeyed.0.and_then(|input| order_for(input, alone.world().c())),
            stay.obeyed.1,
        ) {
            (Some(Order::Thrust(direction)), Doing::Turning) => Order::Turn(direction),
            (Some(order), Doing::AsTold) => order,
            _ => Order::Coast,
        };
        let (order, base) = (alone.steer(ship, order, TICK), stay.latest.0);
        Some(Self {
            alone,
            ship,
            order,
            base,
            taken: 0,
            next_tick: (base * TICKS_PER_SECOND).div_ceil(1000) + 1,
        })
    }

    /// Steers at the same moments as the room will. `time` never goes back.
    pub fn at(
        &mut self,
        pending: impl Iterator<Item = (Millis, Input)>,
        time: f64,
    ) -> Option<Moment> {
        let (time, mut inputs) = (
            time.clamp(seconds(self.base), seconds(self.base) + FARTHEST),
            pending.skip(self.taken).peekable(),
        );
        loop {
            let tick = tick_time(self.next_tick);
            let input = inputs.next_if(|input| input.0 <= tick && seconds(input.0) <= time);
            let next = seconds(input.map_or(tick, |input| input.0));
            self.alone.advance_to(next.min(time), WORK, drop).ok()?;
            match input {
                Some((_, input)) => {
                    self.taken += 1;
                    self.order = order_for(input, self.alone.world().c()).unwrap_or(self.order);
                }
                None if next <= time => self.next_tick += 1,
                None => break,
            }
            self.order = self.alone.steer(self.ship, self.order, TICK);
        }
        self.past(time)
    }

    /// At a time that it has reached.
    pub fn past(&self, time: f64) -> Option<Moment> {
        let part = self.alone.part(self.ship)?;
        Some(part.worldline.at_time(
            time.max(seconds(self.base)).min(part.ended.unwrap_or(time)),
            self.alone.world().c(),
        ))
    }

    pub fn thrust(&self) -> propertime::DVec2 {
        if let Order::Thrust(direction) | Order::Turn(direction) = self.order {
            direction
        } else {
            propertime::DVec2::ZERO
        }
    }
}
