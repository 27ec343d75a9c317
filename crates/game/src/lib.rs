//! The Proper Time game: a window, its input, and its screens. It holds no physics.

mod app;
mod bindings;
mod glow;
mod instruments;
mod lab;
mod play;
mod profile;
mod screen;
mod sound;
mod theme;
#[cfg(test)]
mod ui_tests;
mod words;

use propertime_level::{FileError, Level};

/// Why the game could not open.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WindowError {
    /// There is no desktop to open a window on.
    #[error("no display was found, so the game cannot open its window ({0})")]
    NoDisplay(String),
    /// There is a desktop, but nothing to draw with.
    #[error(
        "no graphics driver was found; the game needs Vulkan, Metal, DirectX 12 or OpenGL ({0})"
    )]
    NoGraphics(String),
    /// A level that is built in was refused.
    #[error(transparent)]
    Level(#[from] FileError),
}

/// Opens the window on `level`, or on the title screen, and returns when it is closed.
pub fn open(level: Option<Level>) -> Result<(), WindowError> {
    let mut app = app::App::new(level, profile::Profile::load(profile::usual_path()))?;
    let viewport = eframe::egui::ViewportBuilder::default()
        .with_inner_size([1280.0, 800.0])
        .with_min_inner_size([720.0, 480.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let create: eframe::AppCreator = Box::new(|creation| {
        theme::apply(&creation.egui_ctx);
        (app.speaker, app.pad) = (sound::Speaker::open(), play::Pad::open());
        Ok(Box::new(app))
    });
    eframe::run_native("Proper Time", options, create).map_err(|error| match error {
        eframe::Error::Wgpu(error) => WindowError::NoGraphics(error.to_string()),
        // The window library puts a place in its own source before the cause.
        error => WindowError::NoDisplay(
            error.to_string().rsplit(": ").next().unwrap_or_default().to_owned(),
        ),
    })
}
