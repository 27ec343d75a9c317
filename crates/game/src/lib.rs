//! The Proper Time game: a window, its input, and its screens. It holds no physics.

mod app;
mod bindings;
mod campaign;
mod glow;
mod play;
mod screen;
mod settings;
mod theme;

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

/// Opens the window on `level`, or on the game's own levels, and returns when it is closed.
pub fn open(level: Option<Level>) -> Result<(), WindowError> {
    let app = app::App::new(level)?;
    let viewport = eframe::egui::ViewportBuilder::default()
        .with_inner_size([1280.0, 800.0])
        .with_min_inner_size([720.0, 480.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let create: eframe::AppCreator = Box::new(|creation| {
        theme::apply(&creation.egui_ctx);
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
