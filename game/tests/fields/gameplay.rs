use crate::stage::*;
use fyrox::{
    core::{pool::Handle, reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*},
    graph::SceneGraph,
    plugin::error::GameResult,
    scene::node::Node,
    script::{ScriptContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait},
};
use fyrox_grass::{BrushTool, Cut, GrassActor, GrassEvent, GrassMessage, GrassSample, MinMax};
use grass_lab::{testing::*, Studio};

#[derive(Clone, Debug, Default, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "0e5b0c6a-7a57-4c57-9d0e-6f1f4a1d7c01")]
pub struct Listener {
    #[reflect(hidden)]
    #[visit(skip)]
    pub events: Vec<GrassEvent>,
}

impl ScriptTrait for Listener {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        ctx.message_dispatcher.subscribe_to::<GrassMessage>(ctx.handle);
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        _: &mut ScriptMessageContext,
    ) -> GameResult {
        self.events.extend(message.downcast_ref::<GrassMessage>().map(|message| message.event));
        Ok(())
    }
}

/// A listening character, with an actor on a child node.
fn character(studio: &mut Studio, x: f32, y: f32) -> [Handle<Node>; 2] {
    let body = studio.add(at(x, y, 0.0), Listener::default());
    let feet = grass_lab::props::scripted(studio.graph(), "Feet", at(0.0, 0.0, 0.0), treader(0.5));
    studio.graph().link_nodes(feet, body);
    studio.settle();
    [body, feet]
}

fn events(studio: &mut Studio, body: Handle<Node>) -> Vec<GrassEvent> {
    studio.run(0.05);
    std::mem::take(&mut studio.script::<Listener>(body).events)
}

#[test]
fn a_character_hears_when_it_enters_and_leaves_and_how_much_it_cuts() {
    let (mut studio, node) = meadow();
    stroke(studio.field(node), hard(BrushTool::Erase, 2.0), &[[0.0, 0.0]]);
    let [body, feet] = character(&mut studio, -12.0, 0.0);
    studio.walk(body, at(5.0, 0.0, 0.0), 3.0, 60.0);
    assert_eq!(
        events(&mut studio, body),
        [GrassEvent::Entered, GrassEvent::Left, GrassEvent::Entered]
    );

    *studio.script::<GrassActor>(feet).cuts = true;
    studio.walk(body, at(8.0, 0.0, 0.0), 1.0, 60.0);
    let count =
        |event: GrassEvent| if let GrassEvent::Cut(blades) = event { blades as usize } else { 0 };
    let fallen: usize = events(&mut studio, body).into_iter().map(count).sum();
    let blades = studio.blades(node);
    assert_eq!(
        fallen,
        blades.iter().filter(|blade| studio.grass().sample(blade.root).cut == 1.0).count()
    );
    assert!(fallen.abs_diff(378) < 15, "{fallen}");
}

#[test]
fn a_character_hears_that_it_has_left_when_the_field_or_its_actor_goes() {
    let (mut studio, node) = meadow();
    let [body, feet] = character(&mut studio, 0.0, 0.0);
    assert_eq!(events(&mut studio, body), [GrassEvent::Entered]);
    for (is_enabled, event) in [(false, GrassEvent::Left), (true, GrassEvent::Entered)] {
        studio.graph()[node].set_enabled(is_enabled);
        assert_eq!(events(&mut studio, body), [event]);
    }
    studio.graph().remove_node(feet);
    assert_eq!(events(&mut studio, body), [GrassEvent::Left]);
}

#[test]
fn a_fall_is_one_landing_in_each_field_and_a_teleport_or_a_bridge_is_none() {
    let (mut studio, _) = meadow();
    studio.add(at(0.0, 0.0, 0.0), field(10.0, 100));
    let [body, _] = character(&mut studio, 0.0, 9.0);
    let landings = |studio: &mut Studio| {
        let speed =
            |event| if let GrassEvent::Landed(speed) = event { Some(speed.round()) } else { None };
        events(studio, body).into_iter().filter_map(speed).collect::<Vec<_>>()
    };
    studio.walk(body, at(0.0, 4.0, 0.0), 0.5, 60.0);
    assert_eq!(landings(&mut studio), [0f32; 0]);
    studio.walk(body, at(0.0, 0.0, 0.0), 0.5, 60.0);
    assert_eq!(landings(&mut studio), [8.0; 2]);

    studio.place(body, at(0.0, 30.0, 0.0));
    studio.settle();
    studio.walk(body, at(0.0, 25.0, 0.0), 0.5, 60.0);
    studio.place(body, at(0.0, 0.0, 0.0));
    assert_eq!(landings(&mut studio), [0f32; 0]);
}

#[test]
fn a_sample_adds_up_the_fields_of_its_own_floor() {
    let (mut studio, node) = meadow();
    stroke(studio.field(node), hard(BrushTool::Erase, 2.0), &[[5.0, 5.0]]);
    stroke(studio.field(node), hard(BrushTool::Height, 2.0), &[[-5.0, 5.0]]);
    let mut reeds = field(1.0, 100);
    *reeds.height = MinMax::new(1.5, 1.5);
    studio.add(at(0.0, 0.0, 0.0), reeds);
    studio.add(at(0.0, -6.0, 0.0), field(10.0, 999));

    let figures = |x, z| (sample(&studio, x, z).density, sample(&studio, x, z).height);
    assert_eq!(
        [figures(3.0, 0.0), figures(-5.0, 5.0), figures(0.0, 0.0)],
        [(100.0, 0.5), (100.0, 0.75), (125.0, 0.7)]
    );
    for point in [at(5.0, 0.0, 5.0), at(11.0, 0.0, 0.0), at(3.0, 5.0, 0.0), at(f32::NAN, 0.0, 0.0)]
    {
        assert_eq!(studio.grass().sample(point), GrassSample::default());
    }
}

