//! What a room accepts. Times are in seconds.

/// Bytes in a message from a client.
pub const MESSAGE_SIZE: usize = 4096;
/// Messages that a client may send each second.
pub const MESSAGE_RATE: f64 = 60.0;
/// Messages that a client may send in one burst, as after a stall of the network.
pub const MESSAGE_BURST: f64 = 240.0;
/// Characters in a player's name.
pub const NAME_LENGTH: usize = 24;
/// Characters in a room's name.
pub const ROOM_NAME_LENGTH: usize = 40;
/// Players in one room, including disconnected ones who may still come back.
pub const PLAYERS: usize = 2000;
/// Bodies in a room's level.
pub const BODIES: usize = 2000;
/// How far ahead of the room's time an input may be dated.
pub const EARLY: f64 = 2.0;
/// How far behind the room's time an input may be dated. A late input takes effect on arrival.
pub const LATE: f64 = 30.0;
/// A client that has said nothing for this long, or is this far behind in its reading, is dropped.
pub const SILENCE: f64 = 10.0;
/// How long a disconnected player's ship coasts on. Then it is put away until the player comes back.
pub const ABSENCE: f64 = 300.0;
/// The time between two shots, on the ship's own clock. A shot that comes sooner is ignored.
pub const RELOAD: f64 = 0.5;
/// Waypoints in a ship's route.
pub const WAYPOINTS: usize = 12;
/// How far from the ship a waypoint may be, in units of the level's `range`.
pub const WAYPOINT_DISTANCE: f64 = 20.0;
/// Throws of the hook and routes that a ship may have in each second, and at once. Further ones are ignored.
pub const COSTLY_RATE: f64 = 5.0;
/// Steps in the plan of one of a pair.
pub const PLAN_STEPS: usize = 100;
/// Inputs of one of a pair in one play, where each waypoint counts as one.
pub const INPUTS: usize = 20_000;
/// How far behind the play's time one of a pair may still give or withdraw an input.
pub const REVISION: f64 = 4.0;
/// A pair's clocks are held while either has answered nothing newer than this.
pub const LAG: f64 = 2.0;
/// Clients that watch a pair.
pub const WATCHERS: usize = 200;
/// The cap on a measured round trip. A longer trip gets data sent further ahead of its light, so without
/// a cap a client could see ahead by faking latency.
pub const ROUND_TRIP: f64 = 0.6;

/// Whether `name` can be a room's: letters, digits, `-` and `_`, all ASCII.
pub fn is_room_name(name: &str) -> bool {
    (1..=ROOM_NAME_LENGTH).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

/// Whether `name` can be a player's: not blank or too long, and with no control or bidi characters.
pub fn is_player_name(name: &str) -> bool {
    let steers = |letter: char| {
        letter.is_control()
            || matches!(letter, '\u{200b}' | '\u{200e}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    !name.trim().is_empty() && name.chars().count() <= NAME_LENGTH && !name.contains(steers)
}
