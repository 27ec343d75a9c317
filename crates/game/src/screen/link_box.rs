//! The part of the Share dialog that makes a link.

use crate::platform;
use crate::profile::{Profile, site_of};
use crate::theme::{GOLD, GREEN, MUTED, RED};
use crate::words::Words;
use eframe::egui::{Response, RichText, TextEdit, Ui};
use propertime_level::{Link, LinkError, Site};

pub fn site_field(ui: &mut Ui, profile: &mut Profile) -> Response {
    let usual = platform::default_site().filter(|site| !site.is_local());
    let hint = usual.map_or("https://…".into(), |site| site.to_string());
    ui.add(TextEdit::singleline(&mut profile.save.site).hint_text(hint))
}

#[derive(Default)]
pub struct LinkBox {
    /// A cache of the last link and site, and the URL that they encode to.
    cached: Option<(Link, Site, Result<String, LinkError>)>,
    /// Whether the user has agreed to a link that works on this computer only.
    allows_local_link: bool,
    was_copied: Option<bool>,
}

impl LinkBox {
    /// Shows the site field and the link. Returns the URL if the user asks to save it as a file.
    pub fn show(&mut self, ui: &mut Ui, link: Link, profile: &mut Profile) -> Option<String> {
        ui.horizontal(|ui| {
            let name = ui.label(RichText::new(profile.words.get("site")).color(MUTED));
            ui.spacing_mut().text_edit_width = f32::INFINITY;
            site_field(ui, profile).labelled_by(name.id);
        });
        let (site, words) = (self.site(ui, profile)?, &profile.words);
        if site.is_local() {
            ui.small(words.get("local-link"));
        }
        if self.cached.as_ref().is_none_or(|cached| (&cached.0, &cached.1) != (&link, &site)) {
            let address = link.to_address(&site.to_string());
            (self.cached, self.was_copied) = (Some((link, site, address)), None);
        }
        let address = match &self.cached.as_ref()?.2 {
            Ok(address) => address,
            Err(error) => {
                ui.colored_label(RED, words.fixed(error));
                return None;
            }
        };
        let buttons = |ui: &mut Ui| {
            if ui.button(words.get("copy-link")).clicked() {
                self.was_copied = Some(platform::copy(ui.ctx(), address));
            }
            let is_saved = ui.button(words.get("save-link")).clicked();
            match self.was_copied {
                Some(true) => drop(ui.colored_label(GREEN, words.get("copied"))),
                Some(false) => drop(ui.colored_label(RED, words.get("not-copied"))),
                None => {}
            }
            is_saved
        };
        let is_saved = ui.horizontal_wrapped(buttons).inner;
        let start =
            RichText::new(&address[..address.floor_char_boundary(120)]).small().color(MUTED);
        ui.add(eframe::egui::Label::new(start).truncate());
        if address.len() >= Link::LONG {
            ui.colored_label(GOLD, words.with("long-link", &[("length", &address.len())]));
        }
        is_saved.then(|| address.clone())
    }

    /// A button that copies the HTML for a page that shows the link in a frame.
    pub fn embedding_button(&mut self, ui: &mut Ui, words: &Words) {
        if let Some((.., Ok(address))) = &self.cached
            && ui.button(words.get("copy-iframe")).clicked()
        {
            let source = address.replace('&', "&amp;");
            let html = format!(
                r#"<iframe src="{source}" title="Proper Time" width="100%" height="640"></iframe>"#
            );
            self.was_copied = Some(platform::copy(ui.ctx(), &html));
        }
    }

    /// The site for the link. If none is known that others can open, asks for one and returns `None`.
    fn site(&mut self, ui: &mut Ui, profile: &Profile) -> Option<Site> {
        match (site_of(&profile.save), platform::default_site()) {
            (Ok(Some(site)), _) => return Some(site),
            (Err(error), _) => drop(ui.colored_label(RED, profile.words.fixed(error))),
            (_, Some(here)) if self.allows_local_link => return Some(here),
            (_, here) => {
                ui.colored_label(GOLD, profile.words.get("site-needed"));
                self.allows_local_link =
                    here.is_some() && ui.button(profile.words.get("for-here")).clicked();
            }
        }
        None
    }
}
