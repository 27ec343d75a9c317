//! The rules. All that lasts is in the world, so a saved world is a saved game.

use fastrand::Rng;
use propertime::{
    DVec2, Groups, Happening, Input, Mesh, Object, ObjectId, Obstacle, Paint, Player, QueryFilter,
    Resolution, Shape, Sight, Subject, World, WorldError,
};
use std::f64::consts::TAU;

/// The speed of light, in m/s.
pub const C: f64 = 40.0;
/// What is further than this from the ship, along either axis, comes back on the other side.
const FIELD: f64 = 75.0;
/// A new rock comes whenever there are fewer.
const ROCKS: usize = 45;
const FULL_SHIELD: u32 = 5;
const SHOTS_PER_SECOND: f64 = 20.0;
/// Seconds on their own clocks, so the fast ones last longer.
const SHOT_LIFE: f64 = 0.6;
const MISSILE_LIFE: f64 = 4.0;

const SHIP_GROUP: u32 = 1;
const ROCK_GROUP: u32 = 2;
const WEAPON: Groups = Groups::new(4, ROCK_GROUP);

/// What an object is. It is kept in the object's user data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Thing {
    Ship {
        score: u32,
        shield: u32,
    },
    Rock {
        size: u32,
    },
    Shot,
    Missile,
    /// Fills the shield.
    Beacon,
}

impl Thing {
    fn pack(self) -> u128 {
        let (kind, first, second) = match self {
            Self::Ship { score, shield } => (0, score, shield),
            Self::Rock { size } => (1, size, 0),
            Self::Shot => (2, 0, 0),
            Self::Missile => (3, 0, 0),
            Self::Beacon => (4, 0, 0),
        };
        kind | u128::from(first) << 32 | u128::from(second) << 64
    }

