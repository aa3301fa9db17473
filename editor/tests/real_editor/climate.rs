//! The sliders for the year and the weather.

use crate::driver::*;
use fyrox::{
    core::algebra::Vector2,
    graph::SceneGraph,
    gui::{message::OsEvent, scroll_bar::ScrollBar},
};
use fyrox_grass::{GrassClimate, GrassScene};
use grass_lab::{props, testing::*};

#[test]
fn a_drag_of_the_year_shows_at_once_and_is_one_step() {
    let build = |graph: &mut _| {
        props::scripted(graph, "Meadow", at(0.0, 0.0, 0.0), field(10.0, 40_000));
        props::scripted(graph, "Climate", at(0.0, 0.0, 0.0), GrassClimate::default());
    };
    in_editor(build, |artist| {
        let year = || artist.graph(|it| GrassScene::find(it).unwrap().year().unwrap());
        artist.select("Climate");
        let (slider, thumb) = (
            artist.bounds_of("Grass Year Slider"),
            artist.ui(|ui| {
                let slider = ui.find_by_name_from_root("Grass Year Slider").unwrap().1;
                ui[*slider.cast::<ScrollBar>().unwrap().indicator].screen_bounds().center()
            }),
        );
        artist.event(OsEvent::CursorMoved { position: thumb + Vector2::new(0.7, 2.3) });
        artist.press();
        for share in [0.1, 0.2] {
            artist.event(OsEvent::CursorMoved {
                position: thumb + Vector2::x() * share * slider.w(),
            });
        }
        assert!(year() > 0.65);
        artist.release();
        assert_eq!(artist.last_step(), "Set Climate");
        artist.undo();
        assert_eq!(year(), 0.5);
    });
}
