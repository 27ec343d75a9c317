//! A wait for a condition to have held without a break.

use crate::device::host::Host;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settling {
    /// The reading of the device's clock at which the wait ends, if the condition goes on holding.
    until: Option<f64>,
}

impl Settling {
    /// Takes note of whether the condition `holds` now, and returns whether it has done so for `duration`.
    pub fn update(&mut self, host: &mut Host, holds: bool, duration: f64) -> bool {
        if !holds {
            self.until.take().inspect(|_| host.stop_countdown());
            return false;
        }
        let until = *self.until.get_or_insert_with(|| {
            host.count_down(duration);
            host.tau() + duration
        });
        // An alarm's clock reading is worked out from the world time, so it may be a rounding error short.
        let has_settled = until <= host.tau() * (1.0 + 1e-12);
        host.alarm_at(if has_settled { f64::INFINITY } else { until });
        has_settled
    }
}
