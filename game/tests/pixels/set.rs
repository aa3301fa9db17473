//! A small film set: magenta ground, a sun, still air and a camera.

use fyrox::{
    core::{
        algebra::{UnitQuaternion, Vector2, Vector3},
        color::Color,
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        camera::{Camera, Projection},
        node::Node,
        Scene,
    },
};
use fyrox_grass::{GrassField, GrassWind, MinMax};
use grass_lab::{props, testing::*, Studio};
use image::{Rgb, RgbImage};
use std::ops::{Deref, DerefMut};

pub const SIDE: u32 = 192;

pub struct Set {
    studio: Studio,
    pub camera: Handle<Node>,
    pub wind: Handle<Node>,
}

/// Runs a test in its own process, and fails it if the engine reports an error.
pub fn on_set(test: impl FnOnce(&mut Set)) {
    in_own_project(|| {
        let mut studio = Studio::open([SIDE; 2]).unwrap();
        let (mut scene, mut wind, log) = (Scene::new(), GrassWind::default(), Warnings::listen());
        *wind.intensity = 0.0;
        props::ground(&mut scene.graph, at(0.0, 0.0, 0.0), 1000.0, Color::opaque(160, 0, 160));
        props::sun(&mut scene.graph);
        let wind = props::scripted(&mut scene.graph, "Wind", at(0.0, 0.0, 0.0), wind);
        studio.show(scene);
        test(&mut Set { studio, camera: Handle::NONE, wind });
        assert_eq!(log.about("ERROR"), [""; 0]);
    });
}

/// The same for 2D: black, with a camera that sees 2 m to each side of the origin.
pub fn on_flat_set(test: impl FnOnce(&mut Set)) {
    on_set(|set| {
        for node in ["Ground", "Sun"].map(|name| set.named(name)) {
            set.graph().remove_node(node);
        }
        set.scene_mut().set_skybox(None);
        set.scene_mut().rendering_options.ambient_lighting_color = Color::opaque(180, 180, 180);
        set.camera = props::flat_camera(set.graph(), 2.0);
        test(set);
    });
}

/// The point of that set's world at a pixel.
pub fn flat_point(pixel: Vector2<f32>) -> Vector2<f32> {
    Vector2::repeat(2.0) - pixel * 4.0 / SIDE as f32
}

impl Set {
    pub fn look(&mut self, eye: Vector3<f32>, target: Vector3<f32>) {
        if self.camera.is_some() {
            self.studio.graph().remove_node(self.camera);
        }
        self.camera = props::camera(self.studio.graph(), eye, target);
    }

    /// Changes the lens of the camera.
    pub fn lens(&mut self, lens: Projection) {
        let camera = &mut self.studio.graph()[self.camera];
        camera.cast_mut::<Camera>().unwrap().set_projection(lens);
    }

    pub fn look_down(&mut self, height: f32) {
        self.look(at(0.0, height, 0.0), at(0.0, 0.0, 0.0));
    }

    pub fn shoot(&mut self) -> RgbImage {
        self.settle();
        self.draw().unwrap();

        self.picture(None).unwrap()
    }

    /// Draws frames within the time budget until the picture is whole. Returns the progress after each.
    pub fn play_until_whole(&mut self) -> Vec<f32> {
        let mut steps = Vec::new();
        while steps.is_empty() || self.grass().stats().chunks_waiting > 0 {
            assert!(steps.len() < 5000);
            self.update(0.0);
            self.draw().unwrap();
            steps.push(self.grass().stats().progress);
        }
        steps
    }

    /// Where a point shows in the last picture.
    pub fn pixel_of(&self, point: Vector3<f32>) -> Vector2<f32> {
        let camera = self.scene().graph[self.camera].cast::<Camera>().unwrap();
        let clip = camera.view_projection_matrix().transform_point(&point.into());
        Vector2::new(1.0 + clip.x, 1.0 - clip.y) * SIDE as f32 / 2.0
    }

    /// The light round where a point shows in a picture.
    pub fn light_at(&self, picture: &RgbImage, point: Vector3<f32>) -> f32 {
        let spot = self.pixel_of(point);
        light_of(picture, |x, y| (Vector2::new(x as f32 + 0.5, y as f32 + 0.5) - spot).norm() < 1.5)
    }

    pub fn color_at(&self, picture: &RgbImage, point: Vector3<f32>) -> Rgb<u8> {
        let spot = self.pixel_of(point);
        picture[(spot.x as u32, spot.y as u32)]
    }

    pub fn turn_sun(&mut self, toward: Vector3<f32>) {
        let (sun, turn) =
            (self.named("Sun"), UnitQuaternion::rotation_between(&Vector3::y(), &toward));
        self.graph()[sun].local_transform_mut().set_rotation(turn.unwrap());
    }

    pub fn wind(&mut self) -> &mut GrassWind {
        self.studio.script(self.wind)
    }
}

impl Deref for Set {
    type Target = Studio;

    fn deref(&self) -> &Studio {
        &self.studio
    }
}

impl DerefMut for Set {
    fn deref_mut(&mut self) -> &mut Studio {
        &mut self.studio
    }
}

/// Straight, upright blades of one height, all drawn at any distance that the tests use.
pub fn upright(span: f32, count: u32, height: f32) -> GrassField {
    let mut field = field(span, count);
    (*field.sway_yaw, *field.sway_pitch) = Default::default();
    (*field.height, *field.width) = (MinMax::new(height, height), MinMax::new(0.04, 0.04));
    (*field.growth.curl, *field.response.flutter, *field.detail.full_distance) = (0.0, 0.0, 50.0);
    field
}

pub fn is_grass(Rgb([_, green, blue]): &Rgb<u8>) -> bool {
    i32::from(*green) > i32::from(*blue) + 10
}

pub fn pixels_where(picture: &RgbImage, test: impl Fn(&Rgb<u8>) -> bool) -> Vec<Vector2<f32>> {
    let found = picture.enumerate_pixels().filter(|(.., pixel)| test(pixel));
    found.map(|(x, y, _)| Vector2::new(x as f32 + 0.5, y as f32 + 0.5)).collect()
}

pub fn share_of(picture: &RgbImage, test: impl Fn(&Rgb<u8>) -> bool) -> f32 {
    pixels_where(picture, test).len() as f32 / (picture.width() * picture.height()) as f32
}

pub fn middle_of(pixels: &[Vector2<f32>]) -> Vector2<f32> {
    assert!(!pixels.is_empty());
    pixels.iter().sum::<Vector2<f32>>() / pixels.len() as f32
}

/// The pixels that plainly differ.
pub fn changes(a: &RgbImage, b: &RgbImage) -> Vec<Vector2<f32>> {
    let gap = |x, y| (0..3).map(|i| a[(x, y)][i].abs_diff(b[(x, y)][i])).max().unwrap();
    let gaps = RgbImage::from_fn(a.width(), a.height(), |x, y| Rgb([gap(x, y); 3]));
    pixels_where(&gaps, |gap| gap[0] > 12)
}

/// The mean of the pixels that pass `test`, in linear light.
pub fn light_of(picture: &RgbImage, test: impl Fn(u32, u32) -> bool) -> f32 {
    let linear = |channel: u8| (f32::from(channel) / 255.0).powf(2.2);
    let chosen = picture.enumerate_pixels().filter(|(x, y, _)| test(*x, *y));
    let all: Vec<_> = chosen
        .map(|(.., Rgb([r, g, b]))| 0.21 * linear(*r) + 0.72 * linear(*g) + 0.07 * linear(*b))
        .collect();
    all.iter().sum::<f32>() / all.len() as f32
}
