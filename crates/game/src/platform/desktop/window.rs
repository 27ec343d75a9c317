//! The desktop entry point, which opens the game's window.

use crate::app::App;
use crate::platform::Store;
use crate::profile;
use propertime_level::{FileError, Link, Save, SaveError, Site};
use propertime_net::{Hello, RoomAddress};
use std::path::PathBuf;

/// Why the game could not open.
#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    /// There is no desktop to open a window on.
    #[error("no display was found, so the game cannot open its window ({0})")]
    NoDisplay(String),
    /// There is a desktop, but nothing to draw with.
    #[error(
        "no graphics driver was found; the game needs Vulkan, Metal, DirectX 12 or OpenGL ({0})"
    )]
    NoGraphics(String),
}

/// What the window opens on.
#[derive(Clone, Debug)]
pub enum Start {
    /// The title screen.
    Title,
    /// A level file, which is loaded again whenever it changes, and perhaps a replay of it.
    Play(PathBuf, Option<PathBuf>),
    /// What a link holds.
    Link(Link),
    /// The editor, on a file or on the work that was last left in it.
    Edit(Option<PathBuf>),
    /// The editor, on what a link holds.
    EditLink(Link),
    /// A room. With an empty name, the player's last one is used, or asked for.
    Join(RoomAddress, Hello),
}

/// The site that the player's links point to, if the settings or the build name one.
pub fn site() -> Result<Option<Site>, FileError> {
    // Leave a damaged save in place: the game moves it aside, and can tell the player so.
    let refusal = |cause: String| {
        FileError::new("the game's settings", cause + "; open the game, or name the site")
    };
    let parse =
        |text: Option<String>| text.map(|text| Save::parse(profile::FILE, &text)).transpose();
    let save = Store::for_user().read(profile::FILE).and_then(parse);
    let save = save.map_err(|error: SaveError| refusal(error.to_string()))?;
    profile::site_of(&save.unwrap_or_default()).map_err(|error| refusal(error.to_string()))
}

/// Opens the window, and returns when it is closed.
pub fn open(start: Start) -> Result<(), WindowError> {
    let viewport = eframe::egui::ViewportBuilder::default()
        .with_inner_size([1280.0, 800.0])
        .with_min_inner_size([360.0, 360.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let create: eframe::AppCreator = Box::new(|creation| {
        let mut app = App::start(creation);
        match start {
            Start::Title => {}
            Start::Join(address, hello) => app.open_lobby(Some(&address), hello),
            Start::Play(level, replay) => [Some(level), replay]
                .into_iter()
                .flatten()
                .for_each(|path| app.file_exchange.load(path)),
            Start::Link(link) => app.open_level_link(&link),
            Start::EditLink(link) => app.edit("link", &link.level, None, link.replay),
            Start::Edit(path) => {
                app.open_editor();
                if let Some(path) = path {
                    app.file_exchange.load(path);
                }
            }
        }
        Ok(Box::new(app))
    });
    eframe::run_native("Proper Time", options, create).map_err(|error| match error {
        eframe::Error::Wgpu(error) => WindowError::NoGraphics(error.to_string()),
        // The window library puts a place in its own source before the cause.
        error => WindowError::NoDisplay(
            match error.to_string().rsplit(": ").next().unwrap_or_default() {
                cause if cause.contains("xlib") => {
                    "libX11, libX11-xcb, libXcursor or libXi is not installed".into()
                }
                cause => cause.into(),
            },
        ),
    })
}
