//! The SQLite file in which rooms are kept.

use super::{Record, StoreError, StoreLimits};
use propertime_net::StoredRoom;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OptionalExtension, params};
use std::path::Path;

/// "PTrm", which tells this file from other programs' databases.
const APPLICATION_ID: i64 = 0x5054_726d;
const FORMAT: i64 = 1;
/// A level has a table of its own, so that it is not written again with each change of the play.
const TABLES: &str = "
    CREATE TABLE rooms (name TEXT PRIMARY KEY, used INTEGER NOT NULL, lock TEXT, play TEXT NOT NULL);
    CREATE TABLE levels (name TEXT PRIMARY KEY REFERENCES rooms ON DELETE CASCADE, level TEXT NOT NULL);";

pub struct Database(Connection);

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::InUse,
            Some(ErrorCode::DiskFull) => Self::Full,
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) | None => {
                Self::Damaged(error.to_string())
            }
            Some(_) => Self::Unusable(error.to_string()),
        }
    }
}

/// Creates the file if there is none, for its owner alone, since a room's name is all that it takes to join it.
fn touch(path: &Path) -> std::io::Result<()> {
    path.parent().map(std::fs::create_dir_all).transpose()?;
    let mut options = std::fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.append(true).create(true).open(path).map(drop)
}

impl Database {
    /// Nothing is written to a file that is damaged, newer or another program's.
    pub fn open(path: &Path, limits: StoreLimits) -> Result<Self, StoreError> {
        touch(path).map_err(|error| StoreError::Unusable(error.to_string()))?;
        let connection = Connection::open(path)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        // Two servers on one file would each take its rooms for their own.
        connection.busy_timeout(std::time::Duration::from_secs(1))?;
        connection.pragma_update(None, "locking_mode", "exclusive")?;
        let number = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i64>(0));
        let verdict: String =
            connection.pragma_query_value(None, "integrity_check", |row| row.get(0))?;
        let is_new = number("schema_version")? == 0;
        match (number("application_id")?, number("user_version")?) {
            _ if verdict != "ok" => {
                return Err(StoreError::Damaged(verdict.lines().last().unwrap_or_default().into()));
            }
            (0, 0) if is_new => {}
            (APPLICATION_ID, FORMAT) => {}
            (APPLICATION_ID, format) => return Err(StoreError::Newer(format)),
            _ => return Err(StoreError::Foreign),
        }
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        connection.pragma_update(None, "journal_mode", "wal")?;
        connection.pragma_update(None, "foreign_keys", true)?;
        let tables = format!(
            "{TABLES} PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
        );
        connection.execute_batch(&format!(
            "BEGIN EXCLUSIVE; {} COMMIT;",
            if is_new { &tables } else { "" }
        ))?;
        connection.pragma_update(
            None,
            "max_page_count",
            (limits.bytes / number("page_size")? as u64).clamp(1, u32::MAX.into()) as i64,
        )?;
        Ok(Self(connection))
    }

    pub fn read(&self, name: &str) -> Result<Option<Record>, StoreError> {
        let query =
            "SELECT lock, play, level FROM rooms LEFT JOIN levels USING (name) WHERE name = ?";
        let row = self.0.query_row(query, [name], |row| {
            Ok((row.get(0)?, row.get::<_, String>(1)?, row.get(2)?))
        });
        let Some((lock, play, level)) = row.optional()? else { return Ok(None) };
        let play =
            serde_json::from_str(&play).map_err(|error| StoreError::Damaged(error.to_string()))?;
        Ok(Some(Record { lock, room: StoredRoom { level, play } }))
    }

    /// Writes each room, or removes it if it is `None`: all or nothing. `now` is in seconds since 1970.
    pub fn write<'r>(
        &mut self,
        rooms: impl IntoIterator<Item = (&'r str, Option<&'r Record>)>,
        now: i64,
    ) -> Result<(), StoreError> {
        let transaction = self.0.transaction()?;
        for (name, record) in rooms {
            let Some(Record { lock, room }) = record else {
                transaction.execute("DELETE FROM rooms WHERE name = ?", [name])?;
                continue;
            };
            let play = serde_json::to_string(&room.play)
                .map_err(|error| StoreError::Unusable(error.to_string()))?;
            transaction
                .prepare_cached("INSERT INTO rooms VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET used = ?2, lock = ?3, play = ?4")?
                .execute(params![name, now, lock, play])?;
            transaction
                .prepare_cached("INSERT INTO levels VALUES (?1, ?2) ON CONFLICT DO UPDATE SET level = ?2 WHERE level != ?2")?
                .execute(params![name, room.level])?;
        }
        Ok(transaction.commit()?)
    }

    /// Removes the rooms that were last used before this many seconds since 1970.
    pub fn expire(&self, before: i64) -> Result<usize, StoreError> {
        Ok(self.0.execute("DELETE FROM rooms WHERE used < ?", [before])?)
    }
}
