//! Finds the pieces that a puzzle could do without.

use crate::solve::BlindPlay;
use crate::{Level, Replay};
use propertime::{BodyKind, World};

/// The lists in a level file that hold its pieces.
const LISTS: [&str; 6] = ["object", "swarm", "wall", "pit", "rope", "hinge"];
/// Only so many pieces are tried.
const MOST_PIECES: usize = 64;

/// Whether an entry of a list has a part in the play. A sign has none, and the room is not a piece.
fn is_piece(world: &World, (list, index): (&str, usize), id: Option<&str>) -> bool {
    let view = world.snapshot();
    match (list, id.and_then(|id| view.object(world.id(id).ok()?))) {
        ("object", Some(object)) => {
            object.has_device()
                || object.is_solid()
                || object.radius().is_some()
                || object.kind() != BodyKind::Scripted
        }
        ("wall", _) => {
            let start = world.player().and_then(|player| world.state(player).ok());
            let is_round_start = |path: &[_]| {
                start.is_some_and(|start| crate::place::contains(path, start.position))
            };
            world.walls().get(index).is_some_and(|wall| !wall.closed || !is_round_start(&wall.path))
        }
        _ => true,
    }
}

impl Level {
    /// Names each piece without which `replay` still wins, and the level is no easier. It is easier if blind play wins
    /// more often than `blind_wins`, or if it gains a [Newtonian win](Self::has_newtonian_win).
    pub fn spare_pieces(
        &self,
        replay: &Replay,
        blind_wins: u32,
        has_newtonian_win: bool,
    ) -> Vec<String> {
        let (world, mut table) =
            (self.world(), toml::from_str::<toml::Table>(self.source()).unwrap_or_default());
        table.remove("proof");
        let entries = LISTS.into_iter().flat_map(|list| {
            let entries =
                table.get(list).and_then(toml::Value::as_array).into_iter().flatten().enumerate();
            entries.map(move |(index, entry)| {
                ((list, index), entry.get("id").and_then(toml::Value::as_str))
            })
        });
        // A piece that another refers to cannot be left out.
        let without = |(list, index): (&str, usize)| {
            let mut table = table.clone();
            table.get_mut(list)?.as_array_mut()?.remove(index);
            Level::parse("", &table.to_string()).ok()
        };
        // Blind play aims at other things when one is gone, so its count varies by chance.
        let most_by_chance = f64::from(blind_wins) + 3.0 * f64::from(blind_wins).sqrt();
        let is_no_loss = |level: Level| {
            level.is_won_by(replay)
                && f64::from(BlindPlay::new(&level).finish()) <= most_by_chance
                && (has_newtonian_win || !level.has_newtonian_win())
        };
        let pieces = entries.filter(|&(entry, id)| is_piece(&world, entry, id)).take(MOST_PIECES);
        let name = |((list, index), id): ((&str, usize), Option<&str>)| {
            id.map_or(format!("{list} {}", index + 1), str::to_owned)
        };
        pieces.filter(|piece| without(piece.0).is_some_and(is_no_loss)).map(name).collect()
    }
}
