//! A model's tiles. They stand in for its maps wherever a plant is too small on screen to show more, so that
//! plants of different models share a draw.

use super::{
    layout::{Texel, TileTexel},
    map_sets::Slots,
};
use crate::model::{Mesh, PlantMaterial, TILE_SIDES};
use fyrox::resource::texture::TextureWrapMode;
use fyrox_grass_core::task::yield_now;

/// The pixels of a tile, with its mips.
pub(super) const TILE_PIXELS: usize = (4 * TILE_SIDES[0].pow(2) - TILE_SIDES[4].pow(2)) / 3;

/// A model with more pictures than this is always drawn with its own maps.
const MAX_TILES: usize = 32;

/// A tile's texel may be this many pixels wide: for cameras, and for shadows, which are filtered.
const MAGNIFICATIONS: [f32; 2] = [1.5, 3.0];

/// A plant has its own maps from this height on screen, in pixels, for their anisotropic filtering; and from
/// the second if it has a normal map.
const MAX_PIXELS: [f32; 2] = [400.0, 200.0];

/// A look with under this share of a model's area does not decide where tiles are used.
const MIN_SHARE: f32 = 0.03;

#[derive(Default)]
pub(super) struct Tiles {
    /// Each look's tile, counted from 1; or 0.
    pub of_looks: Vec<u8>,
    /// A [`TileTexel`] for each tile, and the pixels of all.
    pub texels: Vec<Texel>,
    pub pixels: Vec<[u8; 4]>,
    /// See [`MeshTable::tile_limits`](super::meshlets::MeshTable::tile_limits).
    pub limits: [f32; 2],
}

fn texel_of(look: &PlantMaterial) -> Texel {
    let [wrap_u, wrap_v] = look.wraps().map(|it| match it {
        TextureWrapMode::Repeat => 1.0,
        TextureWrapMode::MirroredRepeat => 2.0,
        _ => 0.0,
    });
    let [at_512, at_128, at_32, at_8] = look.cutoff_scales();
    TileTexel { at_512, at_128, at_32, at_8, wrap_u, wrap_v }.pack()
}

/// `mesh` is one unit tall.
fn limits_of(mesh: &Mesh, looks: &[PlantMaterial], slots: &Slots, is_prop: bool) -> [f32; 2] {
    // Each look's area in the model, and in its picture.
    let mut areas = vec![[0.0; 2]; looks.len()];
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|it| &mesh.vertices[it as usize]);
        let own = &mut areas[usize::from(a.look)];
        own[0] += mesh.face_normal(triangle).norm();
        own[1] += (b.uv - a.uv).perp(&(c.uv - a.uv)).abs();
    }
    let least = MIN_SHARE * areas.iter().map(|it| it[0]).sum::<f32>();
    let mut limits = [MAX_PIXELS[0], f32::MAX];
    for ((look, (_, [_, normal_map, ..])), [area, pictured]) in looks.iter().zip(slots).zip(areas) {
        if area > least && *normal_map > 0 {
            // The bumps of a rock show at any size.
            limits[0] = limits[0].min(if is_prop { 0.0 } else { MAX_PIXELS[1] });
        }
        if area > least && !look.fits_tile() {
            let texels = TILE_SIDES[0] as f32 * (pictured / area).sqrt();
            for pass in 0..1 + usize::from(look.is_cut_out) {
                limits[pass] = limits[pass].min(MAGNIFICATIONS[pass] * texels);
            }
        }
    }
    limits
}

impl Tiles {
    /// With no pixels yet, and so never used.
    pub fn of(looks: &[PlantMaterial]) -> Self {
        let (mut tiles, mut firsts) = (Self::default(), Vec::<&PlantMaterial>::new());
        for look in looks {
            let is_new = look.has_tile() && !firsts.iter().any(|it| it.has_tile_of(look));
            if is_new && firsts.len() < MAX_TILES {
                firsts.push(look);
                tiles.texels.push(texel_of(look));
            }
            let number = firsts.iter().position(|it| it.has_tile_of(look));
            tiles.of_looks.push(number.map_or(0, |it| it as u8 + 1));
        }
        tiles
    }

    /// `variants` has each one's LODs.
    pub async fn bake(
        &mut self,
        variants: &[Vec<Mesh>],
        looks: &[PlantMaterial],
        slots: &Slots,
        is_prop: bool,
    ) {
        let mut pixels = Vec::new();
        self.limits = [f32::MAX; 2];
        for (look, number) in looks.iter().zip(&self.of_looks) {
            if usize::from(*number) * TILE_PIXELS > pixels.len() {
                pixels.extend(look.tile());
                yield_now().await;
            } else if *number == 0 && look.has_tile() {
                self.limits = [0.0; 2];
            }
        }
        self.pixels = pixels;
        for levels in variants {
            let own = limits_of(&levels[0], looks, slots, is_prop);
            self.limits = [0, 1].map(|pass| self.limits[pass].min(own[pass]));
            yield_now().await;
        }
    }
}
