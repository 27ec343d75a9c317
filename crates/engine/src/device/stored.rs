//! Devices in a saved world.

use super::behaviour::{Device, Stimulus};
use super::host::Host;
use super::kinds::*;
use serde::{Deserialize, Serialize};
use std::any::Any;

/// A device of your own, as it is saved; see [`Device::stored`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stored {
    /// Tells it from your other devices.
    pub kind: String,
    /// Whatever you need to make it again.
    pub settings: Vec<u8>,
}

/// Makes a user's device from what was stored of it.
pub type Restore<'a> = &'a dyn Fn(&Stored) -> Option<Box<dyn Device>>;

/// What is read from a save stands in for the device until that is restored.
impl Device for Stored {
    fn react(&mut self, _: Stimulus, _: &mut Host) {}

    fn stored(&self) -> Option<Stored> {
        Some(self.clone())
    }
}

macro_rules! saved_devices {
    ($($kind:ident)*) => {
        #[derive(Serialize, Deserialize)]
        enum Saved {
            $($kind($kind),)*
            Custom(Stored),
        }

        impl Saved {
            fn of(device: &dyn Device) -> Option<Self> {
                $(if let Some(own) = (device as &dyn Any).downcast_ref::<$kind>() {
                    return Some(Self::$kind(Clone::clone(own)));
                })*
                device.stored().map(Self::Custom)
            }

            fn into_device(self) -> Box<dyn Device> {
                match self {
                    $(Self::$kind(device) => Box::new(device),)*
                    Self::Custom(stored) => Box::new(stored),
                }
            }
        }
    };
}

saved_devices!(Clock Delay Door Fuse Gate Judge Lamp Laser Latch Lock Plate Platform Scale Sensor Switch Trigger Turret);

/// An object's device, for serde's `with`.
pub mod field {
    use super::*;
    use serde::{Deserializer, Serializer};

    type Field = Option<Box<dyn Device>>;

    pub fn can_be_saved(device: &Field) -> bool {
        device.as_deref().is_none_or(|device| Saved::of(device).is_some())
    }

    pub fn serialize<S: Serializer>(device: &Field, out: S) -> Result<S::Ok, S::Error> {
        device.as_deref().and_then(Saved::of).serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Field, D::Error> {
        Ok(Option::<Saved>::deserialize(from)?.map(Saved::into_device))
    }

    /// Puts a user's device in the place of what was stored of it. The error is a kind that `restore` does not know.
    pub fn restore(device: &mut Field, restore: Restore) -> Result<(), String> {
        if let Some(stored) =
            device.as_deref().and_then(|device| (device as &dyn Any).downcast_ref::<Stored>())
        {
            *device = Some(restore(stored).ok_or_else(|| stored.kind.clone())?);
        }
        Ok(())
    }
}
