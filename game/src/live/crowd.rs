//! Follows the scene's actors.

use crate::{
    motion::{Falloff, Push},
    notices::Notices,
    render, GrassActor,
};
use fyrox::{
    core::pool::Handle, fxhash::FxHashMap, resource::texture::TextureResource, scene::node::Node,
};

/// Rows in the table of falloff curves. Actors with yet other curves use the first.
const MAX_FALLOFFS: usize = 1024;

struct Tracked {
    /// As the script had it, to notice edits.
    given: GrassActor,
    used: GrassActor,
    falloff: usize,
    notices: Notices,
    is_present: bool,
}

#[derive(Default)]
pub(super) struct Crowd {
    /// By node, and place among the node's actors.
    tracked: FxHashMap<(Handle<Node>, usize), Tracked>,
    falloffs: Vec<Falloff>,
    pub falloff_texture: Option<TextureResource>,
    pub pushes: Vec<Push>,
}

impl Crowd {
    pub fn begin_frame(&mut self) {
        self.pushes.clear();
        self.tracked.retain(|_, tracked| std::mem::take(&mut tracked.is_present));
        // Editing a curve leaves its earlier forms behind.
        if self.falloffs.len() > self.tracked.len() + 16 {
            self.falloffs.clear();
            for tracked in self.tracked.values_mut() {
                tracked.falloff =
                    row_of(&tracked.used, &mut self.falloffs, &mut self.falloff_texture);
            }
        }
    }

    pub fn add(&mut self, node: &Node, index: usize, actor: &GrassActor) {
        let tracked = self.tracked.entry((node.handle(), index)).or_insert_with(|| Tracked {
            given: actor.clone(),
            used: actor.clone(),
            falloff: usize::MAX,
            notices: Notices::default(),
            is_present: true,
        });
        if tracked.falloff == usize::MAX || tracked.given != *actor {
            let mut problems = Vec::new();
            (tracked.given, tracked.used) = (actor.clone(), actor.corrected(&mut problems));
            tracked.falloff = row_of(&tracked.used, &mut self.falloffs, &mut self.falloff_texture);
            tracked.notices.publish("Grass actor", node.name(), problems);
        }
        tracked.is_present = true;

        let actor = &tracked.used;
        let centre = actor.centre(&node.global_transform());
        if centre.sum().is_finite() {
            self.pushes.push(Push {
                centre,
                radius: *actor.radius,
                strength: *actor.push_strength,
                edge_noise: *actor.edge_noise,
                is_horizontal: *actor.horizontal_only,
                falloff: tracked.falloff,
            });
        }
    }

    pub fn end_frame(&mut self) {
        if self.falloff_texture.is_none() {
            self.falloff_texture = render::falloff_texture(&self.falloffs);
        }
    }
}

/// Finds or adds the actor's curve. Adding one drops the texture, to be made again.
fn row_of(
    actor: &GrassActor,
    falloffs: &mut Vec<Falloff>,
    texture: &mut Option<TextureResource>,
) -> usize {
    let falloff = Falloff::bake(&actor.falloff);
    falloffs.iter().position(|known| *known == falloff).unwrap_or_else(|| {
        if falloffs.len() == MAX_FALLOFFS {
            return 0;
        }
        falloffs.push(falloff);
        *texture = None;
        falloffs.len() - 1
    })
}
