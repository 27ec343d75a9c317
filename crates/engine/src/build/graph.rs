//! Checks the points, edges and spin of an object, and makes its graph.

use super::reach::{key_times, measure};
use crate::DVec2;
use crate::common::{BuildError, Cause, KeyPath};
use crate::describe::{BodyKind, Edge, Object, Repeat};
use crate::shape::{Graph, GraphEdge, Keyframes, Lerp, Outline};
use std::collections::BTreeMap;

/// The relative tolerance between an edge's `length` and its points' distance, which allows for a
/// length typed with about six digits.
const WEIGHT_TOLERANCE: f64 = 1e-5;
/// A semicircle's chord may come out a rounding error longer than its diameter.
const DIAMETER_TOLERANCE: f64 = 1e-9;
/// A limit on the keyframes at the ends of all edges, because each edge is checked at every one of its
/// own.
const MAX_KEYS_AT_ENDS: usize = 20_000;

/// The object's rates of spin.
pub fn build_spin(object: &Object, at: &KeyPath, c: f64) -> Result<Keyframes<f64>, BuildError> {
    let spin = keyframes(
        &object.spin,
        object.repeats.contains(&Repeat::Spin),
        &at.key("spin"),
        KeyPath::finite,
    )?;
    let fastest_spin = spin.keys().iter().map(|key| key.1.abs()).fold(0.0, f64::max);
    at.key("spin").below_light(
        "the rim moves at",
        fastest_spin * object.radius.unwrap_or(0.0),
        c,
    )?;

    Ok(spin)
}

/// The object's graph, or `None` if it has no points. `spin` counts as scripted unless it `turns`.
pub fn build_graph(
    object: &Object,
    (spin, turns): (&Keyframes<f64>, bool),
    at: &KeyPath,
    c: f64,
) -> Result<Option<Graph>, BuildError> {
    let repeats = |part| object.repeats.contains(&part);
    let mut indices = BTreeMap::new();
    let mut points = Vec::new();
    for (name, path) in &object.points {
        let at = at.key("points").key(name);
        if indices.insert(name.as_str(), points.len()).is_some() {
            return Err(at.error(Cause::RepeatedId(name.clone())));
        }
        points.push(keyframes(path, repeats(Repeat::Points), &at, KeyPath::vector)?);
    }
    let mut incident = vec![Vec::new(); points.len()];
    let (mut edges, mut keys_at_ends) = (Vec::new(), 0);
    for (index, edge) in object.edges.iter().enumerate() {
        let at = at.key("edges").index(index);
        let end = |key, name: &String| {
            let unknown = || at.key(key).error(Cause::UnknownPoint(name.clone()));
            indices.get(name.as_str()).copied().ok_or_else(unknown)
        };
        let (from, to) = (end("from", &edge.from)?, end("to", &edge.to)?);
        at.key("to").require(from != to, "an edge needs two different points")?;
        keys_at_ends += points[from].keys().len() + points[to].keys().len() - 2;
        at.require(
            keys_at_ends <= MAX_KEYS_AT_ENDS,
            "the ends of an object's edges have at most 20,000 keyframes, counted for each edge",
        )?;
        if object.body != BodyKind::Elastic {
            check_rigid_edge(edge, [&points[from], &points[to]], &at)?;
        }
        incident[from].push(index);
        incident[to].push(index);
        edges.push(GraphEdge { from, to, radius: edge.radius, outside: 0.0 });
    }
    if points.is_empty() {
        return Ok(None);
    }
    let mut graph = Graph {
        names: object.points.iter().map(|(name, _)| name.clone()).collect(),
        points,
        edges,
        incident,
        loops: Vec::new(),
        outline: Outline::default(),
        reach: 0.0,
        inner_speed: 0.0,
        solid: object.sensor
            || object.solid_edges.or(object.solid).unwrap_or(
                object.filled || object.radius.is_some() || object.body != BodyKind::Scripted,
            ),
    };
    measure(&mut graph, spin, at, c)?;
    if turns {
        measure(&mut graph, &Keyframes::new(vec![(0.0, 0.0)], false), at, c)?;
    }
    find_outsides(&mut graph);
    graph.outline = Outline::of(&graph);
    Ok(Some(graph))
}

fn keyframes<T: Lerp>(
    keys: &[(f64, T)],
    repeats: bool,
    at: &KeyPath,
    check: fn(&KeyPath, T) -> Result<T, BuildError>,
) -> Result<Keyframes<T>, BuildError> {
    at.require(!keys.is_empty(), "this list needs at least one entry")?;
    for (index, &(tau, value)) in keys.iter().enumerate() {
        let at = if keys.len() > 1 { at.index(index) } else { at.clone() };
        check(&at, value)?;
        at.key("tau").finite(tau)?;
        let in_order = index == 0 || keys[index - 1].0 < tau;
        at.key("tau").require(in_order, "each `tau` must be later than the one before")?;
    }
    let closes = keys[0].1 == keys[keys.len() - 1].1;
    at.require(
        closes || !repeats,
        "to repeat, the last entry must have the same value as the first",
    )?;
    Ok(Keyframes::new(keys.to_vec(), repeats))
}

fn check_rigid_edge(
    edge: &Edge,
    ends: [&Keyframes<DVec2>; 2],
    at: &KeyPath,
) -> Result<(), BuildError> {
    for (key, value) in
        [("stiffness", edge.stiffness), ("damping", edge.damping), ("breaks_at", edge.breaks_at)]
    {
        at.key(key)
            .require(value.is_none(), "only an edge of a `body = \"elastic\"` takes this")?;
    }
    // The distance between two points that move in straight lines is greatest at a key.
    for tau in key_times(&ends) {
        let distance = ends[0].at(tau).0.distance(ends[1].at(tau).0);
        if let Some(weight) = edge.length
            && (at.key("length").positive(weight)? - distance).abs() > WEIGHT_TOLERANCE * weight
        {
            return Err(at
                .key("length")
                .error(Cause::WeightContradictsPoints { weight, distance }));
        }
        if let Some(radius) = edge.radius {
            let diameter = 2.0 * at.key("radius").finite(radius)?.abs();
            if distance > diameter * (1.0 + DIAMETER_TOLERANCE) || diameter == 0.0 {
                return Err(at
                    .key("radius")
                    .error(Cause::ChordExceedsDiameter { chord: distance, diameter }));
            }
        }
    }
    Ok(())
}

/// Marks the outer side of each edge of a plain loop, whichever way round its edges are written.
fn find_outsides(graph: &mut Graph) {
    let mut visited = vec![false; graph.edges.len()];
    for first in 0..graph.edges.len() {
        let (mut edge, mut point) = (first, graph.edges[first].from);
        let (mut ring, mut area) = (Vec::new(), 0.0);
        while !visited[edge] && graph.incident[point].len() == 2 {
            visited[edge] = true;
            let GraphEdge { from, to, .. } = graph.edges[edge];
            let direction = if from == point { 1.0 } else { -1.0 };
            let curve = graph.curve(edge, 0.0);
            let middle = curve.at(0.5).0;
            area += direction * (curve.from.perp_dot(middle) + middle.perp_dot(curve.to));
            ring.push((edge, direction));
            point = if from == point { to } else { from };
            edge = graph.incident[point].iter().copied().find(|&next| next != edge).unwrap_or(edge);
        }
        if edge == first && ring.len() > 1 && area != 0.0 {
            for &(edge, direction) in &ring {
                graph.edges[edge].outside = -direction * area.signum();
            }
            graph
                .loops
                .push(ring.into_iter().map(|(edge, direction)| (edge, direction > 0.0)).collect());
        }
    }
}
