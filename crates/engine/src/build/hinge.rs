//! Checks a hinge, and adds it.

use super::Layers;
use super::rope::anchored_end;
use crate::body::BodyId;
use crate::common::{BuildError, KeyPath};
use crate::describe::Hinge;
use crate::link::End;
use crate::physics::Physics;

/// Its two ends may be this part of the larger body's reach apart, which allows for typing six digits.
const TOLERANCE: f64 = 1e-4;

/// Returns its number, and its two bodies.
pub fn add_hinge(
    layers: &mut Layers,
    hinge: &Hinge,
    at: &KeyPath,
) -> Result<(usize, [BodyId; 2]), BuildError> {
    let ends = [
        anchored_end(layers, &hinge.from, &at.key("from"))?,
        anchored_end(layers, &hinge.to, &at.key("to"))?,
    ];
    let Physics { bodies, contacts, .. } = &mut layers.physics;
    let [End::On(a, on_a), End::On(b, on_b)] = ends else {
        unreachable!("{ends:?} were named, and so are on bodies")
    };
    let at = at.key("to");
    at.require(bodies[a].family != bodies[b].family, "a hinge needs two different objects")?;
    at.require(
        bodies[a].yields() || bodies[b].yields(),
        "one end of a hinge must be on a free body",
    )?;
    at.require(
        [a, b].iter().all(|&id| bodies[id].is_part() || bodies[id].family == id),
        "what is being carried cannot be hinged",
    )?;
    let [from, to] = ends.map(|end| end.now(bodies).0);
    let size = [a, b].map(|id| bodies[bodies[id].family].hoop_radius());
    let allowed = TOLERANCE * size[0].max(size[1]) + 4.0 * f64::EPSILON * from.length();
    at.require(
        from.distance(to) <= allowed,
        "the two ends of a hinge must be at one place at time 0, or when it is spawned",
    )?;
    Ok((contacts.add_hinge(bodies, [(a, on_a), (b, on_b)]), [a, b]))
}
