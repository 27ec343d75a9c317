//! The ruler, which compares two events, and the stopwatch.

use crate::theme::{self, GOLD, MUTED, TEXT};
use crate::words::{Words, in_units, quantity};
use eframe::egui::{Grid, RichText, Ui};
use propertime::spacetime::Frame;
use propertime::{DVec2, Event, Stamp};
use propertime_level::units::{Dimension, Units};

/// The last two events that were clicked.
#[derive(Clone, Debug, Default)]
pub struct Ruler(Vec<Event>);

impl Ruler {
    pub fn pick(&mut self, event: Event) {
        if self.0.len() == 2 {
            self.0.clear();
        }
        self.0.push(event);
    }

    pub fn events(&self) -> &[Event] {
        &self.0
    }

    pub fn places(&self) -> Vec<DVec2> {
        self.0.iter().map(|event| event.position).collect()
    }

    /// Shows the two events' separation in each named frame, or the message `advice` until both are
    /// picked.
    pub fn show(
        &self,
        ui: &mut Ui,
        frames: [(String, Frame); 2],
        (c, units): (f64, &Units),
        advice: &str,
        words: &Words,
    ) {
        let [first, second] = self.0[..] else {
            ui.label(RichText::new(words.get(advice)).small().color(MUTED));
            return;
        };
        let apart = frames.each_ref().map(|(_, frame)| frame.to_own(second.since(first, c)));
        let length =
            units.choose(Dimension::Length, apart[0].space.length().max(apart[0].ct.abs()));
        let area = format!("{}²", length.name);
        Grid::new("events").spacing([14.0, 2.0]).show(ui, |ui| {
            for (name, cells) in [
                (String::new(), frames.map(|frame| frame.0)),
                (
                    words.get("time-apart"),
                    apart.map(|apart| in_units(apart.ct / c, Dimension::Time, units)),
                ),
                (
                    words.get("distance"),
                    apart.map(|apart| quantity(apart.space.length() / length.size, &length.name)),
                ),
                (
                    words.get("interval"),
                    apart.map(|apart| quantity(apart.interval() / length.size.powi(2), &area)),
                ),
            ] {
                ui.label(RichText::new(name).size(14.0).color(MUTED));
                cells.into_iter().for_each(|cell| drop(ui.label(RichText::new(cell).size(14.0))));
                ui.end_row();
            }
        });
        let kind = match apart[0].interval() / apart[0].space.length_squared() {
            _ if first == second => "same-event",
            ..-1e-3 => "timelike",
            1e-3.. => "spacelike",
            _ => "lightlike",
        };
        ui.label(RichText::new(words.get(kind)).small().color(GOLD));
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Stopwatch {
    #[default]
    Off,
    Running(Stamp),
    Stopped(Stamp, Stamp),
}

impl Stopwatch {
    /// Cycles from off to running to stopped.
    pub fn press(&mut self, now: Stamp) {
        *self = match *self {
            Self::Off => Self::Running(now),
            Self::Running(start) => Self::Stopped(start, now),
            Self::Stopped(..) => Self::Off,
        };
    }

    /// Turns a running stopwatch off if `now` is before its start.
    pub fn rewind_to(&mut self, now: Stamp) {
        if matches!(*self, Self::Running(start) if now.tau < start.tau) {
            *self = Self::Off;
        }
    }

    pub fn show(&self, ui: &mut Ui, (now, units): (Stamp, &Units), words: &Words) {
        let (start, end) = match *self {
            Self::Off => return,
            Self::Running(start) => (start, now),
            Self::Stopped(start, end) => (start, end),
        };
        theme::section(ui, &words.get("action-stopwatch"));
        let rows =
            [("own-time", end.tau - start.tau, GOLD), ("world-time", end.time - start.time, TEXT)];
        theme::read_outs(
            ui,
            "stopwatch",
            rows.map(|(key, seconds, colour)| {
                (words.get(key), in_units(seconds, Dimension::Time, units), colour)
            }),
        );
    }
}
