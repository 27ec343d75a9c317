use propertime_level::{FileError, Level, Shipped};
pub struct Entry {
    pub shelf: &'static str,
    pub level: Level,
}
pub fn load() -> Result<Vec<Entry>, FileError> {
    Shipped::all().map(|s| Ok(Entry { shelf: s.chapter(), level: s.level()? })).collect()
}
