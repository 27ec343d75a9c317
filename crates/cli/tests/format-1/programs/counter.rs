use propertime::device::{Device, Host, Stimulus};

/// Turns on at the third change of its input.
#[derive(Clone, Debug)]
pub struct Counter(pub u32);

impl Device for Counter {
    fn react(&mut self, stimulus: Stimulus, host: &mut Host) {
        self.0 += u32::from(stimulus == Stimulus::Signal);
        host.set(self.0 >= 3);
    }
}
