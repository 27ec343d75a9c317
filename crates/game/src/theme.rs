//! The colours, fonts and panel styles of the user interface.

use eframe::egui::{
    self, Color32, CornerRadius, FontId, Frame, Margin, Stroke, TextStyle, Theme, vec2,
};
use propertime_picture::BACKGROUND;
use std::cell::Cell;

thread_local! {
    /// Whether the interface on this thread is in projector mode.
    static IS_LIGHT: Cell<bool> = const { Cell::new(false) };
}

/// A colour of the interface: on the usual dark ground, and on a projector's white one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tone(Color32, Color32);

impl Tone {
    pub fn get(self) -> Color32 {
        if is_light() { self.1 } else { self.0 }
    }
}

impl From<Tone> for Color32 {
    fn from(tone: Tone) -> Self {
        tone.get()
    }
}

const fn rgb(red: u8, green: u8, blue: u8) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub const BACKDROP: Tone = Tone(rgb(BACKGROUND[0], BACKGROUND[1], BACKGROUND[2]), Color32::WHITE);
pub const PANEL: Tone = Tone(
    Color32::from_rgba_premultiplied(22, 18, 36, 232),
    Color32::from_rgba_premultiplied(238, 236, 242, 245),
);
pub const BORDER: Tone = Tone(rgb(74, 64, 104), rgb(128, 120, 148));
pub const TEXT: Tone = Tone(rgb(255, 246, 230), rgb(18, 14, 26));
pub const MUTED: Tone = Tone(rgb(184, 174, 208), rgb(74, 66, 94));
pub const CYAN: Tone = Tone(rgb(132, 216, 244), rgb(8, 88, 150));
pub const GOLD: Tone = Tone(rgb(255, 210, 96), rgb(138, 84, 0));
pub const GREEN: Tone = Tone(rgb(140, 240, 176), rgb(10, 108, 52));
pub const RED: Tone = Tone(rgb(255, 122, 116), rgb(184, 24, 24));
pub const INK: Tone = Tone(rgb(28, 21, 36), rgb(255, 255, 255));
const SELECTED: Tone = Tone(rgb(112, 80, 60), rgb(255, 208, 120));
const HOVERED: Tone = Tone(rgb(72, 60, 104), rgb(214, 208, 232));
const BUTTON: Tone = Tone(rgb(50, 42, 78), rgb(228, 225, 238));
const WINDOW: Tone = Tone(rgb(26, 22, 42), rgb(248, 247, 251));
const FIELD: Tone = Tone(rgb(12, 10, 22), rgb(255, 255, 255));
/// Over the parts of a room from which no news has come.
pub const FOG: Tone = Tone(rgb(14, 18, 34), rgb(226, 226, 234));

pub fn is_light() -> bool {
    IS_LIGHT.get()
}

/// The colours of diagrams and plots.
pub fn of_figures() -> propertime_picture::Theme {
    if is_light() { propertime_picture::Theme::Light } else { propertime_picture::Theme::Dark }
}

/// Turns projector mode on or off. Returns whether that is a change.
pub fn set_light(context: &egui::Context, is_light: bool) -> bool {
    IS_LIGHT.set(is_light);
    let theme = if is_light { Theme::Light } else { Theme::Dark };
    let has_changed = context.theme() != theme;
    if has_changed {
        context.set_theme(theme);
        apply_style(context);
    }
    has_changed
}

pub fn apply(context: &egui::Context) {
    let mut fonts = egui::FontDefinitions::empty();
    let files =
        [("Pretendard", propertime_picture::FONT), ("Hack", epaint_default_fonts::HACK_REGULAR)];
    fonts
        .font_data
        .extend(files.map(|(name, file)| (name.into(), egui::FontData::from_static(file).into())));
    fonts
        .families
        .insert(egui::FontFamily::Proportional, ["Pretendard", "Hack"].map(String::from).into());
    fonts
        .families
        .insert(egui::FontFamily::Monospace, ["Hack", "Pretendard"].map(String::from).into());
    context.set_fonts(fonts);
    context.set_theme(Theme::Dark);
    // A field commits its value on losing the focus. Have that happen on the press, before the
    // click or drag that follows it.
    context.options_mut(|options| {
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses
    });
    apply_style(context);
}

fn apply_style(context: &egui::Context) {
    context.all_styles_mut(|style| {
        for (kind, size) in [
            (TextStyle::Body, 16.0),
            (TextStyle::Button, 16.0),
            (TextStyle::Small, 13.0),
            (TextStyle::Heading, 26.0),
        ] {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
        style.interaction.selectable_labels = false;
        style.spacing.button_padding = vec2(12.0, 5.0);
        style.spacing.item_spacing = vec2(8.0, 6.0);
        let visuals = &mut style.visuals;
        visuals.selection.bg_fill = SELECTED.get();
        visuals.selection.stroke = Stroke::new(1.0, TEXT.get());
        visuals.slider_trailing_fill = true;
        (visuals.window_fill, visuals.window_stroke.color) = (WINDOW.get(), BORDER.get());
        (visuals.extreme_bg_color, visuals.weak_text_color) = (FIELD.get(), Some(MUTED.get()));
        visuals.widgets.noninteractive.fg_stroke.color = TEXT.get();
        visuals.widgets.noninteractive.bg_stroke.color = BORDER.get();
        for (widget, fill, edge) in [
            (&mut visuals.widgets.inactive, BUTTON.get(), BORDER.get()),
            (&mut visuals.widgets.hovered, HOVERED.get(), GOLD.get()),
            (&mut visuals.widgets.open, HOVERED.get(), GOLD.get()),
            (&mut visuals.widgets.active, SELECTED.get(), GOLD.get()),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) =
                (fill, fill, Stroke::new(1.0, edge));
            (widget.fg_stroke.color, widget.corner_radius) = (TEXT.get(), CornerRadius::same(7));
        }
    });
}

/// The translucent frame behind every read-out and menu.
pub fn panel() -> Frame {
    Frame::new()
        .fill(PANEL.get())
        .stroke(Stroke::new(1.0, BORDER.get()))
        .corner_radius(11)
        .inner_margin(Margin::symmetric(10, 7))
}

/// Whether the window is a phone's, upright or on its side.
pub fn is_small(context: &egui::Context) -> bool {
    is_narrow(context) || context.content_rect().height() < 520.0
}

/// Whether the window has room for one column only.
pub fn is_narrow(context: &egui::Context) -> bool {
    context.content_rect().width() < 640.0
}

/// Gives a dialog this width, or as much as the window has.
pub fn set_dialog_width(ui: &mut egui::Ui, width: f32) {
    ui.set_width(width.min(ui.ctx().content_rect().width() - 44.0));
}

/// Returns the id of the heading, which can name a widget to a screen reader.
pub fn section(ui: &mut egui::Ui, name: &str) -> egui::Id {
    ui.add_space(4.0);
    ui.label(egui::RichText::new(name).small().color(MUTED)).id
}

/// A table of (name, value, colour of the value) rows.
pub fn read_outs(
    ui: &mut egui::Ui,
    id: &str,
    rows: impl IntoIterator<Item = (String, String, impl Into<Color32>)>,
) {
    egui::Grid::new(id).num_columns(2).spacing([8.0, 1.0]).show(ui, |ui| {
        for (name, value, colour) in rows {
            ui.label(egui::RichText::new(name).size(14.0).color(MUTED.get()));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.label(egui::RichText::new(value).monospace().size(15.0).color(colour))
            });
            ui.end_row();
        }
    });
}
