//! What the page's script can call.

use crate::app::App;
use eframe::egui::{Context, FullOutput};
use propertime_level::{Level, Replay};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

thread_local! {
    static CONTEXT: RefCell<Option<Context>> = const { RefCell::new(None) };
    static WIDGETS: RefCell<Vec<serde_json::Value>> = const { RefCell::new(Vec::new()) };
}

/// Runs the game on `canvas`. It fails if there is neither WebGPU nor WebGL2.
#[wasm_bindgen]
pub async fn start(canvas: web_sys::HtmlCanvasElement) -> Result<(), JsValue> {
    let create: eframe::AppCreator = Box::new(|creation| {
        let app = App::start(&creation.egui_ctx);
        app.courier.follow_address(&creation.egui_ctx);
        CONTEXT.set(Some(creation.egui_ctx.clone()));
        Ok(Box::new(app))
    });
    eframe::WebRunner::new().start(canvas, eframe::WebOptions::default(), create).await
}

/// The hash that `propertime run` gives for these files' texts at world time `until`.
#[wasm_bindgen]
pub fn hash(level: &str, replay: &str, until: f64) -> Result<String, JsError> {
    let level = Level::parse("level", level)?;
    let mut world = level.world();
    Replay::parse("replay", replay, level.c())?.feed(&mut world)?;
    world.advance_to(until)?;
    Ok(format!("{:016x}", world.hash()))
}

/// As JSON, the text and the middle of each widget in the last frame, which a canvas hides from
/// scripts. The first call starts the noting, and so finds none.
#[wasm_bindgen]
pub fn widgets() -> String {
    CONTEXT.with_borrow(|context| {
        if let Some(context) = &context {
            context.enable_accesskit();
            context.request_repaint();
        }
    });
    WIDGETS.with_borrow(|widgets| serde_json::json!(widgets).to_string())
}

pub fn note_widgets(context: &Context, output: &FullOutput) {
    let Some(update) = &output.platform_output.accesskit_update else { return };
    let zoom = f64::from(context.zoom_factor());
    let widgets = update.nodes.iter().filter_map(|(_, node)| {
        let (text, area) = (node.label().or(node.value())?, node.bounds()?);
        let [x, y] = [area.x0 + area.x1, area.y0 + area.y1].map(|sum| 0.5 * zoom * sum);
        Some(serde_json::json!({ "text": text, "role": format!("{:?}", node.role()), "x": x, "y": y }))
    });
    WIDGETS.set(widgets.collect());
}
