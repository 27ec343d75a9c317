//! A puzzle for twins in a room: the usual play screen, with its session kept in step with the room.

mod panel;

use super::Request;
use super::connection::Connection;
use super::room_panel::RoomPanel;
use crate::input::PadReport;
use crate::platform::clock;
use crate::play::{Ask, Pointer, Session};
use crate::profile::Profile;
use crate::screen::{Navigate, Origin, PlayScreen};
use eframe::egui::Ui;
use propertime::Who;
use propertime_net::{Cause, Change, Client, Pair, Wish, twin_levels};

/// Seconds for which a place that has been pointed at is marked.
const POINTING_TIME: f64 = 4.0;

pub struct Together {
    pub play_screen: PlayScreen,
}

fn name_of(pair: &Pair, who: Who) -> &str {
    pair.seating().players[who as usize].as_ref().map_or("", |player| &player.0)
}

/// What the other has asked for.
fn question(pair: &Pair) -> Option<Wish> {
    pair.seating()
        .proposal
        .clone()
        .filter(|proposal| Some(proposal.0) != pair.who())
        .map(|proposal| proposal.1)
}

impl Together {
    /// Takes over what the room has said. It stays `None` outside a room for a pair.
    pub fn update(
        together: &mut Option<Self>,
        client: &mut Client,
        panel: &mut RoomPanel,
        profile: &Profile,
    ) {
        let (now, Some(pair)) = (clock(), client.pair_mut()) else { return *together = None };
        let mut is_current = false;
        for change in pair.take_changes() {
            if change == Change::Play(Cause::Begun) {
                let session = pair
                    .level()
                    .and_then(|level| Session::in_company(level.clone(), pair.who()).ok());
                let origin = pair.shipped().map_or(Origin::Elsewhere, Origin::Shipped);
                *together =
                    session.map(|session| Self { play_screen: PlayScreen::new(session, origin) });
            }
            let Some(session) = together.as_mut().map(|together| &mut together.play_screen.session)
            else {
                return;
            };
            match change {
                Change::Play(cause) => session.take_over(pair, cause, pair.time(now)),
                // Taking over brings in the later revisions too.
                Change::Revised(revision) if !is_current && !session.hear(&revision) => {
                    session.take_over(pair, Cause::Synchronised, pair.time(now));
                    is_current = true;
                }
                Change::Plan => session.take_partners_plan(pair),
                Change::Pointed(who, place) => {
                    for company in session.company.iter_mut() {
                        company.pointers.retain(|pointer| pointer.name != name_of(pair, who));
                        company.pointers.push(Pointer {
                            place,
                            name: name_of(pair, who).into(),
                            since: now,
                        });
                    }
                }
                Change::Declined(who) => {
                    panel.tell(profile.words.with("declined", &[("name", &name_of(pair, who))]))
                }
                _ => {}
            }
        }
        if let Some(PlayScreen { session, tools, .. }) =
            together.as_mut().map(|together| &mut together.play_screen)
        {
            session.keep_up(pair.time(now), pair.seating().is_running);
            tools.hints_shown = pair.seating().hints;
            session.company.iter_mut().for_each(|company| {
                company.pointers.retain(|pointer| now < pointer.since + POINTING_TIME)
            });
        }
    }

    /// Runs one frame, which without a `pad` takes no input.
    pub fn show(
        &mut self,
        ui: &Ui,
        (connection, panel): (&mut Connection, &mut RoomPanel),
        profile: &mut Profile,
        pad: Option<&PadReport>,
    ) -> Option<Request> {
        let go = match pad {
            Some(pad) => self.play_screen.show(ui, profile, pad),
            None => {
                self.play_screen.suspend();
                self.play_screen.paint(ui, profile);
                None
            }
        };
        let takes_both = pad.is_some() && self.panel(ui.ctx(), (connection, panel), profile);
        let pair = connection.client.pair_mut()?;
        match go {
            Some(Navigate::PauseMenu) => panel.shows_menu = true,
            Some(Navigate::Level(_) | Navigate::Map) => {
                let next =
                    twin_levels().iter().skip_while(|level| Some(level.id()) != pair.id()).nth(1);
                match question(pair).or(next.map(|next| Wish::Level(next.id().into()))) {
                    Some(wish) => pair.wish(wish),
                    None => panel.shows_menu = true,
                }
            }
            _ => {}
        }
        self.pass_on(ui, pair);
        takes_both
            .then_some(Request::TakeBoth)
            .or((go == Some(Navigate::Share)).then_some(Request::Share))
    }

    /// Tells the room what the player has done in this frame.
    fn pass_on(&mut self, ui: &Ui, pair: &mut Pair) {
        let is_choosing =
            self.play_screen.is_rewinding() || ui.input(|input| input.pointer.any_down());
        let session = &mut self.play_screen.session;
        // A player looks back on its own screen, and then asks for the moment at which it has let go.
        if session.is_looking_back() && !is_choosing {
            pair.wish(Wish::Rewind(session.world.time()));
            session.seek(f64::INFINITY);
        }
        if !session.is_looking_back() {
            pair.offer(session.own_entries(), session.plan_to_share());
        }
        let Some(company) = &mut session.company else { return };
        if !company.asks.is_empty() || !company.pointers.is_empty() || pair.seating().is_running {
            ui.ctx().request_repaint();
        }
        for ask in company.asks.drain(..) {
            match ask {
                Ask::Wish(wish) => pair.wish(wish),
                Ask::Onward => pair.wish(question(pair).unwrap_or(Wish::Go)),
                Ask::Point(place) => pair.point(place),
            }
        }
    }
}
