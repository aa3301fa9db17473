//! Plays the demo, and writes the manual's pictures to `docs/images`. Arguments choose clips.
//!
//! `scripts/film` runs it, and turns its GIFs into WebP.

mod generated;
mod seasons;

use fyrox::{
    core::{algebra::Vector2, color::Color, futures::executor::block_on, log::Log, math::ray::Ray},
    graph::SceneGraph,
    scene::Scene,
};
use fyrox_grass::{
    GrassArea, GrassPreset, GrassTier, GrassWind, Impact, RowLayout, Sowing, Species, WindZoneKind,
};
use grass_demo::{Daylight, DemoPlugin, Hop, Hopper, Intent, Player, Stroller, Wanderer, SCENES};
use grass_lab::{
    props,
    testing::{at, field},
    Gif, Studio,
};
use image::{
    imageops::{self, FilterType},
    RgbImage,
};
use std::{env, error::Error};

const FRAME_MS: u32 = 100;
const WINDOW: [u32; 2] = [576, 324];
const SIZE: [u32; 2] = [384, 216];

struct Clip {
    name: &'static str,
    scene: &'static str,
    frames: u32,
    /// Where on the ground the player starts and the camera looks, and the camera's offset from there.
    start: [f32; 2],
    focus: [f32; 2],
    eye: [f32; 3],
    /// Is given the frame's number.
    act: fn(&mut Studio, u32) -> Intent,
}

fn going(x: f32, z: f32) -> Intent {
    Intent { direction: Vector2::new(x, z), ..Default::default() }
}

const MEADOW: Clip = Clip {
    name: "",
    scene: SCENES[0],
    frames: 26,
    start: [14.0, -26.0],
    focus: [14.0, -26.0],
    eye: [0.0, 3.4, -2.7],
    act: |_, _| going(0.0, 0.0),
};

const CLIPS: [Clip; 6] = [
    Clip {
        name: "trails",
        frames: 34,
        start: [17.4, -26.0],
        act: |_, frame| {
            if frame < 13 {
                going(-1.6, 1.1 * (frame as f32 * 0.4).cos())
            } else {
                going(0.0, 0.0)
            }
        },
        ..MEADOW
    },
    Clip {
        name: "impacts",
        frames: 32,
        act: |studio, frame| {
            let centre = studio.scene().graph[studio.named("Player")].global_position();
            if frame == 19 {
                studio.grass_mut().impact(Impact::new(centre + at(2.5, 0.0, 2.0), 9.0)).unwrap();
            }
            Intent { jumps: frame == 1, ..Default::default() }
        },
        ..MEADOW
    },
    Clip {
        name: "zones",
        frames: 24,
        act: |studio, frame| {
            let centre = studio.scene().graph[studio.named("Player")].global_position();
            let zone = studio.named("Whirlwind");
            studio.graph()[zone]
                .try_get_scripts_mut::<Wanderer>()
                .for_each(|drift| *drift.speed = 0.0);
            studio.place(zone, centre + at(3.0 - frame as f32 * 0.25, 0.0, 0.5));
            studio.graph().update_hierarchical_data();
            *studio.script::<GrassWind>(zone).zone.kind =
                if frame < 12 { WindZoneKind::Radial } else { WindZoneKind::Swirl };
            going(0.0, 0.0)
        },
        ..MEADOW
    },
    Clip {
        name: "cutting",
        start: [-18.6, 24.5],
        focus: [-20.6, 24.0],
        act: |_, _| Intent { mows: true, ..going(-1.0, -0.2) },
        ..MEADOW
    },
    Clip {
        name: "hiding",
        start: [5.4, -0.4],
        focus: [5.0, 2.2],
        eye: [5.0, 3.6, -3.8],
        act: |_, frame| {
            if frame < 13 {
                going(0.9, 0.45)
            } else {
                Intent { crouches: true, ..Default::default() }
            }
        },
        ..MEADOW
    },
    Clip {
        name: "squish",
        scene: SCENES[1],
        start: [0.0, -20.0],
        focus: [0.0, -0.5],
        eye: [0.0, 3.4, -4.2],
        ..MEADOW
    },
];

/// Fewer shades, in this many `bits`, make a smaller file.
fn small_picture(studio: &mut Studio, bits: u8) -> Result<RgbImage, String> {
    let mut picture =
        imageops::resize(&studio.picture(None)?, SIZE[0], SIZE[1], FilterType::Triangle);
    picture.iter_mut().for_each(|channel| *channel = *channel & !(255 >> bits) | 128 >> bits);
    Ok(picture)
}

