//! Noon, sunset and night, for the 3D scenes.

use crate::prelude::*;
use fyrox::{
    asset::manager::ResourceManager,
    core::{color::Color, futures::future::join_all},
    resource::texture::Texture,
    scene::{
        light::directional::DirectionalLight,
        skybox::{SkyBox, SkyBoxBuilder},
        Scene,
    },
};
use std::future::Future;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Daylight {
    Noon,
    Sunset,
    Night,
}

impl Daylight {
    /// The name of the nodes that show only at night.
    pub const LANTERN: &str = "Lantern";

    /// `None` if its pictures do not fit together.
    pub fn sky(self, resources: &ResourceManager) -> impl Future<Output = Option<SkyBox>> {
        let folder = match self {
            Self::Noon => "sky",
            Self::Sunset => "dusk",
            Self::Night => "night",
        };
        let faces = ["left", "right", "top", "bottom", "front", "back"]
            .map(|face| resources.request::<Texture>(format!("data/{folder}/{face}.jpg")));
        async move {
            let faces: Vec<_> = join_all(faces).await.into_iter().map(Result::ok).collect();
            let [left, right, top, bottom, front, back] = faces.try_into().ok()?;
            SkyBoxBuilder { left, right, top, bottom, front, back }.build().ok()
        }
    }

    /// Sets the sun and the lanterns, and the sky to one from [`sky`](Self::sky).
    pub fn light(self, scene: &mut Scene, sky: Option<SkyBox>) {
        let (toward, color, intensity) = match self {
            Self::Noon => (Vector3::new(0.75, 0.68, 0.12), Color::opaque(255, 236, 200), 2.6),
            Self::Sunset => (Vector3::new(0.2, 0.24, 0.96), Color::opaque(255, 180, 100), 5.6),
            Self::Night => (Vector3::new(-0.5, 0.7, 0.5), Color::opaque(130, 165, 255), 0.3),
        };
        let nodes = scene.graph.pair_iter_mut();
        for sun in nodes.filter_map(|(_, node)| node.cast_mut::<DirectionalLight>()) {
            let rotation = UnitQuaternion::rotation_between(&Vector3::y(), &toward);
            sun.local_transform_mut().set_rotation(rotation.unwrap_or_default());
            sun.base_light_mut().set_color(color);
            sun.base_light_mut().set_intensity(intensity);
        }
        for (_, node) in scene.graph.pair_iter_mut().filter(|(_, it)| it.name() == Self::LANTERN) {
            node.set_visibility(self == Self::Night);
        }
        scene.set_skybox(sky);
        lighten_sky(scene);
    }
}

/// The engine filters a sky anisotropically, which is most of a software renderer's frame.
pub fn lighten_sky(scene: &Scene) {
    if let Some(sky) = scene.skybox_ref().and_then(|sky| sky.cubemap_ref()) {
        sky.data_ref().set_anisotropy_level(1.0);
    }
}
