//! Grass under the engine's own settings, probes and caches.

use crate::set::*;
use fyrox::{
    core::{color::Color, log::Log, Uuid},
    graph::SceneGraph,
    material::{shader::ShaderResource, Material, MaterialResource},
    renderer::{LuminanceCalculationMethod, QualitySettings, ShadowMapPrecision},
    resource::texture::{TextureResource, TextureResourceExtension},
    scene::{
        base::BaseBuilder,
        camera::Camera,
        light::{point::PointLightBuilder, spot::SpotLightBuilder, BaseLightBuilder},
        probe::{ReflectionProbeBuilder, UpdateMode},
    },
};
use fyrox_grass::{parse_shader, Biome, BiomeResource, Cut, Foliage2d, GrassActor, Impact};
use grass_lab::{props, testing::*, Studio};
use rand::{Rng, SeedableRng};
use std::time::Duration;

const SWITCHES: usize = 19;

fn quality_of(switches: u32) -> QualitySettings {
    let mut bits = (0..SWITCHES).map(|bit| switches >> bit & 1 == 1);
    let mut on = || bits.next().unwrap();
    let precision = |is_on| if is_on { ShadowMapPrecision::Full } else { ShadowMapPrecision::Half };
    let mut it = QualitySettings::medium();
    (it.point_shadows_enabled, it.point_soft_shadows) = (on(), on());
    (it.spot_shadows_enabled, it.spot_soft_shadows) = (on(), on());
    (it.point_shadow_map_precision, it.spot_shadow_map_precision) =
        (precision(on()), precision(on()));
    (it.csm_settings.enabled, it.csm_settings.pcf, it.csm_settings.precision) =
        (on(), on(), precision(on()));
    (it.use_ssao, it.light_scatter_enabled, it.fxaa, it.use_parallax_mapping) =
        (on(), on(), on(), on());
    (it.use_occlusion_culling, it.use_light_occlusion_culling) = (on(), on());
    (it.hdr_settings.use_hdr, it.hdr_settings.bloom_settings.use_bloom) = (on(), on());
    if on() {
        it.hdr_settings.luminance_calculation_method = LuminanceCalculationMethod::Histogram;
    }
    it.ssao_radius = if on() { 0.5 } else { 0.05 };
    it
}

fn add_probe(set: &mut Set, x: f32, mode: UpdateMode) {
    let probe =
        ReflectionProbeBuilder::new(BaseBuilder::new()).with_resolution(16).with_update_mode(mode);
    let probe = probe.build(set.graph()).to_base();
    set.place(probe, at(x, 1.0, 0.0));
}

#[test]
fn no_switch_of_the_engine_loses_the_grass_with_a_probe_lamps_and_three_cameras() {
    on_set(|set| {
        set.add(at(0.0, 0.0, 0.0), field(4.0, 5000));
        props::block(set.graph(), "Box", at(1.0, 0.5, 0.0), at(1.0, 1.0, 1.0));
        let light = || BaseLightBuilder::new(BaseBuilder::new()).with_intensity(0.3);
        for lamp in [
            PointLightBuilder::new(light()).build_node(),
            SpotLightBuilder::new(light()).build_node(),
        ] {
            let lamp = set.graph().add_node(lamp);
            set.place(lamp, at(0.0, 2.0, 0.0));
        }
        add_probe(set, 2.0, UpdateMode::Once);
        set.look(at(0.0, 2.5, -3.0), at(0.0, 0.0, 0.0));
        let others = [props::perspective(20.0), props::orthographic(2.0)].map(|lens| {
            let node = props::camera(set.graph(), at(-6.0, 5.0, 0.0), at(0.0, 0.0, 0.0));
            let camera = set.graph()[node].cast_mut::<Camera>().unwrap();
            camera.set_projection(lens);
            camera.set_render_target(Some(TextureResource::new_render_target(48, 48)));
            Some(node)
        });
        let mut random = rand_pcg::Pcg32::seed_from_u64(12);
        for switches in (0..3).map(|_| random.gen::<u32>()).flat_map(|it| [it, !it]) {
            set.change_quality(|quality| *quality = quality_of(switches)).unwrap();
            for _ in 0..2 {
                set.shoot();
            }
            for camera in others.into_iter().chain([None]) {
                let share = share_of(&set.picture(camera).unwrap(), is_grass);
                assert!(share > 0.2, "{share} for {camera:?} with {:?}", quality_of(switches));
            }
        }
    });
}

