//! A room and a client talk, and the fuzzer spoils what they say.

use propertime::{DVec2, Sight};
use propertime_net::{Act, Bot, Client, Hello, Interest, Mirror, Mode, Output, Room, Rules, Wish};
use std::sync::LazyLock;

static RULES: LazyLock<[Rules; 2]> = LazyLock::new(|| {
    [Mode::Tag, Mode::Free]
        .map(|mode| Rules::wished(mode, &Wish::default()).expect("it is built in"))
});

/// Each patch is a message's number, a place in it, how many bytes to cut there, and what to put in.
fn spoil(mut message: Vec<u8>, number: u8, patches: &[u8]) -> Vec<u8> {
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

pub fn converse(bytes: &[u8]) {
    let _ = Hello::read(bytes);
    let mut room = Room::new(RULES[bytes.len() % 2].clone(), Interest::View, "");
    let (mut clients, mut mirror, mut number) =
        ([0, 1].map(|seed| (Client::new(Hello::new("fuzz")), Bot::new(seed))), None, 0_u8);
    (0..2).for_each(|connection| room.join(connection, &Hello::new("fuzz"), connection.into()));
    let mut spoiled = |connection, message| {
        number = number.saturating_add(u8::from(connection == 0));
        if connection == 0 { spoil(message, number, bytes) } else { message }
    };
    for tick in 0..24 {
        room.tick().expect("no message can fail a room");
        let now = room.time();
        for output in room.take_outputs() {
            match output {
                Output::Send(connection, message) => {
                    _ = clients[connection as usize].0.receive(&spoiled(connection, message), now)
                }
                Output::Close(connection, _) => {
                    assert_eq!(connection, 0, "the other client did no wrong")
                }
            }
        }
        for (connection, (client, bot)) in (0..).zip(&mut clients) {
            bot.fly(client, now);
            client.act(
                [
                    Act::Thrust(DVec2::X),
                    Act::Fire(DVec2::Y),
                    Act::Cruise(DVec2::ONE, 5.0),
                    Act::Brake,
                ][tick % 4],
                now,
            );
            client
                .take_messages(now)
                .into_iter()
                .for_each(|message| room.receive(connection, &spoiled(connection, message), now));
        }
        Mirror::update(&mut mirror, &mut clients[0].0, now);
        let view = mirror.as_ref().and_then(|mirror| {
            mirror.world().scenery_view(mirror.world().player()?, Sight::Seen).ok()
        });
        view.iter().flat_map(|view| view.objects()).for_each(|object| _ = object.centre());
    }
}