#[test]
fn grass_hides_a_crouching_character_until_it_is_cut_or_others_trample_it() {
    let (mut studio, node) = meadow();
    (*studio.field(node).height, *studio.field(node).trails.recovery_time) =
        (MinMax::new(0.8, 1.2), 600.0);
    studio.settle();
    let (guard, crouching) = (at(-8.0, 1.7, 0.0), at(0.0, 0.6, 0.0));
    let blocked = |studio: &Studio, target| studio.grass().sight_blocked(guard, target);
    let hidden = blocked(&studio, crouching);
    assert!(hidden > 0.9 && blocked(&studio, at(0.0, 1.5, 0.0)) == 0.0);
    assert!((0.05..0.6).contains(&blocked(&studio, at(0.0, 1.0, 0.0))));
    assert!(studio.grass().sight_blocked(at(0.0, 20.0, 0.0), crouching) < 0.5);
    assert_eq!(blocked(&studio, at(f32::NAN, 0.0, 0.0)), 0.0);

    cross(&mut studio, GrassActor::default(), at(-5.0, 0.0, 0.0), at(0.0, 0.0, 0.0));
    assert!(sample(&studio, -0.2, 0.0).trampled > 0.5);
    assert_eq!(blocked(&studio, crouching), hidden);
    assert_eq!(studio.grass().sample_around(at(-0.2, 0.0, 0.0)).height, 1.0);

    let mut ox = treader(1.0);
    *ox.weight = 600.0;
    cross(&mut studio, ox, at(0.0, 0.0, 0.0), at(-7.0, 0.0, 0.0));
    assert!(blocked(&studio, crouching) < 0.1);

    studio.update(1000.0);
    assert!(blocked(&studio, crouching) > 0.9);
    studio.grass_mut().cut(Cut::circle(at(-2.0, 0.0, 0.0), 3.0)).unwrap();
    assert_eq!(blocked(&studio, crouching), 0.0);
}

#[test]
fn sight_lines_follow_a_terrain_that_is_turned_under_its_field() {
    let mut studio = grass_lab::Studio::empty();
    let terrain = grass_lab::props::terrain(studio.graph(), 20.0, 32);
    grass_lab::props::sculpt(&mut studio.graph()[terrain], |x, z| 0.3 * (x.abs() + z.abs()));
    let turn = fyrox::core::algebra::UnitQuaternion::from_euler_angles(0.0, 0.5, 0.0);
    studio.graph()[terrain].local_transform_mut().set_rotation(turn);
    let mut script = field(12.0, 200_000);
    *script.surfaces = vec![terrain.to_base()];
    let node = studio.add(at(0.0, 0.0, 0.0), script);
    let grass = studio.grass();
    for (x, z) in (-9..9).flat_map(|x| (-9..9).map(move |z| (x as f32, z as f32))) {
        let [low, high] = [0.15, 1.5].map(|height| {
            let [from, to] =
                [x, x + 0.6].map(|x| grass.field(node).unwrap().ground_at([x, z].into()).unwrap());
            grass.sight_blocked(from + at(0.0, height, 0.0), to + at(0.0, height, 0.0))
        });
        assert!(low > 0.5 && high == 0.0, "{low} and {high} at {x}, {z}");
    }
}

#[test]
fn sight_lines_heed_slope_and_paint_alike_over_any_kind_of_ground_and_pattern() {
    let blocked = |tilt: f32, patchiness: f32| {
        let mut studio = Studio::empty();
        let terrain = grass_lab::props::terrain(studio.graph(), 40.0, 64);
        let hill = |x: f32, z: f32| 0.2 * (x * 0.3).sin() + 0.02 * z.max(0.0).powi(2);
        grass_lab::props::sculpt(&mut studio.graph()[terrain], hill);
        let turn = fyrox::core::algebra::UnitQuaternion::from_euler_angles(tilt, 0.5, 0.0);
        let place = studio.graph()[terrain].local_transform_mut();
        place.set_rotation(turn).set_scale(at(1.5, 2.0, 0.8));
        let mut script = field(22.0, 40_000);
        (*script.surfaces, *script.growth.patchiness) = (vec![terrain.to_base()], patchiness);
        *script.rules.slope = MinMax::new(0.0, 25.0);
        stroke(&mut script, hard(BrushTool::Erase, 8.0), &[[-16.0, -16.0]]);
        let node = studio.add(at(0.0, 0.0, 0.0), script);
        let grass = studio.grass();
        let line = |index: u16| {
            let (x, z) = (f32::from(index % 20) * 2.0 - 20.0, f32::from(index / 20) * 2.0 - 20.0);
            let [from, to] = [[x, z], [x + 2.5, z + 1.0]]
                .map(|it| grass.field(node).unwrap().ground_at(it.into()).unwrap());
            grass.sight_blocked(from + at(0.0, 0.3, 0.0), to + at(0.0, 0.1, 0.0))
        };
        (0..400).map(line).collect::<Vec<_>>()
    };
    let even = blocked(0.0, 0.0);
    let [open, hidden] =
        [0.0..0.01, 0.3..1.0].map(|range| even.iter().filter(|it| range.contains(*it)).count());
    assert!(open > 40 && hidden > 100, "{open} and {hidden}");
    // Neither changes a plant, but each makes every step look at its own ground.
    for (others, leeway) in [(blocked(0.0, 1e-6), 1e-4), (blocked(1e-4, 0.0), 0.03)] {
        let off = even.iter().zip(others).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        assert!(off < leeway, "{off}");
    }
}
