//! The cache on disk. It can only ever change speed: whatever is missing, damaged or unwritable is ignored.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_128;

/// Entries are spread over this many folders, so that a write has to list only one of them.
const SHARDS: u128 = 16;
const SHARD_BYTES: u64 = 8 << 20;

/// The hash of everything that an entry depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Key(u128);

impl Key {
    pub(crate) fn of(parts: &impl Serialize) -> Self {
        let bytes = postcard::to_stdvec(&(env!("GPCOGL_BUILD"), parts)).expect("a key is plain data");
        Self(xxh3_128(&bytes))
    }
}

#[derive(Clone)]
pub(crate) struct Cache {
    folder: Option<PathBuf>,
}

impl Cache {
    pub(crate) fn new(is_enabled: bool) -> Self {
        Self { folder: is_enabled.then(dirs::cache_dir).flatten().map(|folder| folder.join("gpcogl")) }
    }

    pub(crate) fn is_enabled(&self) -> bool {
        self.folder.is_some()
    }

    fn path(&self, Key(key): Key) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{:x}/{key:032x}", key % SHARDS)))
    }

    pub(crate) fn load<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        let path = self.path(key)?;
        fs::metadata(&path).ok().filter(|file| file.is_file() && file.len() <= SHARD_BYTES)?;
        let bytes = fs::read(path).ok()?;
        let (sum, entry) = bytes.split_first_chunk()?;
        (*sum == checksum(key, entry)).then(|| postcard::from_bytes(entry).ok())?
    }

    pub(crate) fn store(&self, key: Key, entry: &impl Serialize) {
        if let (Some(path), Ok(entry)) = (self.path(key), postcard::to_stdvec(entry)) {
            let _ = write(&path, &[&checksum(key, &entry)[..], &entry].concat());
        }
    }
}

/// It covers the key too, so that an entry is valid only under its own name.
fn checksum(Key(key): Key, entry: &[u8]) -> [u8; 16] {
    (xxh3_128(entry) ^ key).to_le_bytes()
}

/// Writes atomically, then deletes the oldest entries of the shard until it is within its bound.
fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let shard = path.parent().expect("an entry is in a shard");
    fs::create_dir_all(shard)?;
    let mut file = tempfile::NamedTempFile::new_in(shard)?;
    file.write_all(bytes)?;
    file.persist(path)?;

    let describe = |entry: io::Result<fs::DirEntry>| {
        let (entry, metadata) = entry.and_then(|entry| entry.metadata().map(|metadata| (entry, metadata))).ok()?;
        Some((metadata.modified().ok()?, metadata.len(), entry.path()))
    };
    let mut entries: Vec<_> = fs::read_dir(shard)?.filter_map(describe).collect();
    entries.sort_unstable();
    let mut total = 0;
    for (_, length, path) in entries.into_iter().rev() {
        total += length.next_multiple_of(4096);
        if total > SHARD_BYTES {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shard_stays_within_its_bound_and_keeps_the_newest() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { folder: Some(folder.path().into()) };
        let key = |index: u128| Key(index * SHARDS);
        for index in 0..12 {
            cache.store(key(index), &"x".repeat(1 << 20));
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        let kept: Vec<u128> = (0..12).filter(|&index| cache.load::<String>(key(index)).is_some()).collect();
        assert_eq!(kept, [5, 6, 7, 8, 9, 10, 11]);
    }
}
