use fyrox::{
    core::{
        algebra::{Matrix4, UnitQuaternion},
        color::Color,
        math::ray::Ray,
        pool::Handle,
    },
    scene::{mesh::surface::SurfaceData, node::Node, terrain::Terrain},
};
use fyrox_grass::{BrushTool, MinMax};
use grass_lab::{props, testing::*, Studio};

fn hills(x: f32, z: f32) -> f32 {
    2.0 + (x * 0.4).sin() * (z * 0.3).cos()
}

/// A terrain 16 m across, and a field of 25 blades a m² on it.
pub fn on_terrain(height: fn(f32, f32) -> f32) -> (Studio, Handle<Terrain>, Handle<Node>) {
    let mut studio = Studio::empty();
    let terrain = props::terrain(studio.graph(), 8.0, 32);
    props::sculpt(&mut studio.graph()[terrain], height);
    let mut script = field(8.0, 6400);
    *script.surfaces = vec![terrain.to_base()];
    let node = studio.add(at(0.0, 0.0, 0.0), script);
    (studio, terrain, node)
}

#[test]
fn roots_and_bounds_follow_sculpting_and_its_undoing() {
    let (mut studio, terrain, node) = on_terrain(hills);
    let before = studio.blades(node);
    assert_eq!(before.len(), 6400);
    assert!(before.iter().all(|b| (b.root.y - hills(b.root.x, b.root.z)).abs() < 0.01));

    props::sculpt(&mut studio.graph()[terrain], |x, z| hills(x, z) + 30.0);
    assert!(before.iter().zip(studio.blades(node)).all(|(a, b)| (b.root
        - a.root
        - at(0.0, 30.0, 0.0))
    .norm()
        < 1e-3));
    let bounds = studio.grass().field(node).unwrap().bounds().unwrap();
    assert!(bounds.min.y > 30.0 && bounds.max.y > 33.0);

    props::sculpt(&mut studio.graph()[terrain], hills);
    assert_eq!(studio.blades(node), before);
    assert!(studio.grass().field(node).unwrap().bounds().unwrap().max.y < 4.0);
}

#[test]
fn nothing_grows_in_a_hole_or_off_the_terrain() {
    let (mut studio, terrain, node) = on_terrain(hills);
    let chunk = studio.graph()[terrain].find_chunk([0, 0].into()).unwrap();
    chunk.hole_mask().unwrap().data_ref().modify().data_mut().fill(0);
    (*studio.field(node).span, *studio.field(node).count) = (16.0, 4 * 6400);
    let blades = studio.blades(node);
    assert_eq!(blades.len(), 4800);
    assert!(blades.iter().all(|b| b.root.xz().amax() < 8.0 && b.root.xz().min() < 0.0));
}

#[test]
fn a_script_on_a_turned_and_scaled_mesh_fits_it_at_the_same_density() {
    let mut studio = Studio::empty();
    let slab = props::block(studio.graph(), "Slab", at(40.0, 5.0, 0.0), at(1.0, 1.0, 1.0));
    let turn = UnitQuaternion::from_euler_angles(0.2, 0.6, 0.0);
    studio.graph()[slab].local_transform_mut().set_rotation(turn).set_scale(at(6.0, 2.0, 3.0));
    studio.graph()[slab].add_script(field(10.0, 40_000));
    let blades = studio.blades(slab);

    assert!((studio.field(slab).density() - 100.0).abs() < 0.1);
    assert!(blades.len().abs_diff(1800) < 20, "{}", blades.len());
    for blade in blades {
        let local = turn.inverse() * (blade.root - at(40.0, 5.0, 0.0));
        assert!((local.y - 1.0).abs() < 0.01 && local.x.abs() < 3.01 && local.z.abs() < 1.51);
    }
}

