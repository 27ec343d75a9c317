//! Sound. Every pitch is multiplied by the Doppler factor of the light from the same event, so the
//! ear hears what the eye sees.

mod mixer;
mod music;
mod output;

pub use mixer::{Mixer, Tone};
pub use output::AudioOutput;

use propertime::{DVec2, Event, Fate, Happening, Sight, View, World};
use propertime_level::{Looks, Symbol};

/// Sounds fall to half their loudness at this many metres.
const HALF_LOUDNESS_DISTANCE: f64 = 14.0;

/// Turns what happens in a world into tones, each when its light reaches the listener.
#[derive(Debug, Default)]
pub struct SoundEffects {
    /// The sounds whose light has not yet reached the listener, each with the event that made it.
    pending: Vec<(Event, Tone)>,
    /// The sounds of a win or a loss, which wait for nothing.
    at_once: Vec<Tone>,
}

fn loudness_at(position: DVec2) -> f64 {
    (1.0 + (position.length() / HALF_LOUDNESS_DISTANCE).powi(2)).recip()
}

impl SoundEffects {
    /// Queues the sound of a happening, if it has one.
    pub fn queue(&mut self, world: &World, happening: &Happening) {
        let at =
            |id: Option<_>| id.and_then(|id| world.state(id).ok()).map(|state| state.frame.origin);
        let (event, pitch, loudness) = match *happening {
            Happening::Contact(contact) => {
                (Some(contact.event), 190.0, (0.08 * contact.impulse.length().sqrt()).min(0.4))
            }
            Happening::Snapped(event) => (Some(event), 900.0, 0.4),
            Happening::Switched(id, on, _) => (at(Some(id)), if on { 660.0 } else { 440.0 }, 0.2),
            Happening::GoalReached(_) => (at(world.player()), 880.0, 0.4),
            Happening::Decided(outcome) => {
                let chord: &[_] = if outcome.fate == Fate::Won {
                    &[440.0, 554.4, 659.3]
                } else {
                    &[110.0, 116.5]
                };
                return self
                    .at_once
                    .extend(chord.iter().map(|&pitch| Tone { pitch, loudness: 0.25 }));
            }
            _ => return,
        };
        if self.pending.len() < 64 {
            self.pending.extend(event.map(|event| (event, Tone { pitch, loudness })));
        }
    }

    /// Plays the queued sounds whose light has arrived, and sets the sustained tones of the
    /// player's thrust, the next goal and lit lamps.
    pub fn play(&mut self, view: &View, looks: &Looks, mixer: &mut Mixer) {
        debug_assert_eq!(view.sight(), Sight::Seen);
        let world = view.world();
        self.at_once.drain(..).for_each(|tone| mixer.play_once(tone));
        self.pending.retain(|&(event, tone)| match view.place(event.position) {
            Some(place) if place.time >= event.time => {
                mixer.play_once(tone.shifted(place.doppler, loudness_at(place.position)));
                false
            }
            place => place.is_some(),
        });
        let thrust = world
            .player()
            .and_then(|player| world.state(player).ok())
            .is_some_and(|state| state.thrust != DVec2::ZERO);
        let goal = world.next_goal().and_then(|goal| view.place(goal.position));
        let is_lamp = |id: &_| looks.object(world, *id).symbol == Some(Symbol::Lamp);
        let lamps = world
            .objects()
            .filter(is_lamp)
            .filter_map(|id| view.object(id))
            .map(|lamp| (lamp.centre().filter(|_| lamp.is_on()), 440.0));
        let heard = [(goal, 330.0)].into_iter().chain(lamps).map(|(source, pitch)| {
            source.map_or(Tone { pitch, loudness: 0.0 }, |source| {
                Tone { pitch, loudness: 0.07 }.shifted(source.doppler, loudness_at(source.position))
            })
        });
        mixer.set_sustained(
            [Tone { pitch: 70.0, loudness: if thrust { 0.14 } else { 0.0 } }]
                .into_iter()
                .chain(heard),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use propertime::{Goal, Player};

    #[test]
    fn a_goal_that_is_approached_at_0_6c_hums_an_octave_higher() {
        let pitch = |speed: f64| {
            let world = World::builder(10.0)
                .player(Player::new().object(|body| body.velocity([speed, 0.0])))
                .goal(Goal::new([5.0, 0.0]))
                .build()
                .unwrap();
            let mut mixer = Mixer::default();
            mixer.volume = 1.0;
            SoundEffects::default().play(
                &world.view(world.player().unwrap(), Sight::Seen).unwrap(),
                &Looks::default(),
                &mut mixer,
            );
            let second: Vec<_> = (0..96_000).map(|_| mixer.sample(48_000.0)).skip(48_000).collect();
            second.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count()
        };
        assert!(pitch(0.0).abs_diff(330) <= 1 && pitch(6.0).abs_diff(660) <= 1);
    }
}
