//! The properties of an object that a plot, a figure or a column can have.

use crate::units::{Dimension, Quantity};
use crate::{Phrase, phrase};

macro_rules! observables {
    ($($(#[$doc:meta])* $variant:ident $name:literal $dimension:expr;)*) => {
        /// Something that can be measured of an object, in some frame.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Observable {
            $($(#[$doc])* $variant,)*
        }

        impl Observable {
            /// Every one.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in a formula or a column.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            fn dimension(self) -> Dimension {
                use Dimension::*;
                match self { $(Self::$variant => $dimension,)* }
            }
        }
    };
}

// A plain number has the powers of an angle.
observables! {
    /// The reading of its clock.
    Clock "clock" Time;
    /// Of its centre.
    X "x" Length;
    /// Of its centre.
    Y "y" Length;
    /// Of its centre.
    Speed "speed" Speed;
    /// Its velocity along x.
    Vx "vx" Speed;
    /// Its velocity along y.
    Vy "vy" Speed;
    /// The angle of its velocity, anticlockwise from x.
    Heading "heading" Angle;
    /// Its Lorentz factor.
    Gamma "gamma" Angle;
    /// Its total energy.
    Energy "energy" Energy;
    /// Its energy above that of rest.
    Kinetic "kinetic" Energy;
    /// The size of its momentum.
    Momentum "momentum" Momentum;
    /// Its momentum along x.
    Px "px" Momentum;
    /// Its momentum along y.
    Py "py" Momentum;
    /// Its rest mass.
    Mass "mass" Mass;
    /// Its extent along x.
    Length "length" Length;
    /// Radians for each second of its own clock.
    Spin "spin" Spin;
    /// The greatest strain of its edges, and of the ropes that are tied to it.
    Strain "strain" Angle;
    /// The frequency at which the observer receives its light, over that at which it is sent.
    Doppler "doppler" Angle;
    /// The angle at which the observer sees it, anticlockwise from x.
    Bearing "bearing" Angle;
    /// The reading of its clock that the observer sees.
    SeenClock "seen_clock" Time;
}

impl Observable {
    /// The one with this name. A clock is also `tau`, as in reports.
    pub fn named(name: &str) -> Result<Self, Phrase> {
        let wanted = if name == "tau" { "clock" } else { name };
        Self::ALL
            .iter()
            .copied()
            .find(|known| known.name().eq_ignore_ascii_case(wanted))
            .ok_or_else(|| {
                let known: Vec<_> = Self::ALL.iter().map(|known| known.name()).collect();
                phrase!(
                    "an object has no `{name}`; it has `{known}`",
                    name = name.escape_debug().to_string(),
                    known = known.join("`, `")
                )
            })
    }

    /// A quantity of its kind, with no value.
    pub fn kind(self) -> Quantity {
        Quantity::new(f64::NAN, self.dimension())
    }

    /// Whether it is an angle, which reads best in degrees.
    pub fn is_angle(self) -> bool {
        matches!(self, Self::Heading | Self::Bearing)
    }

    pub(super) fn has_total(self) -> bool {
        matches!(
            self,
            Self::Energy | Self::Kinetic | Self::Momentum | Self::Px | Self::Py | Self::Mass
        )
    }
}
