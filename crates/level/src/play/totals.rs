//! The sums over all objects that collisions and decays conserve.

use propertime::{DVec2, View};

/// The total energy and momentum in a view.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Totals {
    /// In joules. Under gravity it includes the potential: each object's counts by the rate of clocks where it is.
    pub energy: f64,
    /// `None` under gravity, which does not conserve it.
    pub momentum: Option<[f64; 2]>,
    /// The rest mass of all together, which is the same in every frame; `None` under gravity.
    pub mass: Option<f64>,
}

impl Totals {
    /// `None` for an observer's view under gravity, whose frame does not reach across the world.
    pub fn of(view: &View) -> Option<Self> {
        let (spacetime, c) = (view.world().spacetime(), view.world().c());
        let objects = || view.objects().filter(|object| object.centre().is_some());
        if !spacetime.is_flat() {
            let kept = objects().map(|object| {
                object.energy() * spacetime.chart(object.frame().origin.position).lapse
            });
            return view.observer().is_none().then(|| Self {
                energy: kept.sum::<f64>() + 0.0,
                momentum: None,
                mass: None,
            });
        }
        let (energy, momentum) = objects().fold((0.0, DVec2::ZERO), |sum, object| {
            (sum.0 + object.energy(), sum.1 + object.momentum())
        });
        // E² - p²c² would lose its digits near c. So E - pc is summed, from parts that are each positive.
        let heading = momentum.normalize_or(DVec2::X);
        let shortfall: f64 = (objects().filter(|object| object.energy() > 0.0))
            .map(|object| {
                let (along, across) =
                    (c * heading.dot(object.momentum()), c * heading.perp_dot(object.momentum()));
                match along > 0.0 {
                    true => {
                        ((object.mass() * c * c).powi(2) + across * across)
                            / (object.energy() + along)
                    }
                    false => object.energy() - along,
                }
            })
            .sum();
        let mass = (shortfall * (energy + c * momentum.length())).sqrt() / (c * c);
        Some(Self { energy, momentum: Some((momentum + 0.0).to_array()), mass: Some(mass + 0.0) })
    }
}
