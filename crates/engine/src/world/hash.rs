//! A digest of the state, for comparing runs.

use super::World;

impl World {
    /// A digest of the present state. It is the same on every platform and at any frame rate, so
    /// two runs can be compared by it. It is not proof against forgery.
    pub fn hash(&self) -> u64 {
        // FNV-1a, over little-endian bytes.
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        let mut add = |word: u64| {
            for byte in word.to_le_bytes() {
                hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
            }
        };
        add(self.collisions());
        add(self.goals_reached().len() as u64);
        self.layers
            .devices
            .iter()
            .for_each(|device| add(device.dropped_changes + device.changes.len() as u64));
        for (_, body) in self.bodies().iter() {
            let moment = body.at(self.time, self.c());
            let (frame, tau) = (moment.frame, body.ended().unwrap_or(moment.tau));
            let vectors = [frame.origin.position, frame.velocity.proper(), frame.turn];
            for number in vectors
                .iter()
                .flat_map(|vector| vector.to_array())
                .chain([tau, body.rest_mass(tau)])
                .chain(body.turns().then(|| body.spin_at(tau).0))
            {
                // Adding zero turns -0 into 0.
                add((number + 0.0).to_bits());
            }
        }
        hash
    }
}
