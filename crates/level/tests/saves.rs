//! Nothing that a player has saved is ever lost.

use propertime_level::{Best, Save, SaveError};
use std::fs;

#[test]
fn a_save_comes_back_with_the_best_of_each_time() {
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("new folder/save.toml");
    let mut save = Save::load(&path).unwrap();
    save.record("twins", Best { own_time: 9.0, world_time: 30.0 });
    save.record("twins", Best { own_time: 12.0, world_time: 25.0 });
    save.store(&path).unwrap();
    assert_eq!(Save::load(&path).unwrap().best["twins"], Best { own_time: 9.0, world_time: 25.0 });
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_damaged_save_is_set_aside_and_a_newer_one_is_left_alone() {
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("save.toml");
    let damaged: [&[u8]; 4] = [b"format = 1\n[best.tw", b"", b"\xc3\x28", b"format = 1\nbest = 3"];
    let kept = damaged.map(|bytes| {
        fs::write(&path, bytes).unwrap();
        let Err(SaveError::SetAside { kept_at, .. }) = Save::load(&path) else {
            panic!("it was not set aside")
        };
        kept_at
    });
    assert_eq!(kept.map(|path| fs::read(path).unwrap()), damaged);
    fs::write(&path, "format = 2\nmedals = 3").unwrap();
    assert!(matches!(Save::load(&path), Err(SaveError::Untouched(_))) && path.exists());
}
