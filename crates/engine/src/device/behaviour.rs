//! The trait that every kind of device implements.

use super::host::Host;
use super::stored::Stored;
use crate::common::{ObjectId, Window};
use std::fmt::Debug;

/// Something that a device is told.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Stimulus {
    /// The world starts, or its object has been spawned.
    Start,
    /// The light of a change in one of its inputs has arrived.
    Signal,
    /// The time that it asked for has come.
    Alarm,
    /// A pilot, or a free object that is in no swarm, has come into its zone.
    Entered(ObjectId),
    /// A pilot or a free object has left its zone.
    Left(ObjectId),
    /// A pilot has used it.
    Used,
    /// Light of a beam has reached it, with this frequency in its own frame. It is told at the beam's front,
    /// when the frequency enters or leaves [`Needs::band`], and now and then in between.
    Light(f64),
    /// Light that reached it has ended. [`Host::beams`] has what is left.
    Dark,
}

/// What a device needs of the world. Start from [`Needs::default`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Needs {
    /// The rest radius of its zone: a circle about its centre, whose visitors it is told of.
    pub zone: Option<f64>,
    /// Whether a pilot can use it.
    pub is_usable: bool,
    /// Whether its object's motion waits for [`Host::start_motion`].
    pub holds_motion: bool,
    /// The objects that it refers to, each with the name of the setting that does. The world is
    /// refused unless they exist, and [`Host::named`] gives their ids.
    pub names: Vec<(&'static str, String)>,
    /// Whether it can have no more than two inputs.
    pub compares_two_inputs: bool,
    /// The frequencies that it tells from others.
    pub band: Window,
    /// Settings that must be above 0, by name.
    pub positive: Vec<(&'static str, f64)>,
}

/// The behaviour of a device. It must be deterministic: worlds are cloned, run ahead and replayed.
///
/// ```
/// use propertime::device::{Device, Host, Stimulus};
/// use propertime::{Object, World};
///
/// /// Turns on at the third change of its input.
/// #[derive(Clone, Debug)]
/// struct Counter(u32);
///
/// impl Device for Counter {
///     fn react(&mut self, stimulus: Stimulus, host: &mut Host) {
///         self.0 += u32::from(stimulus == Stimulus::Signal);
///         host.set(self.0 >= 3);
///     }
/// }
///
/// let blinker = propertime::device::Clock::new(1.0).until(2.0).period(2.0);
/// let mut world = World::builder(10.0)
///     .object(Object::new("blinker").device(blinker))
///     .object(Object::new("counter").position([50.0, 0.0]).device(Counter(0)).input("blinker"))
///     .build()?;
/// let counter = world.id("counter")?;
/// world.advance_to(7.9)?;
/// assert!(!world.is_on(counter)); // The third change is at 3 s, and its light needs 5 s.
/// world.advance_to(8.1)?;
/// assert!(world.is_on(counter));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Device: std::any::Any + dyn_clone::DynClone + Debug + Send + Sync {
    /// Asked when it is put into a world.
    fn needs(&self) -> Needs {
        Needs::default()
    }

    /// Called for each stimulus, at its event on the device's worldline.
    fn react(&mut self, stimulus: Stimulus, host: &mut Host);

    /// Its settings before it has started, for [`World::restore_with`](crate::World::restore_with) to make it from
    /// again. A device of your own needs this only in a world that is saved.
    fn stored(&self) -> Option<Stored> {
        None
    }
}

dyn_clone::clone_trait_object!(Device);

/// Two devices count as equal if they print alike.
impl PartialEq for dyn Device {
    fn eq(&self, other: &Self) -> bool {
        format!("{self:?}") == format!("{other:?}")
    }
}
