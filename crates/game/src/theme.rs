//! The colours, fonts and panel styles of the user interface.

use eframe::egui::{
    self, Color32, CornerRadius, FontId, Frame, Margin, Stroke, TextStyle, Theme, vec2,
};
use propertime_picture::BACKGROUND;

pub const BACKDROP: Color32 = Color32::from_rgb(BACKGROUND[0], BACKGROUND[1], BACKGROUND[2]);
pub const PANEL: Color32 = Color32::from_rgba_premultiplied(22, 18, 36, 232);
pub const BORDER: Color32 = Color32::from_rgb(74, 64, 104);
pub const TEXT: Color32 = Color32::from_rgb(255, 246, 230);
pub const MUTED: Color32 = Color32::from_rgb(184, 174, 208);
pub const CYAN: Color32 = Color32::from_rgb(132, 216, 244);
pub const GOLD: Color32 = Color32::from_rgb(255, 210, 96);
pub const GREEN: Color32 = Color32::from_rgb(140, 240, 176);
pub const RED: Color32 = Color32::from_rgb(255, 122, 116);
pub const INK: Color32 = Color32::from_rgb(28, 21, 36);
const SELECTED: Color32 = Color32::from_rgb(112, 80, 60);
const HOVERED: Color32 = Color32::from_rgb(72, 60, 104);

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
        visuals.selection.bg_fill = SELECTED;
        visuals.selection.stroke = Stroke::new(1.0, TEXT);
        visuals.slider_trailing_fill = true;
        (visuals.window_fill, visuals.window_stroke.color) =
            (Color32::from_rgb(26, 22, 42), BORDER);
        (visuals.extreme_bg_color, visuals.weak_text_color) =
            (Color32::from_rgb(12, 10, 22), Some(MUTED));
        visuals.widgets.noninteractive.fg_stroke.color = TEXT;
        visuals.widgets.noninteractive.bg_stroke.color = BORDER;
        for (widget, fill, edge) in [
            (&mut visuals.widgets.inactive, Color32::from_rgb(50, 42, 78), BORDER),
            (&mut visuals.widgets.hovered, HOVERED, GOLD),
            (&mut visuals.widgets.open, HOVERED, GOLD),
            (&mut visuals.widgets.active, SELECTED, GOLD),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) =
                (fill, fill, Stroke::new(1.0, edge));
            (widget.fg_stroke.color, widget.corner_radius) = (TEXT, CornerRadius::same(7));
        }
    });
}

/// The dark, translucent frame behind every read-out and menu.
pub fn panel() -> Frame {
    Frame::new()
        .fill(PANEL)
        .stroke(Stroke::new(1.0, BORDER))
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

pub fn section(ui: &mut egui::Ui, name: &str) {
    ui.add_space(4.0);
    ui.label(egui::RichText::new(name).small().color(MUTED));
}

/// A table of (name, value, colour of the value) rows.
pub fn read_outs(
    ui: &mut egui::Ui,
    id: &str,
    rows: impl IntoIterator<Item = (String, String, Color32)>,
) {
    egui::Grid::new(id).num_columns(2).spacing([8.0, 1.0]).show(ui, |ui| {
        for (name, value, colour) in rows {
            ui.label(egui::RichText::new(name).size(14.0).color(MUTED));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.label(egui::RichText::new(value).monospace().size(15.0).color(colour))
            });
            ui.end_row();
        }
    });
}
