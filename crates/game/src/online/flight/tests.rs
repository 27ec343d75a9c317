//! A room of ships as it is drawn, in virtual time.

use super::*;
use crate::platform::Store;
use egui_kittest::Harness;
use propertime_net::{Admission, Hello, Interest, Output, RoomOptions, open_room};

#[test]
fn a_ship_that_falls_to_a_horizon_has_a_modest_picture_until_it_is_replaced() {
    let mut options = RoomOptions::default();
    options.level = Some("black-hole".into());
    let (mut room, profile) = (
        open_room(Mode::Free, &options, None, Interest::View).unwrap(),
        Profile::load(Store(None)),
    );
    let (mut client, mut flight, mut sizes) =
        (Client::new(Hello::new("Ada")), Flight::default(), Vec::new());
    room.join(0, &Hello::new("Ada"), Admission::unlocked(0));
    for tick in 0..360 {
        let now = room.next_tick();
        room.tick().unwrap();
        for output in room.take_outputs() {
            let Output::Send(_, frame) = output else { panic!("{output:?}") };
            client.receive(&frame, now).unwrap();
        }
        if tick == 30 {
            client.send_input(PlayerInput::Brake, now);
        }
        client.take_messages(now).iter().for_each(|message| room.receive(0, message, now));
        ClientWorld::update(&mut flight.client_world, &mut client, now);
        if tick % 5 == 0 {
            let paint = |ui: &mut Ui| {
                let viewport = flight.viewport(ui, &client, &profile).unwrap();
                sizes.push(
                    flight.picture(&client, &viewport, &profile).unwrap().mesh().corners.len(),
                );
            };
            drop(Harness::builder().with_size([1280.0, 800.0]).build_ui(paint));
        }
        assert!(flight.client_world.as_ref().unwrap().own().frame.velocity.gamma() < 100.0);
    }
    assert!(
        client.status().unwrap().lost.is_some() && sizes.iter().all(|&size| size < 2 * sizes[0]),
        "{sizes:?}"
    );
}