fn film(studio: &mut Studio, clip: &Clip) -> Result<(), Box<dyn Error>> {
    studio.reopen(clip.scene);
    let (player, camera) = (studio.named("Player"), studio.named("Camera"));
    let field = fyrox_grass::FieldId::all(studio.graph()).next().ok_or("no field")?;
    let [start, focus] = [clip.start, clip.focus].map(|[x, z]| {
        let down = Ray::new(at(x, 100.0, z), at(0.0, -200.0, 0.0));
        studio.grass().field(field).and_then(|field| field.cast_ray(&down)).expect("ground")
    });
    studio.place(player, start);
    studio.graph().update_hierarchical_data();
    while let Some((wanderer, _)) = studio.graph().find_by_name_from_root("Wanderer") {
        studio.graph().remove_node(wanderer);
    }
    // A calm day shows each effect by itself.
    *studio.script::<GrassWind>(studio.named("Wind")).intensity = 0.3;
    studio.graph().remove_node(camera);
    props::camera(
        studio.graph(),
        focus + at(clip.eye[0], clip.eye[1], clip.eye[2]),
        focus + at(0.0, 0.3, 0.0),
    );
    studio.settle();

    let mut gif = Gif::create(format!("docs/images/{}.gif", clip.name).as_ref(), FRAME_MS)?;
    for frame in 0..clip.frames {
        studio.script::<Player>(player).autopilot = Some((clip.act)(studio, frame));
        studio.run(FRAME_MS as f32 / 1000.0);
        studio.draw()?;
        gif.add(small_picture(studio, 4)?)?;
    }
    Ok(())
}

fn film_platformer(studio: &mut Studio) -> Result<(), Box<dyn Error>> {
    studio.reopen(SCENES[2]);
    let mut gif = Gif::create("docs/images/platformer.gif".as_ref(), FRAME_MS / 2)?;
    for frame in 0..76 {
        for (name, jump) in [("Hopper", 30), ("Upward Hopper", 20)] {
            let rightward = f32::from((12..40).contains(&frame)) - f32::from(frame > 56);
            let hop = Hop { rightward, jumps: frame == jump, slashes: (58..66).contains(&frame) };
            studio.script::<Hopper>(studio.named(name)).autopilot = Some(hop);
        }
        studio.run(FRAME_MS as f32 / 2000.0);
        studio.draw()?;
        gif.add(small_picture(studio, 6)?)?;
    }
    Ok(())
}

/// Draws at twice the size and scales down, at the engine's default quality.
fn photograph(studio: &mut Studio, width: u32) -> Result<RgbImage, Box<dyn Error>> {
    studio.tune(|quality| (quality.tier, quality.blade_budget) = (GrassTier::High, 2_000_000));
    studio.engine.set_frame_size((2 * width, 2 * width * 9 / 16))?;
    studio.settle();
    studio.draw()?;
    let picture = studio.picture(None)?;
    studio.engine.set_frame_size(WINDOW.into())?;
    Ok(imageops::resize(&picture, width, width * 9 / 16, FilterType::CatmullRom))
}

fn save_sheet(pictures: &[RgbImage], columns: u32, name: &str) -> Result<(), Box<dyn Error>> {
    let (width, height) = pictures[0].dimensions();
    let mut sheet =
        RgbImage::new(columns * width, (pictures.len() as u32).div_ceil(columns) * height);
    for (picture, at) in pictures.iter().zip(0..) {
        imageops::replace(
            &mut sheet,
            picture,
            (at % columns * width).into(),
            (at / columns * height).into(),
        );
    }
    Ok(sheet.save(format!("docs/images/{name}.jpg"))?)
}

/// The README's picture, and the meadow at each hour and through each camera.
fn film_meadow(studio: &mut Studio) -> Result<(), Box<dyn Error>> {
    let behind = (at(0.9, 2.0, -4.6), at(-0.3, 1.15, 0.0));
    let from_the_rim = (at(-47.0, 15.4, -82.5), at(-18.0, 10.0, 13.0));
    let mut pictures = Vec::new();
    for (daylight, (eye, target), lens, width) in [
        (Daylight::Noon, behind, props::perspective(60.0), 512),
        (Daylight::Sunset, behind, props::perspective(60.0), 512),
        (Daylight::Night, behind, props::perspective(60.0), 512),
        (Daylight::Noon, (at(0.0, 24.0, -26.0), at(0.0, 0.0, 16.0)), props::perspective(60.0), 512),
        (
            Daylight::Noon,
            (at(-17.0, 17.0, -15.0), at(0.0, 0.0, 2.0)),
            props::orthographic(7.0),
            512,
        ),
        (
            Daylight::Sunset,
            (at(-12.0, 2.6, -24.0), at(0.0, 1.2, 0.0)),
            props::perspective(14.0),
            512,
        ),
        (Daylight::Sunset, from_the_rim, props::perspective(60.0), 1280),
    ] {
        studio.reopen(SCENES[0]);
        let sky = block_on(daylight.sky(&studio.engine.resource_manager));
        daylight.light(studio.scene_mut(), sky);
        let (player, camera) = (studio.named("Player"), studio.named("Camera"));
        studio.script::<Player>(player).autopilot = Some(going(0.5, 0.3));
        studio.run(1.2);
        let feet = studio.graph()[player].global_position();
        studio.graph().remove_node(camera);
        let camera = props::camera(studio.graph(), feet + eye, feet + target);
        studio.graph()[camera].as_camera_mut().set_projection(lens.with_z_far(4000.0));
        pictures.push(photograph(studio, width)?);
    }
    save_sheet(&pictures[6..], 1, "meadow")?;
    save_sheet(&pictures[..6], 3, "views")
}