    fn unpack(data: u128) -> Self {
        let [kind, first, second] = [0, 32, 64].map(|shift| (data >> shift) as u32);
        match kind {
            0 => Self::Ship { score: first, shield: second },
            1 => Self::Rock { size: first },
            2 => Self::Shot,
            3 => Self::Missile,
            _ => Self::Beacon,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Controls {
    /// From -1 (clockwise) to 1.
    pub turn: f64,
    pub thrusts: bool,
    pub fires: bool,
    pub launches_missile: bool,
}

pub struct Game {
    pub world: World,
    pub ship: ObjectId,
    /// The reading of the ship's clock from which its gun can fire again.
    reloaded: f64,
}

impl Game {
    pub fn new() -> Result<Self, WorldError> {
        let hull = [[1.6, 0.0], [-1.0, 1.0], [-0.6, 0.0], [-1.0, -1.0]];
        let ship = Player::new().thrust(18.0).max_speed(0.8 * C).object(|body| {
            let data = Thing::Ship { score: 0, shield: FULL_SHIELD }.pack();
            body.polygon(hull)
                .radius(0.25)
                .turns(true)
                .groups(Groups::new(SHIP_GROUP, !0))
                .user_data(data)
        });
        let mut world =
            World::builder(C).player(ship).report_contacts(true).saveable(true).build()?;
        let beacon = Object::scripted().radius(3.0).position([20.0, 12.0]).sensor(true);
        world.spawn(&beacon.groups(Groups::new(8, SHIP_GROUP)).user_data(Thing::Beacon.pack()))?;
        Self::resume(world)
    }

    pub fn resume(world: World) -> Result<Self, WorldError> {
        Ok(Self { ship: world.player().ok_or(WorldError::NoPlayer)?, world, reloaded: 0.0 })
    }

    /// What a living object is.
    fn thing(&self, id: ObjectId) -> Option<Thing> {
        self.world.user_data(id).ok().filter(|_| self.world.is_alive(id)).map(Thing::unpack)
    }

    /// The score and the shield.
    pub fn standing(&self) -> (u32, u32) {
        let Some(Thing::Ship { score, shield }) = self.thing(self.ship) else { return (0, 0) };
        (score, shield)
    }

    fn set_standing(&mut self, score: u32, shield: u32) -> Result<(), WorldError> {
        self.world.set_user_data(self.ship, Thing::Ship { score, shield }.pack())
    }

    /// Plays `seconds` of the ship's own time.
    pub fn step(&mut self, seconds: f64, controls: Controls) -> Result<(), WorldError> {
        self.steer(controls)?;
        self.world.advance_to_clock(self.ship, self.world.clock(self.ship)? + seconds)?;
        // Dice that depend only on the world need no saving.
        let mut dice = Rng::with_seed(self.world.time().to_bits());
        for happening in self.world.take_happenings() {
            match happening {
                Happening::Contact(contact) => {
                    let Some([one, other]) = contact.objects() else { continue };
                    self.hit(one, other, &mut dice)?;
                    self.hit(other, one, &mut dice)?;
                }
                Happening::Entered(visit) => {
                    self.set_standing(self.standing().0, FULL_SHIELD)?;
                    self.world.teleport(
                        visit.sensor,
                        visit.event.position + direction(&mut dice) * 0.7 * FIELD,
                    )?;
                }
                _ => {}
            }
        }
        self.tend_field(&mut dice)
    }

    fn steer(&mut self, controls: Controls) -> Result<(), WorldError> {
        let state = self.world.state(self.ship)?;
        let nose = DVec2::from_angle(state.angle);
        self.world.set_spin(self.ship, 3.5 * controls.turn)?;
        self.world.steer(self.ship, Input::Thrust(nose * f64::from(controls.thrusts)))?;
        let weapon = Object::free().relative_to(self.ship).groups(WEAPON).mass(0.001);
        if controls.launches_missile {
            let missile = weapon.clone().radius(0.4).velocity(nose * 0.2 * C);
            self.world.spawn(&missile.user_data(Thing::Missile.pack()))?;
        }
        if controls.fires && state.tau >= self.reloaded {
            self.reloaded = self.reloaded.max(state.tau - 0.02) + 1.0 / SHOTS_PER_SECOND;
            let shot = weapon.radius(0.15).position(nose * 1.6).velocity(nose * 0.9 * C);
            self.world.spawn(&shot.user_data(Thing::Shot.pack()))?;
        }
        Ok(())
    }

    /// Breaks `rock`, if it is one, and if `by` is no rock.
    fn hit(&mut self, rock: ObjectId, by: ObjectId, dice: &mut Rng) -> Result<(), WorldError> {
        let (Some(Thing::Rock { size }), (score, shield)) = (self.thing(rock), self.standing())
        else {
            return Ok(());
        };
        match self.thing(by) {
            Some(Thing::Shot | Thing::Missile) => {
                self.world.remove(by)?;
                self.set_standing(score + 40 - 10 * size, shield)?;
            }
            Some(Thing::Ship { .. }) if shield > 0 => self.set_standing(score, shield - 1)?,
            Some(Thing::Ship { .. }) => self.set_standing(0, FULL_SHIELD)?,
            _ => return Ok(()),
        }
        let apart = direction(dice);
        for side in [apart, -apart].into_iter().filter(|_| size > 1) {
            let half = new_rock(size - 1, dice).relative_to(rock).ignore(rock);
            self.world
                .spawn(&half.position(side * f64::from(size - 1) * 1.3).velocity(side * 0.1 * C))?;
        }
        self.world.remove(rock)
    }

    /// Ends old shots, guides missiles, wraps the field round the ship, and keeps it full of rocks.
    fn tend_field(&mut self, dice: &mut Rng) -> Result<(), WorldError> {
        let (centre, mut rocks) = (self.world.state(self.ship)?.position, 0);
        for id in self.world.living().collect::<Vec<_>>() {
            let state = self.world.state(id)?;
            let offset = state.position - centre;
            let is_outside = offset.abs().max_element() > FIELD;
            match self.thing(id) {
                // The world keeps all that its furthest object has yet to see.
                Some(Thing::Shot | Thing::Missile) if is_outside => self.world.remove(id)?,
                Some(Thing::Shot) if state.tau > SHOT_LIFE => self.world.remove(id)?,
                Some(Thing::Missile) if state.tau > MISSILE_LIFE => self.world.remove(id)?,
                Some(Thing::Missile) => self.guide(id)?,
                Some(Thing::Rock { .. } | Thing::Beacon) if is_outside => {
                    self.world.teleport(
                        id,
                        state.position - (offset / (2.0 * FIELD)).round() * 2.0 * FIELD,
                    )?;
                }
                _ => {}
            }
            rocks += usize::from(matches!(self.thing(id), Some(Thing::Rock { .. })));
        }
        if rocks < ROCKS {
            // At the start the rocks are all round. Later ones come from out of sight.
            let nearest = if self.world.time() < 1.0 { 0.25 } else { 0.9 };
            let place = centre + direction(dice) * FIELD * (nearest + (1.0 - nearest) * dice.f64());
            self.world.spawn(
                &new_rock(3, dice).position(place).velocity(direction(dice) * 0.2 * C * dice.f64()),
            )?;
        }
        Ok(())
    }

    /// Turns a missile's thrust toward the nearest rock.
    fn guide(&mut self, missile: ObjectId) -> Result<(), WorldError> {
        let own = self.world.state(missile)?;
        let near = self.world.overlapping(
            &Shape::Disc(25.0),
            own.position,
            QueryFilter::default().groups(WEAPON),
        )?;
        let rocks = near.into_iter().filter_map(|obstacle| match obstacle {
            Obstacle::Object(id) => self.world.state(id).ok(),
            _ => None,
        });
        let target = rocks.min_by_key(|rock| rock.position.distance_squared(own.position) as u64);
        let lead = target.map_or(DVec2::ZERO, |rock| {
            rock.position - own.position + 0.3 * (rock.velocity - own.velocity)
        });
        self.world.set_thrust(missile, lead.normalize_or_zero() * 50.0)
    }

    /// What the pilot has before its eyes, with one pixel `pixel` metres wide.
    pub fn picture(&self, sight: Sight, pixel: f64) -> Result<Mesh, WorldError> {
        let view = self.world.view(self.ship, sight)?;
        Ok(view.mesh(Resolution::new(0.5 * pixel, FIELD), |subject| {
            let Subject::Object(object) = subject else { return Paint::default() };
            match Thing::unpack(object.user_data()) {
                Thing::Ship { .. } => Paint::line([255, 255, 255, 255]).fill([40, 90, 120, 255]),
                Thing::Rock { .. } => {
                    Paint::line([225, 215, 190, 255]).tint(1.0).fill([150, 140, 125, 50])
                }
                Thing::Shot => {
                    Paint::line([255, 240, 120, 255]).fill([255, 240, 120, 255]).tint(0.4)
                }
                Thing::Missile => Paint::line([255, 160, 220, 255]).fill([255, 160, 220, 160]),
                Thing::Beacon => Paint::line([120, 255, 170, 255]).fill([120, 255, 170, 40]),
            }
        }))
    }
}

fn direction(dice: &mut Rng) -> DVec2 {
    DVec2::from_angle(TAU * dice.f64())
}

fn new_rock(size: u32, dice: &mut Rng) -> Object {
    let radius = 1.2 * f64::from(size);
    let corner = |index: u32| {
        DVec2::from_angle(TAU * f64::from(index) / 8.0) * radius * (0.75 + 0.25 * dice.f64())
    };
    let rock = Object::free()
        .polygon((0..8).map(corner))
        .mass(radius * radius)
        .spin(2.0 * dice.f64() - 1.0);
    rock.groups(Groups::new(ROCK_GROUP, !0)).user_data(Thing::Rock { size }.pack())
}
