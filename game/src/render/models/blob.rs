//! The bulk of a bake. The CPU needs it only to pack a page, so it is kept deflated, or left in its file.

use flate2::{read::DeflateDecoder, write::DeflateEncoder, Compression};
use fyrox_grass_core::task::yield_now;
use std::{
    borrow::Cow,
    fs::File,
    io::{Read, Seek, SeekFrom, Write},
    ops::Range,
    path::PathBuf,
    sync::{
        atomic::{AtomicBool, Ordering},
        Arc,
    },
};

/// About a millisecond of deflating or inflating.
const BYTES_PER_SLICE: usize = 128 << 10;

enum Content {
    OnDisk(PathBuf),
    Fetched(Vec<u8>),
}

impl Content {
    fn read(&self, range: Range<usize>) -> Option<Cow<'_, [u8]>> {
        match self {
            Self::Fetched(bytes) => bytes.get(range).map(Cow::Borrowed),
            Self::OnDisk(path) => {
                let (mut file, mut bytes) = (File::open(path).ok()?, vec![0; range.len()]);
                file.seek(SeekFrom::Start(range.start as u64)).ok()?;
                file.read_exact(&mut bytes).ok().map(|()| bytes.into())
            }
        }
    }
}

pub(super) struct BakeFile {
    content: Content,
    is_lost: AtomicBool,
}

impl BakeFile {
    /// It keeps `bytes` only if no file on a disk ends as they do, in their checksum.
    pub fn new(path: PathBuf, bytes: &[u8]) -> Self {
        let end = bytes.len().saturating_sub(size_of::<u32>())..bytes.len();
        let is_same = |it: &Content| it.read(end.clone()).as_deref() == bytes.get(end.clone());
        let on_disk = std::path::absolute(path).ok().map(Content::OnDisk).filter(is_same);
        let content = on_disk.unwrap_or_else(|| Content::Fetched(bytes.to_vec()));
        Self { content, is_lost: false.into() }
    }

    /// Whether a blob was not found in it again, or could not be inflated.
    pub fn is_lost(&self) -> bool {
        self.is_lost.load(Ordering::Relaxed)
    }

    /// CPU memory.
    pub fn bytes(&self) -> usize {
        match &self.content {
            Content::OnDisk(_) => 0,
            Content::Fetched(bytes) => bytes.len(),
        }
    }
}

#[derive(Clone)]
pub(super) enum Blob {
    Plain(Arc<Vec<u8>>),
    Deflated(Arc<Vec<u8>>),
    /// Deflated, with its CRC-32.
    InFile(Arc<BakeFile>, Range<usize>, u32),
}

impl Blob {
    pub fn plain<T: bytemuck::Pod>(items: &[T]) -> Self {
        Self::Plain(bytemuck::cast_slice(items).to_vec().into())
    }

    pub async fn deflating(bytes: &[u8]) -> Self {
        Self::Deflated(deflate(bytes).await.into())
    }

    /// In the form that takes the least memory.
    pub async fn shrunk(self) -> Self {
        match self {
            Self::Plain(bytes) => Self::deflating(&bytes).await,
            other => other,
        }
    }

    /// `None` if its file is lost.
    pub async fn deflated(&self) -> Option<Cow<'_, [u8]>> {
        match self {
            Self::Plain(bytes) => Some(deflate(bytes).await.into()),
            Self::Deflated(bytes) => Some(bytes[..].into()),
            Self::InFile(file, range, checksum) => {
                let bytes = file.content.read(range.clone());
                self.or_lost(bytes.filter(|it| crc32fast::hash(it) == *checksum))
            }
        }
    }

    fn or_lost<T>(&self, found: Option<T>) -> Option<T> {
        if let (Self::InFile(file, ..), None) = (self, &found) {
            file.is_lost.store(true, Ordering::Relaxed);
        }
        found
    }

    /// One that is deflated gives exactly `count` bytes, or fails.
    pub async fn read(&self, count: usize) -> Option<Cow<'_, [u8]>> {
        if let Self::Plain(bytes) = self {
            return Some(bytes[..].into());
        }
        let (deflated, mut bytes) = (self.deflated().await?, vec![0; count]);
        let mut decoder = DeflateDecoder::new(&*deflated);
        for slice in bytes.chunks_mut(BYTES_PER_SLICE) {
            self.or_lost(decoder.read_exact(slice).ok())?;
            yield_now().await;
        }
        Some(bytes.into())
    }

    /// CPU memory.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Plain(bytes) | Self::Deflated(bytes) => bytes.len(),
            Self::InFile(..) => 0,
        }
    }
}

async fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
    for slice in bytes.chunks(BYTES_PER_SLICE) {
        encoder.write_all(slice).expect("a vector takes any bytes");
        yield_now().await;
    }
    let mut deflated = encoder.finish().expect("a vector takes any bytes");
    deflated.shrink_to_fit();
    deflated
}
