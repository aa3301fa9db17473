use image::{
    codecs::gif::{GifEncoder, Repeat},
    Delay, DynamicImage, Frame, ImageResult, RgbImage,
};
use std::{fs::File, io::BufWriter, path::Path};

/// A looping animation that is being written.
pub struct Gif {
    encoder: GifEncoder<BufWriter<File>>,
    delay: Delay,
}

impl Gif {
    /// Starts the file.
    pub fn create(path: &Path, frame_milliseconds: u32) -> ImageResult<Self> {
        let mut encoder = GifEncoder::new_with_speed(BufWriter::new(File::create(path)?), 10);
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self { encoder, delay: Delay::from_numer_denom_ms(frame_milliseconds, 1) })
    }

    /// Adds a frame.
    pub fn add(&mut self, picture: RgbImage) -> ImageResult<()> {
        let picture = DynamicImage::from(picture).into_rgba8();
        self.encoder.encode_frame(Frame::from_parts(picture, 0, 0, self.delay))
    }
}
