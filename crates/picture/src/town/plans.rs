//! The ways and the pins of a plan, which lie on the town as on a map.

use super::Town;
use super::devices::draw_tick;
use super::people::star;
use super::pilots::TWIN_LIVERY;
use crate::brush::{GOLD, INK, IVORY, Paint, Placement, SCARLET, Tone, rgb};
use crate::{Pin, Way};
use glam::DVec2;
use propertime::{Sighting, View};

pub const PLANNED: Paint = rgb(0x90d8ff);

impl Town<'_> {
    pub fn draw_way(&mut self, view: &View, places: &[DVec2], way: Way) {
        let mut runs: Vec<Vec<Sighting>> = Vec::new();
        for pair in places.windows(2) {
            view.trace(
                |share| pair[0].lerp(pair[1], share),
                1,
                self.resolution,
                |run| {
                    let is_joined = |last: &&mut Vec<Sighting>| {
                        last.last().is_some_and(|end| {
                            end.position.distance(run[0].position) < self.resolution.tolerance
                        })
                    };
                    match runs.last_mut().filter(is_joined) {
                        Some(last) => last.extend(&run[1..]),
                        None => runs.push(run.to_vec()),
                    }
                },
            );
        }
        for run in runs {
            match way {
                Way::Own => {
                    self.mesh.stroke(&self.sign_nodes(&run, INK.with_w(0.6)), 5.4);
                    self.mesh.stroke(&self.sign_nodes(&run, PLANNED), 2.8);
                }
                Way::Twin | Way::Thing => {
                    let (paint, width, dash) =
                        if way == Way::Twin { (TWIN_LIVERY, 3.0, 9.0) } else { (IVORY, 2.0, 3.5) };
                    self.mesh.stroke(&self.sign_nodes(&run, INK.with_w(0.3)), width + 2.0);
                    self.stroke_dashed(&self.sign_nodes(&run, paint), width, dash);
                }
            }
        }
    }

    pub fn draw_pin(&mut self, at: DVec2, pin: Pin) {
        let size = match pin {
            Pin::Chosen | Pin::Trouble => 10.0,
            Pin::Waypoint | Pin::Success => 8.0,
            Pin::Impact => 6.0,
        };
        let placement = Placement::upright(at, size);
        let mut brush = self.brush(placement, Tone::UNCHANGED);
        match pin {
            Pin::Waypoint | Pin::Chosen => {
                brush.ball([0.0, 0.0], 1.0, if pin == Pin::Chosen { IVORY } else { PLANNED });
                brush.disc([0.0, 0.0], 0.35, INK);
            }
            Pin::Impact => brush.solid(star(6, [1.2, 0.55]), GOLD),
            Pin::Success => draw_tick(&mut brush.part([0.0, 0.0], 2.0 * DVec2::X), [0.9, 0.9]),
            Pin::Trouble => {
                brush.ball([0.0, 0.0], 1.0, SCARLET);
                [-0.45, 0.45]
                    .into_iter()
                    .for_each(|tilt| brush.line([[-0.45, tilt], [0.45, -tilt]], 0.26, IVORY));
            }
        }
        self.reserve(&placement);
    }
}
