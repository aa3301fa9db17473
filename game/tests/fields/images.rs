use crate::brushes::random_stroke;
use fyrox::core::algebra::Vector2;
use fyrox_grass::{GrassField, PaintLayer};
use grass_lab::testing::*;
use image::{DynamicImage, GrayImage, ImageFormat};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use std::io::Cursor;

/// Black in its top left quarter, and white elsewhere.
fn quartered(width: u32, height: u32) -> DynamicImage {
    let shade = |x, y| [if x < width / 2 && y < height / 2 { 0 } else { 255 }].into();
    GrayImage::from_fn(width, height, shade).into()
}

fn encoded(image: DynamicImage) -> Vec<u8> {
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).unwrap();
    png.into_inner()
}

fn corners(field: &GrassField) -> [f32; 4] {
    [[-9.0, -9.0], [9.0, -9.0], [-9.0, 9.0], [9.0, 9.0]].map(|at| field.paint.density(at.into()))
}

#[test]
fn every_kind_and_size_of_png_imports_alike() {
    let mut files = vec![include_bytes!("../fixtures/paletted.png").to_vec()];
    for image in [quartered(2, 2), quartered(320, 320), quartered(1000, 34)] {
        let kinds: [DynamicImage; 8] = [
            image.to_luma8().into(),
            image.to_luma16().into(),
            image.to_luma_alpha8().into(),
            image.to_luma_alpha16().into(),
            image.to_rgb8().into(),
            image.to_rgb16().into(),
            image.to_rgba8().into(),
            image.to_rgba16().into(),
        ];
        files.extend(kinds.map(encoded));
    }
    for (number, png) in files.iter().enumerate() {
        let mut field = GrassField::default();
        field.import_png(PaintLayer::Density, png).unwrap();
        assert_eq!(corners(&field), [0.0, 1.0, 1.0, 1.0], "file {number}");
    }
}

#[test]
fn transparent_pixels_are_bare_of_normal_height_and_untinted() {
    let clear = encoded(image::RgbaImage::from_pixel(4, 4, [255, 0, 0, 0].into()).into());
    let mut field = GrassField::default();
    for layer in [PaintLayer::Density, PaintLayer::Height, PaintLayer::Tint] {
        field.import_png(layer, &clear).unwrap();
    }
    let (paint, centre) = (&field.paint, Vector2::zeros());
    assert_eq!(
        (paint.density(centre), paint.height(centre), paint.tint(centre)),
        (0.0, 1.0, [0; 4])
    );
}

#[test]
fn exported_layers_import_as_they_were() {
    let (mut random, mut painted) = (Pcg32::seed_from_u64(3), field(16.0, 100));
    for _ in 0..40 {
        random_stroke(&mut random, &mut painted);
    }
    let mut copy = field(*painted.span, 100);
    for layer in [PaintLayer::Density, PaintLayer::Height, PaintLayer::Tint] {
        assert!(!copy.import_png(layer, &painted.export_png(layer).unwrap()).unwrap().is_empty());
    }
    for index in 0..10_000 {
        let at = Vector2::new((index % 100) as f32, (index / 100) as f32).add_scalar(-50.0) * 0.31;
        let (a, b) = (&painted.paint, &copy.paint);
        assert_eq!((a.density(at), a.height(at)), (b.density(at), b.height(at)));
        assert!(a.tint(at).iter().zip(b.tint(at)).all(|(a, b)| a.abs_diff(b) <= 1));
    }
}

#[test]
fn a_broken_or_huge_image_is_refused_and_the_paint_stays() {
    let mut field = GrassField::default();
    let good = encoded(quartered(64, 64));
    field.import_png(PaintLayer::Density, &good).unwrap();

    let mut huge = good.clone();
    huge[16..24].copy_from_slice(&[0, 0, 0xC0, 0, 0, 0, 0xC0, 0]);
    let checksum = crc32fast::hash(&huge[12..29]);
    huge[29..33].copy_from_slice(&checksum.to_be_bytes());
    let cases: [(&[u8], &str); 4] = [
        (b"", "not a readable PNG"),
        (b"GIF89a", "not a readable PNG"),
        (&good[..good.len() / 2], "not a readable PNG"),
        (&huge, "49152 × 49152 pixels"),
    ];
    for (png, cause) in cases {
        let error = field.import_png(PaintLayer::Density, png).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(corners(&field), [0.0, 1.0, 1.0, 1.0]);
    }
}
