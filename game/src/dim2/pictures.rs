//! What the plants of a 2D strip show.

use super::settings::FoliageSettings;
use crate::{art::TUFTS, engine::failure_of};
use fyrox::{
    core::color::Color,
    fxhash::FxHashMap,
    material::{Material, MaterialResource},
    resource::texture::TextureResource,
    scene::{dim2::rectangle::Rectangle, graph::NodePool, node::Node},
};
use fyrox_grass_core::math::Vec2;

const MAX_PICTURES: usize = 64;

/// Square pictures, side by side in the built-in texture.
const TUFT_COLUMNS: u8 = 8;

pub(crate) struct SpritePicture {
    pub material: MaterialResource,
    /// UVs of the foot's -X corner and the tip's +X corner.
    pub uv: [Vec2; 2],
    pub color: Color,
    /// Width over height.
    pub aspect: f32,
}

impl SpritePicture {
    /// A sprite that is flipped over hangs from its top, which is still its picture's foot.
    pub fn of_sprite(sprite: &Rectangle) -> Self {
        let (rect, transform) = (sprite.uv_rect(), sprite.global_transform());
        let mut uv = [rect.position + rect.size, rect.position];
        if sprite.is_flip_x() {
            (uv[0].x, uv[1].x) = (uv[1].x, uv[0].x);
        }
        let aspect = transform.column(0).norm() / transform.column(1).norm();
        Self {
            material: (**sprite.material()).clone(),
            uv,
            color: sprite.color(),
            aspect: if aspect.is_finite() { aspect.clamp(0.01, 100.0) } else { 1.0 },
        }
    }
}

/// One material for each texture, so that strips share their draws.
#[derive(Default)]
pub(crate) struct TextureMaterials(FxHashMap<u64, MaterialResource>);

impl TextureMaterials {
    /// Replaces `pictures` with those of the strip on `node`.
    pub fn read_pictures(
        &mut self,
        settings: &FoliageSettings,
        node: &Node,
        nodes: &NodePool,
        pictures: &mut Vec<SpritePicture>,
        problems: &mut Vec<String>,
    ) {
        pictures.clear();
        let sprites = settings.sprites.iter().filter(|handle| handle.is_some());
        let textures = settings.textures.iter().flatten();
        let listed = sprites.clone().count() + textures.clone().count();
        if listed > MAX_PICTURES {
            problems.push(format!("it lists {listed} pictures. Using the first {MAX_PICTURES}."));
        }
        for handle in sprites.take(MAX_PICTURES) {
            match nodes.try_borrow(*handle).map(|node| node.cast().ok_or(node.name())) {
                Ok(Ok(sprite)) => pictures.push(SpritePicture::of_sprite(sprite)),
                Ok(Err(name)) => problems.push(format!(
                    "\"{name}\" under Sprites is not a 2D sprite (a Rectangle), so it is left out."
                )),
                Err(_) => problems.push("a node under Sprites was deleted. Pick another.".into()),
            }
        }
        for texture in textures.take(MAX_PICTURES - pictures.len()) {
            let size = texture.state().data_ref().and_then(|data| data.kind().rectangle_size());
            let aspect = size.map(|size| size.x as f32 / size.y.max(1) as f32);
            pictures.extend(aspect.map(|aspect| self.picture(texture, [0.0, 1.0], aspect)));
            problems.extend(failure_of(texture).map(|cause| {
                format!("a texture could not be loaded ({cause}), so it is left out.")
            }));
        }
        // Wait for all textures, or each arrival would reassign the pictures.
        if settings.textures.iter().flatten().any(|texture| texture.is_loading()) {
            pictures.clear();
        }
        if listed == 0 {
            pictures.extend(node.cast().map(SpritePicture::of_sprite));
        }
        if listed == 0 && pictures.is_empty() {
            let edge = |column: u8| f32::from(column) / f32::from(TUFT_COLUMNS);
            let tuft = |at| self.picture(&TUFTS.resource, [edge(at), edge(at + 1)], 1.0);
            pictures.extend((0..TUFT_COLUMNS).map(tuft));
        }
    }

    pub fn forget_unused(&mut self) {
        self.0.retain(|_, material| material.use_count() > 1);
    }

    fn picture(
        &mut self,
        texture: &TextureResource,
        columns: [f32; 2],
        aspect: f32,
    ) -> SpritePicture {
        let material = self.0.entry(texture.key()).or_insert_with(|| {
            let mut material = Material::standard_2d();
            material.bind("diffuseTexture", crate::engine::in_color(texture));
            MaterialResource::new_embedded(material)
        });
        // Textures repeat by default, and the foot would bleed into a line over the tip.
        let uv = [Vec2::new(columns[1], 0.99), Vec2::new(columns[0], 0.01)];
        SpritePicture { material: material.clone(), uv, color: Color::WHITE, aspect }
    }
}