#[test]
fn occlusion_culling_changes_no_picture_of_grass_clippings_dots_or_strips() {
    on_set(|set| {
        set.add(at(0.0, 0.0, 0.0), field(5.0, 9000));
        props::block(set.graph(), "Box", at(0.0, 0.5, -1.0), at(1.0, 1.0, 1.0));
        let (mut actor, mut strip) = (GrassActor::default(), Foliage2d::default());
        (*actor.show_history, *strip.count) = (true, 20);
        set.add(at(2.0, 0.6, 0.0), actor);
        set.add(at(0.0, 1.0, 3.0), strip);
        set.grass_mut().cut(Cut::circle(at(-2.0, 0.0, 0.0), 1.0)).unwrap();
        set.run(0.2);
        set.look(at(0.0, 1.5, -5.0), at(0.0, 0.0, 0.0));
        let without = set.shoot();
        set.change_quality(|quality| quality.use_occlusion_culling = true).unwrap();
        (0..6).for_each(|frame| assert_eq!(changes(&without, &set.shoot()).len(), 0, "{frame}"));
    });
}

#[test]
fn a_probe_that_was_drawn_before_the_scripts_started_gets_all_the_grass() {
    on_set(|set| {
        set.look(at(0.0, 900.0, 0.0), at(0.0, 1000.0, 0.0));
        add_probe(set, 0.0, UpdateMode::Once);
        set.shoot();
        set.scatter_budget = Some(Duration::ZERO);
        // A probe sees 32 m.
        props::scripted(set.graph(), "Field", at(0.0, 0.0, 0.0), field(30.0, 100_000));
        let frames = set.play_until_whole().len();
        assert!(frames > 1, "a probe keeps to the time budget");
        let built = set.grass().stats().chunks_built;
        // A camera at the probe finds all its chunks made, near and far.
        set.look(at(0.0, 1.0, 0.0), at(0.0, 1.0, 5.0));
        set.lens(props::perspective(90.01));
        let share = share_of(&set.shoot(), is_grass);
        assert!(share > 0.15, "{share}");
        assert_eq!(
            (set.grass().stats().chunks_waiting, set.grass().stats().chunks_built),
            (0, built)
        );
    });
}

#[test]
fn a_probe_gets_the_plants_of_a_biome_that_loads_late() {
    on_set(|set| {
        set.look(at(0.0, 900.0, 0.0), at(0.0, 1000.0, 0.0));
        add_probe(set, 0.0, UpdateMode::Once);
        let (early, mut late) = (field(3.0, 1000), field(3.0, 0));
        let species = early.all_species();
        let biome = BiomeResource::new_pending(Uuid::from_u128(1), Default::default());
        *late.biome = Some(biome.clone());
        for field in [early, late] {
            props::scripted(set.graph(), "Field", at(0.0, 0.0, 0.0), field);
        }
        // The camera looks away, so only the probe has chunks made.
        let built = |set: &mut Set| {
            set.update(0.0);
            set.draw().unwrap();
            set.grass().stats().chunks_built
        };
        let before = built(set);
        assert!(before > 0 && built(set) == before);
        biome.clone().into_untyped().commit_ok(Biome::new(species));
        assert!(built(set) > before);
    });
}

#[test]
fn far_grass_is_steady_with_three_live_probes_at_any_frame_rate() {
    on_set(|set| {
        let node = set.add(at(0.0, 0.0, 0.0), field(100.0, 400_000));
        [-30.0, -40.0, -50.0].into_iter().for_each(|x| add_probe(set, x, UpdateMode::EachFrame));
        set.look(at(60.0, 2.0, 0.0), at(70.0, 0.0, 30.0));
        let (whole, built) = (set.shoot(), set.grass().stats().chunks_built);
        set.scatter_budget = Some(Duration::ZERO);
        for dt in [3.0, 0.004, 3.0] {
            set.update(dt);
            assert_eq!(changes(&whole, &set.shoot()).len(), 0);
            assert_eq!(set.grass().stats().chunks_built, built);
        }
        let blades = set.grass().stats().blades_drawn;
        *set.field(node).growth.clumping = 0.9;
        set.shoot();
        assert_eq!(set.grass().stats().blades_drawn, blades);
    });
}