fn film_presets(studio: &mut Studio) -> Result<(), Box<dyn Error>> {
    let sheets: [(_, Vec<_>, _); 2] = [
        (
            "biomes",
            GrassPreset::built_in_biomes().filter(|it| !generated::has_trees(&it.1)).collect(),
            3,
        ),
        ("presets", GrassPreset::built_in().collect(), 4),
    ];
    for (name, presets, columns) in sheets {
        let mut pictures = Vec::new();
        for (_, preset) in presets {
            let (mut scene, mut field, origin) = (Scene::new(), field(60.0, 0), at(0.0, 0.0, 0.0));
            preset.apply_to(&mut field, &studio.engine.resource_manager)?;
            props::ground(&mut scene.graph, origin, 60.0, *field.all_species()[0].colors.root);
            props::scripted(&mut scene.graph, "Field", origin, field);
            props::sun(&mut scene.graph);
            props::camera(&mut scene.graph, at(0.0, 1.9, -20.0), at(0.0, 0.2, -15.0));
            studio.show(scene);
            pictures.push(photograph(studio, 1536 / columns)?);
        }

        save_sheet(&pictures, columns, name)?;
    }
    Ok(())
}

/// The built-in wood, from within and from the air.
fn film_wood(studio: &mut Studio) -> Result<(), Box<dyn Error>> {
    let (_, wood) = GrassPreset::built_in_biomes().find(|it| it.0 == "Wood").ok_or("no wood")?;
    let mut pictures = Vec::new();
    for (eye, target) in
        [(at(-40.0, 1.7, -30.0), at(-30.0, 3.0, -20.0)), (at(0.0, 45.0, -60.0), at(0.0, 0.0, 40.0))]
    {
        let (mut scene, mut field, origin) = (Scene::new(), field(900.0, 0), at(0.0, 0.0, 0.0));
        wood.apply_to(&mut field, &studio.engine.resource_manager)?;
        props::ground(&mut scene.graph, origin, 900.0, Color::opaque(47, 82, 32));
        props::scripted(&mut scene.graph, "Field", origin, field);
        props::sun(&mut scene.graph);
        props::camera(&mut scene.graph, eye, target);
        studio.show(scene);
        pictures.push(photograph(studio, 704)?);
    }
    save_sheet(&pictures, 2, "wood")
}

/// An avenue through a meadow, before and after one of its points is moved.
fn film_road(studio: &mut Studio) -> Result<(), Box<dyn Error>> {
    let (mut scene, mut field, origin) = (Scene::new(), field(200.0, 0), at(0.0, 0.0, 0.0));
    let biome = |name| GrassPreset::built_in_biomes().find(|it| it.0 == name).ok_or(name);
    biome("Wood")?.1.apply_to(&mut field, &studio.engine.resource_manager)?;
    let mut birch =
        field.all_species().into_iter().find(|it| *it.name == "Birch").ok_or("no birch")?;
    *birch.density = 0.0;
    biome("Wildflower meadow")?.1.apply_to(&mut field, &studio.engine.resource_manager)?;
    field.species.push(birch);
    let mut road = GrassArea::path(
        [at(0.0, 0.0, -12.0), at(-4.0, 0.0, 12.0), at(0.0, 0.0, 36.0), at(0.0, 0.0, 70.0)],
        3.0,
    );
    (*road.row.layout, *road.row.species) = (RowLayout::Edge, "Birch".into());
    (*road.row.spacing, *road.row.offset) = (11.0, 2.0);
    props::ground(&mut scene.graph, origin, 200.0, Color::opaque(112, 98, 62));
    props::scripted(&mut scene.graph, "Field", origin, field);
    let road = props::scripted(&mut scene.graph, "Road", origin, road);
    props::sun(&mut scene.graph);
    props::camera(&mut scene.graph, at(0.0, 5.0, -10.0), at(0.0, 1.5, 8.0));
    studio.show(scene);
    let before = photograph(studio, 640)?;
    studio.script::<GrassArea>(road).points[1].position.x = 6.0;
    save_sheet(&[before, photograph(studio, 640)?], 2, "road")
}

