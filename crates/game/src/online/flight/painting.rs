//! Draws a room: its world, the fog outside the areas of interest, and the overlay above the fog.

use super::Flight;
use crate::input::Action;
use crate::profile::{Profile, Toggle};
use crate::theme::FOG;
use crate::viewport::Viewport;
use eframe::egui::{CursorIcon, Mesh, Ui, vec2};
use propertime::{DVec2, View};
use propertime_level::{Colour, Figure, Look};
use propertime_net::{Areas, Circle, Client, ClientWorld, SendReason};
use propertime_picture::{Camera, Light, Pen, Picture, Pin, Way};
use std::f64::consts::TAU;

/// The spacing of the fog mesh's vertices, in screen points.
const FOG_CELL: f32 = 24.0;
/// The width over which the fog fades in, in screen points.
const FOG_EDGE: f64 = 30.0;
/// Below 1, so that walls still show through the fog.
const FOG_OPACITY: f32 = 0.8;
const BEAM: Pen = Pen { width: 2.4, glow: 14.0 };
/// Ship colours are only a hint: names tell players apart, and the Doppler shift changes every hue.
const SHIP_COLOURS: [f64; 5] = [0.63, 1.25, 0.8, 1.6, 1.0];

impl Flight {
    pub(super) fn paint(&self, ui: &Ui, client: &Client, viewport: &Viewport, profile: &Profile) {
        let Some(picture) = self.picture(client, viewport, profile) else { return };
        viewport.paint_with_fog(&picture, self.fog(viewport));
        self.overlay(&viewport.camera, profile).inspect(|overlay| viewport.paint(overlay));
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    }

    pub(in crate::online) fn picture(
        &self,
        client: &Client,
        viewport: &Viewport,
        profile: &Profile,
    ) -> Option<Picture> {
        let (client_world, view) = (self.client_world.as_ref()?, self.view()?);
        let mut looks = client.rules()?.level().looks().clone();
        for ship in client_world.ships() {
            let mut look = Look::default();
            look.figure = Some(Figure::Courier);
            (look.label, look.colour) = (
                Some(super::hud::name_of(client, ship.seat, profile).as_str().into()),
                Some(Colour::Pure(SHIP_COLOURS[ship.seat as usize % SHIP_COLOURS.len()])),
            );
            looks.set(&client_world.world().name(ship.object), look);
        }
        let mut scene = viewport.scene(&view, &looks);
        let radius = view.observer().and_then(|own| view.object(own)?.radius()).unwrap_or(0.0);
        scene.heading(
            radius,
            self.controls.facing(viewport, profile.has(Toggle::FixedFacing)),
            client_world.thrust(),
        );
        if let Some(aim) = self
            .aim(viewport)
            .filter(|_| !self.controls.is_held(Action::Grapple) && !super::is_tag(client))
        {
            scene.aim(&aim);
        }
        let places = self.route.iter().map(|leg| leg.0);
        scene.way(
            &[client_world.own().frame.origin.position]
                .into_iter()
                .chain(places.clone())
                .collect::<Vec<_>>(),
            Way::Own,
        );
        (1..).zip(places).for_each(|(number, place): (u32, _)| {
            scene.pin(place, Pin::Waypoint, &[number.to_string()])
        });
        Some(scene.into_picture())
    }

    fn fog(&self, viewport: &Viewport) -> Option<Mesh> {
        let screen = viewport.rect;
        let (areas, view, mut mesh) =
            (self.client_world.as_ref()?.areas(), self.view()?, Mesh::default());
        let [columns, rows] =
            [screen.width(), screen.height()].map(|side| (side / FOG_CELL) as u32 + 2);
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)))
        {
            let at = screen.min + vec2(column as f32, row as f32) * FOG_CELL;
            // Nothing comes from a horizon's shadow, so nothing is hidden there.
            let beyond = viewport
                .event_at(&view, at)
                .map_or(f64::NEG_INFINITY, |event| areas.signed_distance(event.position));
            let thickness =
                (1.0 + beyond * viewport.camera.scale / FOG_EDGE).clamp(0.0, 1.0) as f32;
            mesh.colored_vertex(at, FOG.get().gamma_multiply(FOG_OPACITY * thickness));
            if row > 0 && column > 0 {
                let here = row * columns + column;
                mesh.add_triangle(here, here - 1, here - columns);
                mesh.add_triangle(here - 1, here - columns, here - columns - 1);
            }
        }
        Some(mesh)
    }

    /// What is drawn above the fog: the beams and, if switched on, the outlines of the areas.
    fn overlay(&self, camera: &Camera, profile: &Profile) -> Option<Picture> {
        let (client_world, view, mut picture) =
            (self.client_world.as_ref()?, self.view()?, Picture::new(camera.size));
        for beam in client_world.beams() {
            let light = |brightness: f64| {
                Light::received(Colour::Pure(0.5 * beam.frequency.clamp(0.5, 4.0)), 1.0)
                    .dimmed(1.4 * brightness as f32)
            };
            picture.line(
                BEAM,
                beam.points.iter().filter_map(|&(place, brightness)| {
                    Some((camera.to_screen(view.place(place)?.position), light(brightness)))
                }),
            );
        }
        if self.shows_areas {
            draw_areas(&mut picture, (client_world, &view), camera, profile);
        }
        Some(picture)
    }
}

fn draw_areas(
    picture: &mut Picture,
    (client_world, view): (&ClientWorld, &View),
    camera: &Camera,
    profile: &Profile,
) {
    let (Areas { a, b, .. }, light) =
        (client_world.areas(), Light::received(Colour::White, 1.0).dimmed(0.8));
    for (Circle { centre, radius }, name) in
        [(a, "A"), (b, "B")].into_iter().filter(|area| area.0.radius.is_finite())
    {
        let on_rim = |step: u32| {
            view.place(centre + DVec2::from_angle(TAU * (0.25 + f64::from(step) / 96.0)) * radius)
        };
        let rim: Vec<_> = (0..=96)
            .filter_map(on_rim)
            .map(|seen| (camera.to_screen(seen.position), light))
            .collect();
        rim.iter().step_by(24).take(4).for_each(|point| picture.label(point.0, name, 16.0, light));
        picture.line(Pen { width: 1.2, glow: 0.0 }, rim);
    }
    for (ship, seen) in
        client_world.ships().filter_map(|ship| Some((ship, view.object(ship.object)?.centre()?)))
    {
        if view
            .event_at(seen.position)
            .is_some_and(|event| client_world.areas().signed_distance(event.position) > 0.0)
        {
            let key = match ship.reason {
                SendReason::Approaching => "sent-approaching",
                SendReason::Attack => "sent-attack",
                SendReason::Affects => "sent-affects",
                SendReason::InView => "sent-margin",
            };
            picture.label(
                camera.to_screen(seen.position) + DVec2::Y * 40.0,
                profile.words.get(key),
                12.0,
                Light::received(Colour::Pure(0.8), 1.0),
            );
        }
    }
}
