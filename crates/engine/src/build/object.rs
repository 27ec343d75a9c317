use crate::body::{Body, BodyId, Role};
use crate::error::At;
use crate::script::{Script, Step};
use crate::spacetime::{Frame, Moment};
use crate::{BodyKind, BuildError, Cause, DVec2, Event, Motion, Object, Repeat, World};
use std::sync::Arc;

impl World {
    /// Adds `object` at the present time, or changes nothing if it is refused.
    pub(crate) fn add_object(&mut self, object: &Object, at: &At) -> Result<BodyId, BuildError> {
        let (c, id) = (self.c(), self.next_id());
        self.check_name(&object.id, None, at)?;
        let origin = Event::new(self.now, self.check_place(object.position, &at.key("position"))?);
        let frame = Frame::new(origin, at.key("velocity").velocity(object.velocity, c)?);
        let role = if object.body == BodyKind::Scripted { Role::Scripted } else { Role::Free };
        at.key("body").require(object.body != BodyKind::Light, "only a pulse is light")?;
        let worldline = self.spacetime.worldline(frame, role == Role::Scripted);
        let optional =
            |key, value: Option<f64>| value.map(|value| at.key(key).positive(value)).transpose();
        let mut body = Body {
            radius: optional("radius", object.radius)?.unwrap_or(0.0),
            height: optional("height", object.height)?.unwrap_or(f64::INFINITY),
            restitution: at.key("restitution").fraction(object.restitution)?,
            graph: super::graph::build(object, at, c)?.map(Arc::new),
            opaque: object.opaque,
            mirror: object.mirror,
            portable: object.portable && object.body == BodyKind::Free,
            ..Body::new(id, role, worldline, at.key("mass").positive(object.mass)?)
        };
        if let Some(graph) = body.graph.as_deref().filter(|_| !self.spacetime.is_flat()) {
            let chart = self.spacetime.chart(origin.position);
            let place = |point| {
                origin.position + chart.to_map(frame.velocity.contract(graph.point(point, 0.0).at))
            };
            let sides = graph
                .edges
                .iter()
                .map(|edge| (edge.from, edge.to))
                .chain((0..graph.points.len()).map(|point| (point, point)));
            sides.into_iter().try_for_each(|(from, to)| {
                self.check_edge((place(from), place(to)), &at.key("points"))
            })?;
        }
        let needs = object.device.as_ref().map(|device| device.needs()).unwrap_or_default();
        needs
            .positive
            .iter()
            .try_for_each(|&(key, value)| at.key(key).positive(value).map(drop))?;
        if !object.motion.is_empty() {
            let at = at.key("motion");
            at.require(role == Role::Scripted, "only a scripted body follows a `motion`")?;
            let repeats = object.repeats.contains(&Repeat::Motion);
            let mut script = Script::new(
                steps(&object.motion, repeats, &at, c)?,
                repeats,
                Moment { frame, tau: 0.0 },
            );
            let (unmoved, unlaid) = (body.worldline.clone(), script.clone());
            if let Some(step) = script.lay_round(&mut body.worldline, &self.spacetime) {
                return Err(at
                    .index(step)
                    .error(Cause::Inconsistent("this takes gamma above 1e30")));
            }
            if needs.holds_motion {
                (body.worldline, script) = (unmoved, unlaid.held());
            }
            body.rare_mut().script = Some(script);
        }
        if object.body == BodyKind::Elastic {
            self.add_elastic(body, object, at)?;
        } else {
            self.bodies.push(body);
        }
        if let Some(device) = &object.device {
            self.fit_device(id, device.as_ref());
        }
        Arc::make_mut(&mut self.roster).add(&object.id, id, None);
        Ok(id)
    }

    pub(super) fn check_name(
        &self,
        name: &str,
        swarm_size: Option<u32>,
        at: &At,
    ) -> Result<(), BuildError> {
        at.key("id").require(!name.is_empty(), "an id cannot be empty")?;
        if self.roster.is_free(name, swarm_size) {
            Ok(())
        } else {
            Err(at.key("id").error(Cause::RepeatedId(name.to_owned())))
        }
    }
}

fn steps(motion: &[Motion], repeats: bool, at: &At, c: f64) -> Result<Vec<Step>, BuildError> {
    let step = |(index, &motion): (usize, &Motion)| {
        let at = at.index(index);
        Ok(match motion {
            Motion::Coast(duration) => {
                Step::Thrust(DVec2::ZERO, at.key("coast").not_negative(duration)?)
            }
            Motion::Thrust(thrust, duration) => Step::Thrust(
                at.key("thrust").vector(thrust)?,
                at.key("for").not_negative(duration)?,
            ),
            Motion::Kick(velocity) => Step::Kick(at.key("kick").velocity(velocity, c)?),
        })
    };
    let steps = motion.iter().enumerate().map(step).collect::<Result<Vec<_>, BuildError>>()?;
    let duration = |step: &Step| if let Step::Thrust(_, duration) = step { *duration } else { 0.0 };
    let lasts = steps.iter().map(duration).sum::<f64>() >= 1e-3;
    at.require(lasts || !repeats, "a motion that repeats must last at least 0.001 s")?;
    Ok(steps)
}
