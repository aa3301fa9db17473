//! A server and its clients.

use crate::homestead::*;
use fyrox::graph::SceneGraph;
use fyrox::{core::pool::Handle, scene::node::Node};
use fyrox_grass::*;
use grass_lab::{props, testing::*, Studio};
use rand::{seq::SliceRandom, Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde::{de::DeserializeOwned, Deserialize, Serialize};
use std::{
    net::{SocketAddr, UdpSocket},
    time::Duration,
};

fn changes(server: &mut Studio, cursor: ChangeCursor, region: Option<GroundRect>) -> GrassChanges {
    GrassChanges::from_bytes(&server.grass_mut().changes_since(cursor, region).unwrap().to_bytes())
        .unwrap()
}

/// Returns the message's bytes.
#[track_caller]
pub fn sync(server: &mut Studio, client: &mut Studio, region: Option<GroundRect>) -> usize {
    let message = changes(server, client.grass().cursor(), region);
    assert_ne!(client.grass_mut().apply_changes(&message), ChangeOutcome::Gap);
    assert_eq!(client.grass_mut().checksum(region), server.grass_mut().checksum(region));
    message.to_bytes().len()
}

fn pair() -> (Studio, Studio, Handle<Node>) {
    let ((mut server, node), (mut client, _)) = (homestead(), homestead());
    sync(&mut server, &mut client, None);
    (server, client, node)
}

#[test]
fn a_client_and_a_late_joiner_get_the_servers_world() {
    let ((mut server, mut client, node), (mut late, _)) = (pair(), homestead());
    let untouched = server.grass_mut().checksum(None);
    play(&mut server, node);
    assert_ne!(server.grass_mut().checksum(None), untouched);
    for client in [&mut client, &mut late] {
        sync(&mut server, client, None);
        assert_alike(&look(client), &look(&mut server));
    }
    for seconds in [30.0, 400.0, 3000.0, 1e6] {
        server.grass_mut().advance(seconds).unwrap();
        sync(&mut server, &mut client, None);
        assert_alike(&look(&mut client), &look(&mut server));
    }
}

#[test]
fn a_repeat_does_no_harm_a_gap_is_told_and_a_stale_cursor_gets_a_snapshot() {
    let (mut server, mut client, _) = pair();
    let mut cursor = client.grass().cursor();
    let [first, second] = [0.0, 5.0].map(|x| {
        server.grass_mut().cut(Cut::circle(on(x, 0.0), 1.0)).unwrap();
        let message = changes(&mut server, cursor, None);
        cursor = message.cursor();
        message
    });
    use ChangeOutcome::*;
    assert_eq!(homestead().0.grass_mut().apply_changes(&first), Gap);
    assert_eq!(
        [&second, &first, &first, &second, &first].map(|it| client.grass_mut().apply_changes(it)),
        [Gap, Applied, Outdated, Applied, Outdated]
    );
    assert!(
        changes(&mut server, cursor, None).is_empty()
            && client.grass_mut().checksum(None) == server.grass_mut().checksum(None)
    );
    assert!(client.grass_mut().changes_since(cursor, None).is_err());

    let (mut restarted, _) = homestead();
    assert!(changes(&mut restarted, cursor, None).is_snapshot());
    sync(&mut restarted, &mut client, None);
    assert_alike(&look(&mut client), &look(&mut restarted));
}

#[test]
fn a_prediction_shows_at_once_and_ends_as_the_server_says() {
    let (mut server, mut client, node) = pair();
    let (oak, allowed) = (named(&client, "Oak")[0].id, Cut::circle(on(0.0, 0.0), 1.0));
    let grass = client.grass_mut();
    grass.cut(allowed).unwrap();
    grass.cut(Cut::circle(on(1.5, 0.0), 1.0)).unwrap();
    grass.remove_plant(node, oak).unwrap();
    grass.sow(node, id("Wheat"), &Sowing::circle(on(0.0, 0.0), 2.0)).unwrap();
    stroke(client.field(node), hard(BrushTool::Erase, 3.0), &[[9.0, 9.0]]);
    for frame in 0..150 {
        if frame == 10 {
            server.grass_mut().cut(allowed).unwrap();
        }
        _ = [&mut server, &mut client].map(|it| it.update(1.0 / 60.0));
        sync(&mut server, &mut client, None);
        let cuts = [0.0, 2.0].map(|x| sample_of(&client, "Grass", x, 0.0).cut);
        assert!(
            cuts[0] == 1.0 && (frame > 110 || cuts[1] == 1.0 && named(&client, "Oak")[0].id != oak),
            "{frame}"
        );
    }
    assert_alike(&look(&mut client), &look(&mut server));
}

#[test]
fn a_felling_and_a_swing_each_add_under_64_bytes_to_a_message() {
    let (mut server, mut client, node) = pair();
    server.grass_mut().advance(36_000.0).unwrap();
    let (empty, birch) = (sync(&mut server, &mut client, None), named(&server, "Birch")[0].id);
    server.grass_mut().remove_plant(node, birch).unwrap();
    assert!(sync(&mut server, &mut client, None) < 64);
    for step in 0..12 {
        server.update(0.5);
        let facing = on((step as f32).sin(), (step as f32).cos());
        server
            .grass_mut()
            .cut(Cut::arc(on(-30.0 + 5.0 * step as f32, 30.0), 1.8, facing, 140.0))
            .unwrap();
        let added = sync(&mut server, &mut client, None) - empty;
        assert!(added < 64, "{added}");
    }
}

#[test]
fn a_client_gets_only_its_region_and_the_rest_as_it_walks_there() {
    let build = || homestead_with(|_, field| *field.span = 400.0);
    let ((mut server, node), (mut client, _), mut random) =
        (build(), build(), Pcg32::seed_from_u64(3));
    sync(&mut server, &mut client, Some(square(-300.0, 0.0, 40.0)));
    server.grass_mut().cut(Cut::circle(on(300.0, 0.0), 9.0)).unwrap();
    assert!(
        sync(&mut server, &mut client, Some(square(-300.0, 0.0, 40.0))) < 32
            && sample_of(&client, "Grass", 300.0, 0.0).cut == 0.0
    );
    for step in (0..30).chain((0..30).rev()) {
        for _ in 0..10 {
            let point = on(random.gen_range(-350.0..350.0), random.gen_range(-80.0..80.0));
            act(&mut server, node, point, &mut random);
        }
        _ = [&mut server, &mut client].map(|it| it.update(7.0));
        let region = square(-300.0 + 21.0 * step as f32, 0.0, 40.0);
        sync(&mut server, &mut client, Some(region));
        if step % 10 == 9 {
            assert_alike(&look_in(&mut client, region), &look_in(&mut server, region));
            client
                .grass_mut()
                .forget_state(StateScope::Rect(square(region.min.x - 300.0, 0.0, 200.0)))
                .unwrap();
        }
    }
}

#[test]
fn a_client_that_loads_a_tile_later_finds_what_happened_there() {
    let (mut server, mut client, node) = pair();
    client.graph().remove_node(node);
    client.settle();
    play(&mut server, node);
    let seen = look(&mut server);
    server.graph().remove_node(node);
    server.settle();
    sync(&mut server, &mut client, None);
    let field = field_from(&client, LEVEL);
    props::scripted(client.graph(), "Homestead", on(0.0, 0.0), field);
    assert_alike(&look(&mut client), &seen);

    let taken = server.grass_mut().take_state(StateScope::Rect(square(0.0, 0.0, 40.0))).unwrap();
    sync(&mut server, &mut client, None);
    assert_alike(&look(&mut client), &look(&mut homestead().0));
    server.grass_mut().apply_state(&taken);
    sync(&mut server, &mut client, None);
    assert_alike(&look(&mut client), &seen);
}

/// Does something at random.
fn act(
    studio: &mut Studio,
    node: Handle<Node>,
    point: fyrox::core::algebra::Vector3<f32>,
    random: &mut Pcg32,
) {
    let (near, grass) = (studio.grass().plants_near(point, 9.0).unwrap(), studio.grass_mut());
    let (plant, crop) = (
        near.first().map(|it| it.id),
        grass.crops_near(point, 9.0).unwrap().first().map(|it| it.id),
    );
    match random.gen_range(0..9) {
        0 | 1 => _ = grass.cut(Cut::arc(point, 3.0, on(random.gen(), -0.5), 140.0)).unwrap(),
        2 => plant.into_iter().for_each(|it| _ = grass.remove_plant(node, it).unwrap()),
        3 => plant
            .into_iter()
            .for_each(|it| grass.set_plant_value(node, it, "health", Some(random.gen())).unwrap()),
        4 => _ = grass.sow(node, id("Wheat"), &Sowing::circle(point, 2.5)).unwrap(),
        5 => {
            _ = grass
                .sow(
                    node,
                    id(["Cabbage", "Hazel", "Oak"].choose(random).unwrap()),
                    &Sowing::point(point),
                )
                .unwrap()
        }
        6 => crop
            .into_iter()
            .for_each(|it| grass.set_crop_rate(node, it, random.gen_range(0.0..9.0)).unwrap()),
        _ => {
            let tool =
                *[BrushTool::Erase, BrushTool::Paint, BrushTool::Height].choose(random).unwrap();
            stroke(studio.field(node), hard(tool, 3.0), &[[point.x, point.z]]);
        }
    }
}

/// A socket on the loopback interface whose datagrams are lost, repeated and late.
struct BadLink {
    socket: UdpSocket,
    late: Vec<(u32, Vec<u8>, SocketAddr)>,
}

impl BadLink {
    fn new() -> Self {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.set_read_timeout(Some(Duration::from_secs(10))).unwrap();
        Self { socket, late: Vec::new() }
    }

    fn send(&mut self, value: &impl Serialize, to: &Self, random: &mut Pcg32) {
        for _ in 0..*[0, 1, 1, 2].choose(random).unwrap() {
            self.late.push((
                random.gen_range(0..8),
                bincode::serialize(value).unwrap(),
                to.socket.local_addr().unwrap(),
            ));
        }
    }

    /// One step passes on the way to another.
    fn deliver<T: DeserializeOwned>(&mut self, to: &Self) -> Vec<T> {
        let (mut buffer, mut arrived, address) =
            (vec![0; 65_536], Vec::new(), to.socket.local_addr().unwrap());
        self.late.retain_mut(|(steps, bytes, target)| {
            let is_due = *target == address && *steps == 0;
            *steps -= u32::from(*target == address && !is_due);
            if is_due {
                self.socket.send_to(bytes, address).unwrap();
                let length = to.socket.recv(&mut buffer).unwrap();
                arrived.push(bincode::deserialize(&buffer[..length]).unwrap());
            }
            !is_due
        });
        arrived
    }
}

#[derive(Serialize, Deserialize)]
struct Request {
    cursor: ChangeCursor,
    reaps: Option<Cut>,
}

#[test]
fn two_clients_end_up_as_the_server_over_a_bad_connection_and_one_spot_pays_once() {
    let ((mut server, node), mut random, mut link) =
        (homestead(), Pcg32::seed_from_u64(5), BadLink::new());
    let mut clients = [(); 2].map(|()| (homestead().0, BadLink::new()));
    let (plot, spot, mut paid) =
        (Sowing::circle(on(33.0, 33.0), 2.0), Cut::circle(on(33.0, 33.0), 3.0), Vec::new());
    server.grass_mut().sow(node, id("Wheat"), &plot).unwrap();
    server.grass_mut().advance(100.0).unwrap();
    let (ripe, mut outcomes) = (
        count_near(
            &Vec::from_iter(server.blades(node).into_iter().filter(|it| it.species == id("Wheat"))),
            [33.0; 2],
            3.0,
        ),
        Vec::new(),
    );
    let point =
        |random: &mut Pcg32| on(random.gen_range(-15.0..15.0), random.gen_range(-15.0..15.0));
    for step in 0..400 {
        let is_playing = step < 300;
        if is_playing {
            act(&mut server, node, point(&mut random), &mut random);
        }
        if is_playing && step % 70 == 69 {
            server.grass_mut().advance(200.0).unwrap();
        }
        server.update(0.125);
        for (client, own) in &mut clients {
            let reaps = (20..30).contains(&step).then_some(spot);
            reaps.into_iter().for_each(|it| _ = client.grass_mut().cut(it));
            if is_playing && step % 5 == 0 {
                act(client, node, point(&mut random), &mut random);
            }
            client.update(0.125);
            own.send(&Request { cursor: client.grass().cursor(), reaps }, &link, &mut random);
            for Request { cursor, reaps } in own.deliver(&link) {
                let fallen =
                    reaps.into_iter().flat_map(|it| server.grass_mut().harvest(it).unwrap());
                paid.extend(fallen.filter(|it| it.name == "Wheat").map(|it| it.ripe as usize));
                let sum = server.grass_mut().checksum(None).unwrap();
                link.send(&(changes(&mut server, cursor, None), sum), own, &mut random);
            }
            for (message, sum) in link.deliver::<(GrassChanges, u32)>(own) {
                outcomes.push(client.grass_mut().apply_changes(&message));
                if outcomes.last() == Some(&ChangeOutcome::Applied) {
                    assert_eq!(client.grass_mut().checksum(None), Ok(sum), "{step}");
                }
            }
        }
    }
    assert!(paid == [ripe] && outcomes.contains(&ChangeOutcome::Outdated), "{paid:?}");
    server.grass_mut().advance(1.0).unwrap();
    for (client, _) in &mut clients {
        sync(&mut server, client, None);
        assert_alike(&look(client), &look(&mut server));
    }
}
