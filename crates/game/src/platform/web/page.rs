//! What the page's script can call.

use super::{clipboard, document, listen, window};
use crate::app::App;
use eframe::egui::{Context, Event, FullOutput, RawInput};
use propertime_level::{Level, Replay};
use std::cell::{Cell, RefCell};
use wasm_bindgen::prelude::*;

thread_local! {
    static CANVAS: Cell<Option<web_sys::HtmlCanvasElement>> = const { Cell::new(None) };
    static CONTEXT: RefCell<Option<Context>> = const { RefCell::new(None) };
    static FOCUS_CHANGES: Cell<Vec<bool>> = const { Cell::new(Vec::new()) };
    static WIDGETS: RefCell<Vec<serde_json::Value>> = const { RefCell::new(Vec::new()) };
}

/// Runs the game on `canvas`. It fails if there is neither WebGPU nor WebGL2. If the graphics are lost
/// later, as when a phone runs short of memory, the canvas gets a `graphicslost` event.
#[wasm_bindgen]
pub async fn start(canvas: web_sys::HtmlCanvasElement) -> Result<(), JsValue> {
    let create: eframe::AppCreator = Box::new(|creation| {
        let app = App::start(creation);
        app.file_exchange.follow_address(&creation.egui_ctx);
        CONTEXT.set(Some(creation.egui_ctx.clone()));
        if let Some(graphics) = &creation.wgpu_render_state {
            graphics.device.set_device_lost_callback(|_, _| report_lost_graphics());
        }
        Ok(Box::new(app))
    });
    CANVAS.set(Some(canvas.clone()));
    listen(&canvas, "webglcontextlost", |_| report_lost_graphics());
    let runner = eframe::WebRunner::new();
    runner.start(canvas, eframe::WebOptions::default(), create).await?;
    clipboard::fill_copy_events();
    // eframe follows only the focus within the page, which stays on the canvas through an Alt-Tab.
    for (name, has_focus) in [("blur", false), ("focus", true)] {
        listen(&window(), name, move |_| {
            FOCUS_CHANGES.set([FOCUS_CHANGES.take(), vec![has_focus]].concat());
            wake();
        });
    }
    listen(&window(), "gamepadconnected", |_| wake());
    // Bookmark the play when the page is hidden, since a phone may then discard it without warning.
    for (target, name) in [(&**window(), "pagehide"), (&***document(), "visibilitychange")] {
        let runner = runner.clone();
        listen(target.unchecked_ref(), name, move |_| {
            runner.app_mut::<App>().iter().for_each(|app| app.save_bookmark())
        });
    }
    Ok(())
}

fn wake() {
    CONTEXT.with_borrow(|context| context.iter().for_each(Context::request_repaint));
}

fn report_lost_graphics() {
    if let (Some(canvas), Ok(event)) = (CANVAS.take(), web_sys::Event::new("graphicslost")) {
        let _ = canvas.dispatch_event(&event);
    }
}

/// Adds the browser window's focus changes to the frame's events.
pub fn add_focus_events(input: &mut RawInput) {
    input.events.extend(FOCUS_CHANGES.take().into_iter().map(Event::WindowFocused));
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

/// For browser tests, which cannot look into a canvas: the text, role and centre of each widget in
/// the last frame, as JSON. The first call turns the recording on, and so returns none.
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

pub fn record_widgets(context: &Context, output: &FullOutput) {
    let Some(update) = &output.platform_output.accesskit_update else { return };
    let zoom = f64::from(context.zoom_factor());
    let widgets = update.nodes.iter().filter_map(|(_, node)| {
        let (text, area) = (node.label().or(node.value())?, node.bounds()?);
        let [x, y] = [area.x0 + area.x1, area.y0 + area.y1].map(|sum| 0.5 * zoom * sum);
        Some(serde_json::json!({ "text": text, "role": format!("{:?}", node.role()), "x": x, "y": y }))
    });
    WIDGETS.set(widgets.collect());
}

/// A screen reader cannot look into a canvas, so the widget that has just been focused or changed is described beside it.
pub fn announce_focus(context: &Context, output: &FullOutput) {
    let Some(event) = output.platform_output.events.last() else { return };
    // Only the tree of widgets knows which label names a slider or a field.
    context.enable_accesskit();
    let label = output.platform_output.accesskit_update.as_ref().and_then(|update| {
        let node = |id| update.nodes.iter().find(|node| node.0 == id).map(|node| &node.1);
        let label = node(*node(update.focus)?.labelled_by().first()?)?;
        label.label().or(label.value())
    });
    let description = event.widget_info().description();
    super::set_text(
        "control",
        &label.map_or(description.clone(), |label| format!("{label}: {description}")),
    );
}
