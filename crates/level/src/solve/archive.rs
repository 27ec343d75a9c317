//! The plays that are worth going on from. They are sorted into stages by what they have brought about, and within
//! a stage each kind of situation keeps the play that got there soonest.

use super::plan::Step;
use super::run::{Mark, Run};
use super::survey::Survey;
use fastrand::Rng;
use propertime::{DVec2, ObjectId, State, Who};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Weak};

const MOST_STAGES: usize = 400;
const MOST_SITUATIONS: usize = 4000;
/// Copies of the world are kept up to this many objects and pieces of worldline in all. An older play is run again.
const MOST_KEPT: usize = 300_000;
/// An object weighs on that as much as this many pieces.
const OBJECT_WEIGHT: usize = 8;

/// A play, as its last step and the play before that.
#[derive(Debug)]
pub struct Node {
    pub before: Option<(Arc<Node>, Step)>,
    pub run: Weak<Run>,
    pub length: usize,
}

/// One aspect of a play: which it is, whose, and its rough value.
type Situation = (u8, usize, [i32; 3]);

#[derive(Debug)]
struct Slot {
    node: Arc<Node>,
    /// Lower is better.
    rank: f64,
    picks: u32,
}

#[derive(Debug, Default)]
struct Stage {
    weight: f64,
    /// The effort that has been spent on going on from it.
    effort: f64,
    places: BTreeMap<Situation, usize>,
    slots: Vec<Slot>,
    /// The places in `slots` of the plays that came nearest to each want.
    nearest: Vec<usize>,
}

#[derive(Debug, Default)]
pub struct Archive {
    places: BTreeMap<(BTreeSet<Mark>, Vec<Option<ObjectId>>), usize>,
    stages: Vec<Stage>,
    kept: VecDeque<(Arc<Run>, usize)>,
    kept_weight: usize,
}

/// A play to go on from.
pub struct Pick {
    pub stage: usize,
    pub node: Arc<Node>,
    /// Whether it came nearest to a want, so that a small change may get there.
    pub is_near: bool,
}

const NEAREST: u8 = 0;

fn situations(survey: &Survey, run: &Run) -> Vec<Situation> {
    let (world, mut found) = (&run.world, vec![(1, 0, [0; 3])]);
    let cell = |state: &State, parts: f64, third: f64| {
        let at = ((state.position - survey.bounds[0]) * (parts / survey.size))
            .clamp(DVec2::splat(-2.0), DVec2::splat(parts + 2.0));
        [at.x, at.y, third].map(|value| value.floor() as i32)
    };
    let pilots = world.pilots().map(|pilot| pilot.id());
    for (index, id) in pilots.chain(survey.free.iter().take(6).map(|thing| thing.id)).enumerate() {
        let Ok(state) = world.state(id) else { continue };
        let (speed, lag) = (
            10.0 * state.velocity.length() / survey.light,
            (world.time() - state.tau) / survey.horizon,
        );
        let heading = [speed.ceil(), (1.27 * state.velocity.to_angle()).round(), 0.0];
        let aspects = [
            cell(&state, 20.0, f64::from(speed > 0.1)),
            heading.map(|value| value as i32),
            cell(&state, 3.0, 24.0 * lag.clamp(-2.0, 2.0)),
            cell(&state, 3.0, 4.0 * (world.time() / (25.0 * survey.beat)).ln_1p()),
            cell(&state, 3.0, 0.5 + 5.0 * state.frame.turn.to_angle()),
        ];
        found.extend((2..).zip(aspects).map(|(aspect, value)| (aspect, index, value)));
    }
    found
}