#[test]
fn grass_covers_a_set_of_meshes_and_follows_one_that_moves() {
    let mut studio = Studio::empty();
    let ball = SurfaceData::make_sphere(64, 64, 2.0, &Matrix4::identity());
    let ball = props::mesh(studio.graph(), "Ball", at(-4.0, 0.0, 0.0), ball, Color::WHITE);
    let slab = props::block(studio.graph(), "Slab", at(4.0, 0.0, 0.0), at(2.0, 2.0, 2.0));
    let mut script = field(8.0, 25_600);
    *script.surfaces = vec![ball, slab];
    let node = studio.add(at(0.0, 0.0, 0.0), script);

    for slab_at in [at(4.0, 0.0, 0.0), at(3.0, 7.0, 5.0)] {
        studio.place(slab, slab_at);
        let (on_ball, on_slab): (Vec<_>, Vec<_>) =
            studio.blades(node).into_iter().partition(|blade| blade.root.x < 0.0);
        assert!(on_ball.len() > 500 && on_slab.len().abs_diff(400) < 10);
        assert!(on_ball.iter().all(|b| ((b.root - at(-4.0, 0.0, 0.0)).norm() - 2.0).abs() < 0.01));
        assert!(on_slab.iter().all(|b| ((b.root - slab_at).amax() - 1.0).abs() < 0.01));
    }
}

#[test]
fn each_floor_of_a_bridge_can_have_its_own_field_and_cursor() {
    let mut studio = Studio::empty();
    let floor = props::ground(studio.graph(), at(0.0, 0.0, 0.0), 4.0, Color::WHITE);
    let bridge = props::block(studio.graph(), "Bridge", at(0.0, 2.5, 0.0), at(2.0, 1.0, 8.0));
    let mut script = field(4.0, 1600);
    *script.surfaces = vec![floor, bridge];
    let node = studio.add(at(0.0, 0.0, 0.0), script);

    for (range, count, heights) in [
        ((-9.0, 9.0), 1600, [3.0, 0.0]),
        ((-1.0, 1.0), 1600, [0.0; 2]),
        ((2.0, 4.0), 400, [3.0; 2]),
    ] {
        *studio.field(node).placement.height_range = MinMax::new(range.0, range.1);
        let blades = studio.blades(node);
        assert_eq!(blades.len(), count);
        assert!(blades
            .iter()
            .all(|b| (b.root.y - heights[usize::from(b.root.x.abs() > 1.0)]).abs() < 1e-3));
        let down = Ray::new(at(0.3, 20.0, 0.0), at(0.0, -50.0, 1.0));
        let hit = studio.grass().field(node).unwrap().cast_ray(&down).unwrap();
        assert!((hit.y - heights[0]).abs() < 1e-3);
    }
}

#[test]
fn a_slanting_ray_meets_the_terrain_where_it_is() {
    let (studio, _, node) = on_terrain(hills);
    let field = studio.grass().field(node).unwrap();
    for step in 0..50 {
        let (x, z) = (step as f32 * 0.3 - 7.4, 6.0 - step as f32 * 0.23);
        let (eye, target) = (at(-3.0, 12.0, -9.0), at(x, hills(x, z), z));
        let hit = field.cast_ray(&Ray::new(eye, (target - eye) * 2.0)).unwrap();
        assert!((hit - target).norm() < 0.02, "{hit} for {target}");
    }
    assert_eq!(field.cast_ray(&Ray::new(at(0.0, 9.0, 0.0), at(50.0, 1.0, 0.0))), None);
}

#[test]
fn roots_lie_on_the_triangles_that_rays_meet_on_a_rough_terrain_that_is_turned_and_scaled() {
    let (mut studio, terrain, node) = on_terrain(|x, z| 0.4 * (x * 5.0 + z * z).sin());
    studio.graph()[terrain]
        .local_transform_mut()
        .set_rotation(UnitQuaternion::from_euler_angles(0.0, 0.7, 0.0))
        .set_scale(at(0.8, 1.5, 0.6))
        .set_position(at(0.3, 2.0, -0.2));
    *studio.field(node).rules.slope = MinMax::new(0.0, 90.0);
    let blades = studio.blades(node);
    assert!((blades.len() as f32 / (6400.0 * 0.8 * 0.6) - 1.0).abs() < 0.02, "{}", blades.len());
    let field = studio.grass().field(node).unwrap();
    for root in blades.iter().map(|it| it.root) {
        let hit = field.cast_ray(&Ray::new(root + at(0.0, 4.0, 0.0), at(0.0, -8.0, 0.0))).unwrap();
        assert!((hit - root).norm() < 1e-3, "{hit} for {root}");
    }
}