/// The little planet, and the top-down field after a stroll.
fn film_small_worlds(studio: &mut Studio) -> Result<(), Box<dyn Error>> {
    studio.reopen(SCENES[3]);
    studio.run(1.0);
    save_sheet(&[photograph(studio, 896)?], 1, "planet")?;
    studio.reopen(SCENES[4]);
    let stroller = studio.named("Stroller");
    studio.place(stroller, at(5.5, 2.6, 0.0));
    studio.settle();
    for step in 0..10 {
        studio.script::<Stroller>(stroller).autopilot =
            Some(Vector2::new(1.0, 0.5 - 0.14 * step as f32));
        studio.run(0.15);
    }
    save_sheet(&[photograph(studio, 896)?], 1, "top-down")
}

/// Wheat that was sown on three days, bushes of three ages, and a felled oak.
fn film_farm(studio: &mut Studio) -> Result<(), Box<dyn Error>> {
    let mut scene = studio.load(SCENES[5].as_ref())?;
    // The farmer would load and save a player's own farm.
    for name in ["Player", "Camera"] {
        let (node, _) = scene.graph.find_by_name_from_root(name).ok_or(name)?;
        scene.graph.remove_node(node);
    }
    props::camera(&mut scene.graph, at(-1.5, 2.6, -3.4), at(1.4, 0.2, 4.0));
    studio.show(scene);
    studio.settle();
    let (farm, grass) = (studio.named("Farm"), studio.grass_mut());
    let [wheat, berry] = ["Wheat", "Berry"].map(|it| Species::named(it).id());
    for x in [-4.0, -1.3, 1.4] {
        let bed = [[x, 2.5], [x + 2.4, 2.5], [x + 2.4, 8.0], [x, 8.0]].map(|[x, z]| at(x, 0.0, z));
        grass.advance(43_000.0)?;
        grass.sow(farm, wheat, &Sowing::polygon(bed))?;
        grass.sow(farm, berry, &Sowing::point(at(x + 1.2, 0.0, 1.0)))?;
    }
    grass.advance(9000.0)?;
    let oak = grass.plants_near(at(7.5, 0.0, 6.0), 1.0)?.pop().ok_or("no oak")?;
    grass.remove_plant(oak.field, oak.id)?;
    studio.run(2.0);
    save_sheet(&[photograph(studio, 896)?], 1, "farm")
}

fn film_run(studio: &mut Studio) -> Result<(), Box<dyn Error>> {
    studio.reopen(SCENES[0]);
    studio.engine.set_frame_size((960, 540))?;
    let player = studio.named("Player");
    let mut gif = Gif::create("docs/images/run.gif".as_ref(), 80)?;
    studio.run(0.5);
    for frame in 0..48 {
        let way = going(-1.25 + 0.02 * frame as f32, 0.5 + 0.8 * (frame as f32 * 0.09).sin());
        let intent = Intent { jumps: frame == 13, mows: frame > 30, ..way };
        studio.script::<Player>(player).autopilot = Some(intent);
        studio.run(0.08);
        studio.draw()?;
        gif.add(imageops::resize(&studio.picture(None)?, 480, 270, FilterType::Triangle))?;
    }
    Ok(studio.engine.set_frame_size(WINDOW.into())?)
}

fn main() -> Result<(), Box<dyn Error>> {
    Log::enable_writing_to_stdout(false);
    let mut studio = Studio::open(WINDOW)?;
    studio.change_quality(|quality| *quality = Default::default())?;
    studio.engine.add_plugin(DemoPlugin::default());
    let wanted: Vec<_> = env::args().skip(1).collect();
    let is_wanted = |clip: &str| wanted.is_empty() || wanted.iter().any(|name| name == clip);
    let films: [(_, fn(&mut Studio) -> _); 12] = [
        ("library", generated::film_library),
        ("climates", generated::film_climates),
        ("seasons", seasons::film),
        ("ivy", generated::film_ivy),
        ("farm", film_farm),
        ("road", film_road),
        ("worlds", film_small_worlds),
        ("meadow", film_meadow),
        ("presets", film_presets),
        ("wood", film_wood),
        ("run", film_run),
        ("platformer", film_platformer),
    ];
    for (_, film) in films.into_iter().filter(|(name, _)| is_wanted(name)) {
        film(&mut studio)?;
    }
    CLIPS.iter().filter(|clip| is_wanted(clip.name)).try_for_each(|clip| film(&mut studio, clip))
}
