//! The colours, fonts and panel styles of the user interface.

use eframe::egui::{
    self, Color32, CornerRadius, FontId, Frame, Margin, Stroke, TextStyle, Theme, vec2,
};
use propertime_picture::BACKGROUND;

pub const BACKDROP: Color32 = Color32::from_rgb(BACKGROUND[0], BACKGROUND[1], BACKGROUND[2]);
pub const PANEL: Color32 = Color32::from_rgba_premultiplied(7, 11, 26, 240);
pub const BORDER: Color32 = Color32::from_rgb(38, 56, 96);
pub const TEXT: Color32 = Color32::from_rgb(226, 236, 255);
pub const MUTED: Color32 = Color32::from_rgb(140, 160, 200);
pub const CYAN: Color32 = Color32::from_rgb(90, 222, 255);
pub const GOLD: Color32 = Color32::from_rgb(255, 224, 110);
pub const GREEN: Color32 = Color32::from_rgb(130, 255, 170);
pub const RED: Color32 = Color32::from_rgb(255, 110, 120);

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
        visuals.selection.bg_fill = Color32::from_rgb(20, 74, 112);
        visuals.selection.stroke = Stroke::new(1.0, TEXT);
        visuals.slider_trailing_fill = true;
        (visuals.window_fill, visuals.window_stroke.color) = (Color32::from_rgb(9, 14, 32), BORDER);
        (visuals.extreme_bg_color, visuals.weak_text_color) =
            (Color32::from_rgb(2, 4, 12), Some(MUTED));
        visuals.widgets.noninteractive.fg_stroke.color = TEXT;
        visuals.widgets.noninteractive.bg_stroke.color = BORDER;
        for (widget, fill, edge) in [
            (&mut visuals.widgets.inactive, Color32::from_rgb(18, 28, 56), BORDER),
            (&mut visuals.widgets.hovered, Color32::from_rgb(24, 44, 84), CYAN),
            (&mut visuals.widgets.open, Color32::from_rgb(24, 44, 84), CYAN),
            (&mut visuals.widgets.active, Color32::from_rgb(20, 74, 112), CYAN),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) =
                (fill, fill, Stroke::new(1.0, edge));
            (widget.fg_stroke.color, widget.corner_radius) = (TEXT, CornerRadius::same(5));
        }
    });
}

/// The dark, translucent frame behind every read-out and menu.
pub fn panel() -> Frame {
    Frame::new()
        .fill(PANEL)
        .stroke(Stroke::new(1.0, BORDER))
        .corner_radius(9)
        .inner_margin(Margin::symmetric(14, 10))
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
                ui.label(egui::RichText::new(value).monospace().size(16.0).color(colour))
            });
            ui.end_row();
        }
    });
}
