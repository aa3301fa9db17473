use crate::set::*;
use fyrox::{
    core::algebra::{UnitQuaternion, Vector2},
    resource::texture::{Texture, TextureKind, TexturePixelKind, TextureResource},
};
use fyrox_grass::{PlantShape, WindKind};
use grass_lab::testing::*;

#[test]
fn either_wind_leans_grass_downwind_however_the_field_is_turned() {
    on_set(|set| {
        set.look_down(4.0);
        let tuft = set.add(at(0.0, 0.0, 0.0), upright(0.125, 200, 1.0));
        *set.wind().intensity = 1.0;
        *set.wind().cellular.sharpness = 0.1;
        *set.wind().textured.lean = 1.0;
        for kind in [WindKind::Cellular, WindKind::Texture] {
            for (turn, x, z) in
                [(0.0, 1.0, 0.0), (0.65, 1.0, 0.0), (2.5, -1.0, 2.0), (4.0, 0.0, -3.0)]
            {
                let rotation = UnitQuaternion::from_euler_angles(0.0, turn, 0.0);
                set.graph()[tuft].local_transform_mut().set_rotation(rotation);
                (*set.wind().kind, *set.wind().direction) = (kind, Vector2::new(x, z));
                let grass = middle_of(&pixels_where(&set.shoot(), is_grass));
                let root = set.pixel_of(at(0.0, 0.0, 0.0));
                let downwind = (set.pixel_of(at(x, 0.0, z)) - root).normalize();
                let lean = grass - root;
                assert!(
                    lean.norm() > 6.0 && lean.angle(&downwind) < 0.3,
                    "{kind:?} {turn}: {lean}"
                );
            }
        }
    });
}

#[test]
fn gusts_travel_downwind_at_their_speed() {
    on_set(|set| {
        set.look_down(20.0);
        let mut carpet = upright(14.0, 400_000, 0.3);
        (*carpet.shape, *carpet.response.wind) = (PlantShape::Triangle, 0.0);
        (*carpet.sway_pitch, *carpet.width) =
            (fyrox_grass::MinMax::new(70.0, 70.0), fyrox_grass::MinMax::new(0.2, 0.2));
        set.add(at(0.0, 0.0, 0.0), carpet);
        let wind = set.wind();
        (*wind.show_gusts, *wind.intensity, *wind.direction) = (true, 1.0, Vector2::x());
        let before = set.shoot();
        assert!(share_of(&before, |p| p[1] < 40) > 0.1 && share_of(&before, |p| p[1] > 120) > 0.02);
        set.run(1.0);
        let after = set.shoot();

        let mismatch = |shift: i32| -> u32 {
            let gap = |x: u32, y| {
                before[(x, y)][1].abs_diff(after[(x.saturating_add_signed(shift), y)][1])
            };
            (40..SIDE - 40).flat_map(|x| (0..SIDE).map(move |y| u32::from(gap(x, y)))).sum()
        };
        let moved = (-40..40).min_by_key(|shift| mismatch(*shift)).unwrap() as f32;
        let speed = *set.wind().cellular.speed;
        let expected = set.pixel_of(at(speed, 0.0, 0.0)).x - set.pixel_of(at(0.0, 0.0, 0.0)).x;
        assert!((moved - expected).abs() < 1.5, "{moved} for {expected}");
    });
}

#[test]
fn a_users_texture_aims_tips_by_the_formula_and_blades_keep_their_length() {
    on_set(|set| {
        set.look(at(0.0, 0.5, -4.0), at(0.0, 0.5, 0.0));
        let mut blade = upright(0.125, 1, 1.0);
        (*blade.shape, *blade.width) = (PlantShape::Triangle, fyrox_grass::MinMax::new(0.02, 0.02));
        *blade.count = 400;
        set.add(at(0.0, 0.0, 0.0), blade);
        for (grey, strength) in [(255, 2.0), (0, 1.0), (255, 8.0)] {
            let size = TextureKind::Rectangle { width: 4, height: 4 };
            let texture = Texture::from_bytes(size, TexturePixelKind::R8, vec![grey; 16]).unwrap();
            let wind = set.wind();
            (*wind.kind, *wind.intensity, *wind.direction) = (WindKind::Texture, 1.0, Vector2::x());
            *wind.textured.texture = Some(TextureResource::new_embedded(texture));
            (*wind.textured.strength, *wind.textured.lean) = (strength, 0.0);
            let n = f32::from(grey) / 255.0 - 0.5;
            let tip = at(n * strength, 1.0 + (1.0 - n) * *wind.textured.vertical_strength, 0.0)
                .normalize();

            let grass = pixels_where(&set.shoot(), is_grass);
            let (root, tip) = (set.pixel_of(at(0.0, 0.0, 0.0)), set.pixel_of(tip));
            assert!((middle_of(&grass) - root).angle(&(tip - root)) < 0.12);
            let reach = grass.iter().map(|pixel| (pixel - root).norm()).fold(0.0, f32::max);
            assert!((0.9..1.2).contains(&(reach / (tip - root).norm())), "{reach}");
        }
    });
}

#[test]
fn wind_moves_the_picture_unless_its_direction_is_zero() {
    on_set(|set| {
        set.look(at(0.0, 1.5, -4.0), at(0.0, 0.0, 0.0));
        set.add(at(0.0, 0.0, 0.0), field(3.0, 4000));
        *set.wind().intensity = 1.0;
        for (direction, moves) in [(Vector2::x(), true), (Vector2::zeros(), false)] {
            *set.wind().direction = direction;
            let before = set.shoot();
            set.run(0.5);
            assert!(share_of(&before, is_grass) > 0.3);
            assert_eq!(changes(&before, &set.shoot()).len() > 1000, moves);
        }
    });
}