#[test]
fn no_shader_is_compiled_by_the_first_step_or_cut_nor_after_minutes_away() {
    on_set(|set| {
        set.add(at(0.0, 0.0, 0.0), field(3.0, 3000));
        set.look_down(4.0);
        let compiled = |set: &mut Studio| {
            set.draw().unwrap();
            set.renderer().get_statistics().shader_cache_size
        };
        set.settle();
        let at_start = compiled(set);
        for _ in 0..20 {
            set.update(10.0);
            assert_eq!(compiled(set), at_start);
        }
        set.add(at(0.0, 0.0, 0.0), GrassActor::default());
        set.grass_mut().cut(Cut::circle(at(1.0, 0.0, 0.0), 0.5)).unwrap();
        assert_eq!(compiled(set), at_start);
    });
}

#[test]
fn a_typo_in_a_custom_shader_gives_one_message_and_the_built_in_look() {
    in_own_project(|| {
        let (mut studio, log) = (Studio::open([64; 2]).unwrap(), Warnings::listen());
        Log::enable_writing_to_stdout(false);
        studio.show(fyrox::scene::Scene::new());
        props::ground(studio.graph(), at(0.0, 0.0, 0.0), 9.0, Color::opaque(160, 0, 160));
        props::camera(studio.graph(), at(0.0, 4.0, 0.0), at(0.0, 0.0, 0.0));
        let node = studio.add(at(0.0, 0.0, 0.0), field(3.0, 4000));
        let shoot = |studio: &mut Studio| {
            studio.update(0.0);
            studio.draw().unwrap();
            studio.picture(None).unwrap()
        };
        let built_in = shoot(&mut studio);
        let source =
            include_str!("../fixtures/format-1/custom.shader").replace("grassEmit", "grassEmitt");
        let shader = ShaderResource::new_embedded(parse_shader(&source).unwrap());
        *studio.field(node).material =
            MaterialResource::new_embedded(Material::from_shader(shader));
        (0..3).for_each(|_| assert_eq!(shoot(&mut studio), built_in));
        let messages = log.about("Grass field");
        assert!(messages.len() == 1 && messages[0].contains("grassEmitt"), "{messages:?}");
        shoot(&mut studio);
        assert_eq!(log.about(""), [""; 0]);
    });
}

#[test]
fn shifting_the_origin_by_a_kilometre_is_not_seen() {
    on_set(|set| {
        *set.wind().intensity = 1.0;
        set.add(at(0.0, 0.0, 0.0), field(8.0, 20_000));
        let actor = set.add(at(-2.0, 0.0, 0.0), GrassActor::default());
        set.walk(actor, at(0.0, 0.0, 0.0), 1.0, 60.0);
        set.grass_mut().impact(Impact::new(at(1.0, 0.0, 1.0), 5.0)).unwrap();
        set.look(at(0.0, 3.0, -4.0), at(0.0, 0.0, 0.0));
        set.run(0.3);
        let earlier = set.shoot();
        set.run(1.0 / 60.0);
        let (before, offset) = (set.shoot(), at(1024.0, 0.0, -1024.0));
        let root = set.graph().root();
        for node in set.graph()[root].children().to_vec() {
            set.graph()[node].local_transform_mut().offset(offset);
        }
        set.grass_mut().shift_origin(offset).unwrap();
        let (shifted, a_frame) =
            (changes(&before, &set.shoot()).len(), changes(&earlier, &before).len());
        assert!(shifted < a_frame / 4, "{shifted} {a_frame}");
        assert!(set.grass_mut().shift_origin(at(f32::NAN, 0.0, 0.0)).is_err());
    });
}