#[test]
fn fields_on_one_terrain_hide_as_much_together_as_they_do_in_turn() {
    let hidden = |slopes: &[[f32; 2]]| -> Vec<f32> {
        let (mut studio, terrain, node) = on_terrain(hills);
        *studio.field(node).count = 0;
        for [least, most] in slopes {
            let mut script = field(8.0, 3000);
            (*script.surfaces, *script.rules.slope) =
                (vec![terrain.to_base()], MinMax::new(*least, *most));
            studio.add(at(0.0, 0.0, 0.0), script);
        }
        let low = |x, z| at(x, hills(x, z) + 0.25, z);
        let line = |z| studio.grass().sight_blocked(low(-7.0, z), low(7.0, -z));
        (-7..8).map(|z| line(z as f32)).collect()
    };
    let (level, steep) = ([0.0, 8.0], [16.0, 90.0]);
    let (first, second, both) = (hidden(&[level]), hidden(&[steep]), hidden(&[level, steep]));
    assert!([&first, &second].iter().all(|it| it.iter().sum::<f32>() > 0.5));
    for ((first, second), both) in first.iter().zip(second).zip(both) {
        let in_turn = 1.0 - (1.0 - first) * (1.0 - second);
        assert!((both - in_turn).abs() < 0.02, "{both} for {first} and {second}");
    }
}

#[test]
fn a_deleted_surface_warns_keeps_the_paint_and_regrows_when_it_is_back() {
    let (mut studio, terrain, node) = on_terrain(hills);
    stroke(studio.field(node), hard(BrushTool::Erase, 3.0), &[[0.0, 0.0]]);
    let before = studio.blades(node);

    let taken = studio.graph().take_reserve_sub_graph(terrain.to_base::<Node>());
    assert_eq!(studio.blades(node), []);
    assert!(studio.warnings(node).contains("a surface node was deleted"));

    studio.graph().put_sub_graph_back(taken);
    assert_eq!((studio.blades(node), studio.warnings(node)), (before, String::new()));
}

#[test]
fn hidden_meshes_and_coarser_levels_of_detail_grow_nothing_unless_they_are_picked() {
    use fyrox::{
        graph::SceneGraph,
        scene::base::{LevelOfDetail, LodGroup},
    };
    let mut studio = Studio::empty();
    let [level, collision, coarse] = [0.0, 2.0, 1.0]
        .map(|y| props::ground(studio.graph(), at(0.0, y, 0.0), 2.0, Default::default()));
    let fine = props::ground(studio.graph(), at(0.0, 0.5, 0.0), 2.0, Default::default());
    [collision, coarse, fine].into_iter().for_each(|it| studio.graph().link_nodes(it, level));
    studio.graph()[collision].set_visibility(false);
    let levels =
        vec![LevelOfDetail::new(0.1, 1.0, vec![coarse]), LevelOfDetail::new(0.0, 0.1, vec![fine])];
    studio.graph()[level].set_lod_group(Some(LodGroup { levels }));
    let node = studio.add(at(0.0, 0.0, 0.0), field(1.5, 50));
    for (picked, height) in [(level, 0.5), (collision, 2.0), (coarse, 1.0)] {
        *studio.field(node).surfaces = vec![picked];
        let blades = studio.blades(node);
        assert!(
            blades.len() == 50 && blades.iter().all(|it| (it.root.y - height).abs() < 1e-3),
            "{height}"
        );
    }
}

#[test]
fn a_hole_of_one_cell_has_square_corners() {
    let mut studio = Studio::empty();
    let terrain = props::terrain(studio.graph(), 8.0, 4);
    let chunk =
        studio.graph()[terrain].chunks_ref().iter().find(|it| it.local_position().norm() == 0.0);
    chunk.unwrap().hole_mask().unwrap().data_ref().modify().data_mut()[5] = 0;
    let mut script = field(8.0, 100_000);
    *script.surfaces = vec![terrain.to_base()];
    let node = studio.add(at(0.0, 0.0, 0.0), script);
    let blades = studio.blades(node);
    let within = |reach: f32| {
        blades.iter().filter(|it| (it.root - at(3.0, 0.0, 3.0)).amax() < reach).count()
    };
    assert!(within(0.999) == 0 && within(1.05) > 120, "{} {}", within(0.999), within(1.05));
}
