//! A room's password. Only its Argon2 hash is ever stored.

use argon2::password_hash::SaltString;
use argon2::{Argon2, PasswordHash, PasswordHasher, PasswordVerifier};
use propertime_net::Refusal;
use std::sync::{Mutex, OnceLock};
use subtle::ConstantTimeEq;

/// One hash takes 19 MB and a core, so guesses at passwords queue for this instead of crowding out the rooms.
static HASHING: Mutex<()> = Mutex::new(());

#[derive(Debug, Default)]
pub struct Lock {
    /// Known once it has been set or rightly given in this process. Checks are cheap from then on.
    password: OnceLock<String>,
    /// In the PHC string format.
    hash: OnceLock<String>,
}

pub fn random_bytes<const N: usize>() -> Result<[u8; N], Refusal> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map(|()| bytes).map_err(|_| Refusal::Failed)
}

impl Lock {
    pub fn with_password(password: &str) -> Self {
        Self { password: password.to_owned().into(), ..Self::default() }
    }

    pub fn with_hash(hash: String) -> Self {
        Self { hash: hash.into(), ..Self::default() }
    }

    /// This may block for a hash.
    pub fn opens_with(&self, guess: &str) -> bool {
        if let Some(password) = self.password.get() {
            return password.as_bytes().ct_eq(guess.as_bytes()).into();
        }
        let Some(hash) = self
            .hash
            .get()
            .and_then(|hash| PasswordHash::new(hash).ok())
            .filter(|_| !guess.is_empty())
        else {
            return false;
        };
        let _turn = crate::rooms::lock(&HASHING);
        let is_right = self.password.get().map_or_else(
            || Argon2::default().verify_password(guess.as_bytes(), &hash).is_ok(),
            |password| password.as_bytes().ct_eq(guess.as_bytes()).into(),
        );
        if is_right {
            _ = self.password.set(guess.into());
        }
        is_right
    }

    /// This blocks for a hash the first time.
    pub fn hash(&self) -> Result<&str, Refusal> {
        if let (None, Some(password)) = (self.hash.get(), self.password.get()) {
            let _turn = crate::rooms::lock(&HASHING);
            let salt =
                SaltString::encode_b64(&random_bytes::<16>()?).map_err(|_| Refusal::Failed)?;
            let hash = Argon2::default()
                .hash_password(password.as_bytes(), &salt)
                .map_err(|_| Refusal::Failed)?;
            _ = self.hash.set(hash.to_string());
        }
        self.hash.get().map(String::as_str).ok_or(Refusal::Failed)
    }
}
