//! Asteroids where light is slow: the window, the keys and the save file. The rules are in `game`.

mod game;

use game::{C, Controls, Game};
use macroquad::prelude::*;
use propertime::{Sight, World};
use std::error::Error;
use std::io::{ErrorKind, Write};

const SAVE_FILE: &str = "asteroids.world";
/// Metres from the ship to the top of the window.
const RANGE: f32 = 34.0;
/// The most vertices, or indices, that one draw call takes.
const BATCH: usize = 30_000;
const HELP: &str =
    "Arrows: fly   Space: fire   M: missile   V: change view   N: new game   Esc: quit";

fn window() -> macroquad::conf::Conf {
    macroquad::conf::Conf {
        miniquad_conf: Conf {
            window_title: "Asteroids".into(),
            window_width: 1280,
            window_height: 720,
            sample_count: 4,
            ..Default::default()
        },
        draw_call_vertex_capacity: BATCH + 1,
        draw_call_index_capacity: BATCH + 1,
        ..Default::default()
    }
}

#[macroquad::main(window)]
async fn main() {
    if let Err(error) = play().await {
        eprintln!("error: {error}");
        std::process::exit(1);
    }
}

async fn play() -> Result<(), Box<dyn Error>> {
    let mut game = match std::fs::read(SAVE_FILE) {
        Ok(bytes) => {
            Game::resume(World::restore(&bytes).map_err(|error| format!("{SAVE_FILE}: {error}"))?)?
        }
        Err(error) if error.kind() == ErrorKind::NotFound => Game::new()?,
        Err(error) => return Err(format!("{SAVE_FILE}: {error}").into()),
    };
    let (mut file, mut saved, mut sight) = (start_save(&mut game)?, get_time(), Sight::Seen);
    while !is_key_pressed(KeyCode::Escape) {
        if is_key_pressed(KeyCode::N) {
            game = Game::new()?;
            file = start_save(&mut game)?;
        }
        if is_key_pressed(KeyCode::V) {
            sight = if sight == Sight::Now { Sight::Seen } else { Sight::Now };
        }
        let controls = Controls {
            turn: f64::from(is_key_down(KeyCode::Left)) - f64::from(is_key_down(KeyCode::Right)),
            thrusts: is_key_down(KeyCode::Up),
            fires: is_key_down(KeyCode::Space),
            launches_missile: is_key_pressed(KeyCode::M),
        };
        game.step(f64::from(get_frame_time().min(0.1)), controls)?;
        if get_time() > saved + 2.0 {
            file.write_all(&game.world.save_increment()?)?;
            saved = get_time();
        }
        draw(&game, sight)?;
        next_frame().await;
    }
    Ok(file.write_all(&game.world.save_increment()?)?)
}

/// Writes the game so far in the place of the old save, and returns the file to append to.
fn start_save(game: &mut Game) -> Result<std::fs::File, Box<dyn Error>> {
    let draft = format!("{SAVE_FILE}.new");
    let mut file = std::fs::File::create(&draft)?;
    file.write_all(&game.world.save_increment()?)?;
    std::fs::rename(draft, SAVE_FILE)?;
    Ok(file)
}

fn draw(game: &Game, sight: Sight) -> Result<(), Box<dyn Error>> {
    let (middle, scale) =
        (0.5 * vec2(screen_width(), screen_height()), 0.5 * screen_height() / RANGE);
    let mesh = game.picture(sight, f64::from(1.0 / scale))?;
    clear_background(Color::from_rgba(8, 10, 22, 255));
    // macroquad's indices have 16 bits, so each batch gets vertices of its own.
    for batch in mesh.indices.chunks(BATCH) {
        let vertex = |&index: &u32| {
            let propertime::Vertex { position: [x, y], colour, .. } = mesh.vertices[index as usize];
            Vertex::new(middle.x + x * scale, middle.y - y * scale, 0.0, 0.0, 0.0, colour.into())
        };
        draw_mesh(&Mesh {
            vertices: batch.iter().map(vertex).collect(),
            indices: (0..batch.len() as u16).collect(),
            texture: None,
        });
    }
    let ((score, shield), ship) = (game.standing(), game.world.state(game.ship)?);
    let clocks = format!(
        "{:.2} c   your clock {:.1} s   the field's {:.1} s",
        ship.velocity.length() / C,
        ship.tau,
        game.world.time()
    );
    let view =
        if sight == Sight::Now { "as it is now, for you" } else { "as its light reaches you" };
    draw_text(
        format!("Score {score}   Shield {}", "#".repeat(shield as usize)),
        20.0,
        36.0,
        32.0,
        WHITE,
    );
    draw_text(format!("{clocks}   shown {view}"), 20.0, 62.0, 16.0, LIGHTGRAY);
    draw_text(HELP, 20.0, screen_height() - 20.0, 16.0, GRAY);
    Ok(())
}
