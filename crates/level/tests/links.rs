//! Links, and the replays that the game writes into them.

use propertime::Sight;
use propertime_level::{Link, LinkError, Replay, STARTER, Shipped};

fn example() -> Link {
    let mut link = Link::new(format!("{STARTER}# 쌍둥이 <b>\"\\\n"));
    (link.replay, link.tau, link.sight) = (Some("format = 1".into()), 0.1 + 0.2, Some(Sight::Seen));
    link
}

#[test]
fn a_link_comes_back_whole_even_if_a_mail_program_has_wrapped_it() {
    let mut address = example().to_address("https://example.org/game/#old").unwrap();
    assert!(address.starts_with("https://example.org/game/#level="));
    address.insert_str(70, "\r\n ");
    assert_eq!(Link::parse(&address), Ok(example()));
}

#[test]
fn a_link_that_is_cut_off_anywhere_is_refused_or_whole() {
    let address = example().to_address("").unwrap();
    for end in "#level=".len()..address.len() - ".z".len() {
        let read = Link::parse(&address[..end]);
        // Only the checksum follows the last of the contents.
        assert!(
            read == Err(LinkError::CutOff) || (end + 9 > address.len() && read == Ok(example())),
            "{end}"
        );
    }
}

#[test]
fn an_oversized_link_is_neither_made_nor_opened() {
    assert_eq!(Link::new(" ".repeat(9 << 20)).to_address(""), Err(LinkError::TooLarge));
    assert_eq!(Link::parse(&format!("#level={}", "A".repeat(1_000_001))), Err(LinkError::TooLarge));
    assert_eq!(Link::parse("https://example.org/"), Err(LinkError::NoLevel));
}

#[test]
fn a_replay_that_is_written_and_read_again_plays_to_the_same_bits() {
    for puzzle in Shipped::all().filter(|level| level.is_puzzle()) {
        let level = puzzle.level().unwrap();
        let solution = puzzle.solution(level.c()).unwrap().unwrap();
        let text = Replay::write(solution.inputs(), level.world().cruise_speed().unwrap());
        let hashes = [Replay::parse("copy", &text, level.c()).unwrap(), solution].map(|replay| {
            let mut world = level.world();
            replay.feed(&mut world).unwrap();
            world.advance_to(8.0).unwrap();
            world.hash()
        });
        assert_eq!(hashes[0], hashes[1], "{}", puzzle.id());
    }
}
