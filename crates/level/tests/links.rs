//! Links, and the replays that the game writes into them.

use propertime::Sight;
use propertime_level::{Link, LinkError, Replay, STARTER, Shipped, Site, without_comments};

fn example() -> Link {
    let mut link = Link::new(format!("{}\n'쌍둥이 <b>\"\\' = 1", without_comments(STARTER)));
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
    for puzzle in Shipped::all().filter(|level| level.is_in_campaign()) {
        let level = puzzle.level().unwrap();
        let solution = puzzle.solution(level.c()).unwrap().unwrap();
        let text = Replay::write(solution.entries(), &level.world());
        let hashes = [Replay::parse("copy", &text, level.c()).unwrap(), solution].map(|replay| {
            let mut world = level.world();
            replay.feed(&mut world).unwrap();
            world.advance_to(8.0).unwrap();
            world.hash()
        });
        assert_eq!(hashes[0], hashes[1], "{}", puzzle.id());
    }
}

#[test]
fn a_link_opens_as_mail_delivers_it() {
    let address = example().to_address("https://example.org/").unwrap();
    let encoded = address.replace('#', "%23").replace('=', "%3D");
    let guarded = format!("https://guard.example/?url={}&data=1", encoded.replace('/', "%2F"));
    let quoted = format!("> {}\n> {}\n> {}", &address[..24], &address[24..90], &address[90..]);
    for delivered in [encoded, guarded, quoted, format!("<{address}>")] {
        assert!(Link::looks_like_link(&delivered));
        assert_eq!(Link::parse(&delivered), Ok(example()), "{delivered}");
    }
}

#[test]
fn a_link_carries_no_comments() {
    let mut link = Link::new(
        "#:schema /home/ada/a.json\nformat = 1 # C:\\ada\n  # note\ntext = '''\n# 1'''\n",
    );
    link.replay = Some("format = 1 # from /home/ada".into());
    let link = Link::parse(&link.to_address("").unwrap()).unwrap();
    assert_eq!(link.level, "format = 1\ntext = '''\n# 1'''\n");
    assert_eq!(link.replay.unwrap(), "format = 1");
}

#[test]
fn a_site_is_a_web_address_and_knows_whether_others_can_reach_it() {
    let is_local = |text: &str| text.parse::<Site>().ok().map(|site| site.is_local());
    for local in ["http://localhost:8080/", "http://127.0.0.1/", "http://[::1]:80", "0.0.0.0:8080"]
    {
        assert_eq!(is_local(local), Some(true), "{local}");
    }
    assert_eq!(is_local("http://192.168.0.7:8080/"), Some(false));
    assert_eq!(["", "file:///a", "my site"].map(is_local), [None; 3]);
    assert_eq!("example.org/a/".parse::<Site>().unwrap().to_string(), "https://example.org/a/");
}