impl Archive {
    /// Keeps a play wherever it is the best so far, and returns it as a node. One that is lost counts only for how
    /// near it came.
    pub fn offer(
        &mut self,
        survey: &Survey,
        run: &Run,
        before: Option<(Arc<Node>, Step)>,
        is_lost: bool,
    ) -> Arc<Node> {
        let length = before.as_ref().map_or(0, |before| before.0.length + 1);
        let loads: Vec<_> = run.world.pilots().map(|pilot| pilot.load()).collect();
        let (key, fresh) = ((run.marks.clone(), loads), self.stages.len());
        let index = match self.places.get(&key) {
            Some(&index) => index,
            None if fresh == MOST_STAGES || is_lost => {
                return Arc::new(Node { before, run: Weak::new(), length });
            }
            None => *self.places.entry(key).or_insert(fresh),
        };
        if index == fresh {
            self.stages.push(Stage { weight: weight(run), ..Stage::default() });
        }
        let age = run
            .world
            .pilot(Who::Player)
            .and_then(|pilot| run.world.clock(pilot.id()).ok())
            .unwrap_or(0.0);
        let cost = (age + 4.0 * survey.beat * length as f64) / survey.horizon;
        let wants = run.shortfalls.iter().enumerate().filter(|want| want.1.is_finite());
        let wants =
            wants.map(|(want, shortfall)| ((NEAREST, want, [0; 3]), shortfall + 0.02 * cost));
        let stage = &mut self.stages[index];
        let is_best = |(situation, rank): &(Situation, f64)| match stage.places.get(situation) {
            Some(&place) => *rank < stage.slots[place].rank,
            None => stage.slots.len() < MOST_SITUATIONS,
        };
        let situations = if is_lost { Vec::new() } else { situations(survey, run) };
        let ranked = situations.into_iter().map(|situation| (situation, cost));
        let won: Vec<_> = ranked.chain(wants).filter(is_best).collect();
        let copy = (!won.is_empty() && !is_lost).then(|| Arc::new(run.clone()));
        let node = Arc::new(Node {
            before,
            run: copy.as_ref().map_or(Weak::new(), Arc::downgrade),
            length,
        });
        for (situation, rank) in won {
            let place = *stage.places.entry(situation).or_insert(stage.slots.len());
            if let Some(slot) = stage.slots.get_mut(place) {
                *slot = Slot { node: node.clone(), rank, picks: slot.picks / 2 };
            } else {
                stage.nearest.extend((situation.0 == NEAREST).then_some(place));
                stage.slots.push(Slot { node: node.clone(), rank, picks: 0 });
            }
        }
        copy.into_iter().for_each(|copy| self.keep(copy));
        node
    }

    fn keep(&mut self, run: Arc<Run>) {
        let pieces = |id| run.world.worldline(id).map_or(0, |worldline| worldline.piece_count());
        let weight = run.world.objects().map(|id| OBJECT_WEIGHT + pieces(id)).sum();
        self.kept.push_back((run, weight));
        self.kept_weight += weight;
        while let Some((_, oldest)) = self.kept.pop_front_if(|_| self.kept_weight > MOST_KEPT) {
            self.kept_weight -= oldest;
        }
    }

    /// Picks from the stage that has had the least effort for its weight.
    pub fn pick(&mut self, rng: &mut Rng) -> Option<Pick> {
        let share = |stage: &Stage| stage.effort / stage.weight;
        let (index, stage) =
            self.stages.iter_mut().enumerate().min_by(|a, b| share(a.1).total_cmp(&share(b.1)))?;
        let (place, is_near) = match rng.u8(..10) {
            0..3 if !stage.nearest.is_empty() => {
                (stage.nearest[rng.usize(..stage.nearest.len())], true)
            }
            // The first slot has the play that reached the stage soonest.
            3..5 => (0, false),
            _ => (
                (0..3)
                    .map(|_| rng.usize(..stage.slots.len()))
                    .min_by_key(|&place| stage.slots[place].picks)?,
                false,
            ),
        };
        stage.slots[place].picks += 1;
        Some(Pick { stage: index, node: stage.slots[place].node.clone(), is_near })
    }

    pub fn charge(&mut self, stage: usize, effort: u64) {
        self.stages[stage].effort += effort as f64;
    }
}

/// A stage that has brought more about gets more of the effort.
fn weight(run: &Run) -> f64 {
    let is_wanted = |id| {
        run.world.goals().iter().any(|goal| goal.input.as_deref() == Some(&run.world.name(id)))
    };
    let worth = |mark: &Mark| match *mark {
        Mark::Goal(_) => 3.0,
        Mark::Switched(id, true) if is_wanted(id) => 3.0,
        _ => 0.5,
    };
    (1.5 + run.marks.iter().map(worth).sum::<f64>()).powi(2)
}
