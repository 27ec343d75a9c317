//! Fuzzes the protocol by corrupting the messages between a room and one of its two clients.

use propertime::{DVec2, Sight};
use propertime_net::{
    Admission, Bot, Client, ClientWorld, Hello, Host, Interest, Mode, Output, PlayerInput, Room,
    RoomOptions, Rules,
};
use std::sync::LazyLock;

static RULES: LazyLock<[Rules; 2]> = LazyLock::new(|| {
    [Mode::Tag, Mode::Free]
        .map(|mode| Rules::from_options(mode, &RoomOptions::default()).expect("it is built in"))
});

/// Applies the patches for message `number`. Patches are separated by `|`, and each holds a message's
/// number, an offset, how many bytes to cut there, and the bytes to insert.
fn corrupt(mut message: Vec<u8>, number: u8, patches: &[u8]) -> Vec<u8> {
    for patch in patches.split(|&byte| byte == b'|') {
        if let [which, place, cut, new @ ..] = patch
            && *which == number
        {
            let from = usize::from(*place).min(message.len());
            message.splice(from..message.len().min(from + usize::from(*cut)), new.iter().copied());
        }
    }
    message
}

pub fn run(bytes: &[u8]) {
    let _ = Hello::read(bytes);
    let mut room = Room::new(RULES[bytes.len() % 2].clone(), Interest::View);
    let (mut clients, mut client_world, mut number) =
        ([0, 1].map(|seed| (Client::new(Hello::new("fuzz")), Bot::new(seed))), None, 0_u8);
    (0..2).for_each(|connection| {
        room.join(connection, &Hello::new("fuzz"), Admission::unlocked(connection.into()))
    });
    let mut corrupted = |connection, message| {
        number = number.saturating_add(u8::from(connection == 0));
        if connection == 0 { corrupt(message, number, bytes) } else { message }
    };
    for tick in 0..24 {
        room.tick().expect("no message can fail a room");
        let now = room.time();
        for output in room.take_outputs() {
            match output {
                Output::Send(connection, message) => {
                    _ = clients[connection as usize].0.receive(&corrupted(connection, message), now)
                }
                Output::Close(connection, _) => {
                    assert_eq!(connection, 0, "the other client did no wrong")
                }
            }
        }
        for (connection, (client, bot)) in (0..).zip(&mut clients) {
            bot.fly(client, now);
            client.send_input(
                [
                    PlayerInput::Thrust(DVec2::X),
                    PlayerInput::Fire(DVec2::Y),
                    PlayerInput::Cruise(DVec2::ONE, 5.0),
                    PlayerInput::Brake,
                    PlayerInput::Route(vec![(DVec2::ONE, 5.0)]),
                    PlayerInput::Jump,
                    PlayerInput::Grapple(DVec2::X),
                    PlayerInput::Reel(-1.0),
                ][tick % 8]
                    .clone(),
                now,
            );
            client
                .take_messages(now)
                .into_iter()
                .for_each(|message| room.receive(connection, &corrupted(connection, message), now));
        }
        ClientWorld::update(&mut client_world, &mut clients[0].0, now);
        let view = client_world.as_ref().and_then(|client_world| {
            client_world.world().scenery_view(client_world.world().player()?, Sight::Seen).ok()
        });
        view.iter().flat_map(|view| view.objects()).for_each(|object| _ = object.centre());
    }
}
