//! Nothing that a player has saved is ever lost.

use propertime_level::{Best, Save, SaveError};

#[test]
fn a_save_comes_back_with_the_best_of_each_time() {
    let mut save = Save::default();
    save.record("twins", Best { own_time: 9.0, world_time: 30.0 });
    save.record("twins", Best { own_time: 12.0, world_time: 25.0 });
    let save = Save::parse("save", &save.to_text()).unwrap();
    assert_eq!(save.best["twins"], Best { own_time: 9.0, world_time: 25.0 });
}

#[test]
fn a_damaged_save_is_told_from_a_newer_one() {
    for text in ["format = 1\n[best.tw", "", "format = 1\nbest = 3"] {
        assert!(matches!(Save::parse("save", text), Err(SaveError::Damaged(_))), "{text}");
    }
    assert!(matches!(Save::parse("save", "format = 2\nmedals = 3"), Err(SaveError::Newer(_))));
}

#[test]
fn the_changes_of_two_windows_are_both_kept() {
    let save = |text: &str| Save::parse("save", &format!("format = 1\n{text}")).unwrap();
    let base = save("options = ['calm', 'upright']\nkeys = { use = 'U', hint = 'I' }");
    let theirs =
        save("language = 'ko'\noptions = ['calm', 'contacts']\nkeys = { jump = 'J', hint = 'I' }");
    let mut ours = save("volume = 0.1\noptions = ['upright']\nkeys = { use = 'U', brake = 'B' }");
    ours.merge(&base, theirs);
    let both =
        "language = 'ko'\nvolume = 0.1\noptions = ['contacts']\nkeys = { jump = 'J', brake = 'B' }";
    assert_eq!(ours, save(both));
}
