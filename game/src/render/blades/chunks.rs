//! The blades that have been made so far: only those that a camera has needed, for as long as
//! one does.

use super::{
    packing::{pack_plant, rank_code},
    state::BladeStates,
};
use crate::{
    ground::Ground,
    math::Area,
    render::cache::RenderClock,
    render::inputs::SpeciesInputs,
    render::textures::{BladeTexture, TexturePool},
    scatter::Cell,
    settings::MinMax,
};
use fyrox::{fxhash::FxHashMap, material::MaterialResource, resource::texture::TexturePixelKind};

/// A chunk is dropped once it has been unseen for both this long and this many frames.
/// Either alone would drop what is in view at a very low or a very high frame rate.
const KEEP_SECONDS: f64 = 2.0;
const KEEP_FRAMES: u64 = 16;

/// A chunk that had to wait rises out of the ground over this many frames.
const RISING_FRAMES: u64 = 10;

/// One cell of the quadtree that a camera has looked into. Only those drawn have blades.
#[derive(Default)]
pub(super) struct Chunk {
    /// Bounds on its roots; `None` where there is no ground.
    pub heights: Option<MinMax>,
    last_seen: RenderClock,
    /// By any pass, with those of shadows.
    pub last_drawn: RenderClock,
    /// The last frames in which a camera drew it, and one of its children.
    pub drawn_in: Option<u64>,
    pub child_drawn_in: Option<u64>,
    /// The last frame that wanted it, and had no time to make it.
    pub waited_in: Option<u64>,
    is_stale: bool,
    /// How many of the cell's lowest-ranked points have been considered.
    scanned: u64,
    /// Of each blade, in rising order.
    rank_codes: Vec<u16>,
    pub blades: Option<BladeTexture>,
    pub tints: Option<BladeTexture>,
    pub soils: Option<BladeTexture>,
    pub states: Option<BladeStates>,
    /// One for each piece of the plant.
    pub materials: Vec<MaterialResource>,
    /// The generation of its species' materials that these have, and whether they are plain.
    pub material_key: Option<(u64, bool)>,
}

impl Chunk {
    pub fn needs_growing(&self, points: u64) -> bool {
        self.scanned < points
    }

    /// Makes the blades among the cell's first `points`, which is at most `capacity`.
    pub fn grow(
        &mut self,
        cell: &Cell,
        points: u64,
        capacity: usize,
        inputs: &SpeciesInputs,
        pool: &mut TexturePool,
    ) {
        let capacity = cell.points_under(inputs.scatter.lattice.threshold).min(capacity as u64);
        // A chunk that has grown once is being approached, and would be uploaded every frame.
        let points = if self.scanned == 0 { points } else { (points + points / 4).min(capacity) };
        let first = self.rank_codes.len();
        let most = (points - self.scanned) as usize;
        let mut texels = Vec::with_capacity(most);
        let [mut tints, mut soils] = [(); 2].map(|()| Vec::with_capacity(most));
        self.rank_codes.reserve_exact(most);
        inputs.scatter.grow(&inputs.maps, cell, self.scanned..points, &mut |blade| {
            let (texel, rank_code) = pack_plant(&blade, cell, inputs.scatter);
            texels.push(texel);
            tints.push(blade.tint);
            soils.push(blade.soil);
            self.rank_codes.push(rank_code);
        });
        self.scanned = points;

        let mut is_replaced =
            pool.append(&mut self.blades, TexturePixelKind::RGBA32F, first, &texels);
        for (texture, colors) in [(&mut self.tints, tints), (&mut self.soils, soils)] {
            if texture.is_some() || colors.iter().any(|color| color[3] > 0) {
                is_replaced |= pool.append(texture, TexturePixelKind::RGBA8, first, &colors);
            }
        }
        if is_replaced {
            self.material_key = None;
        }
    }

    /// The share of their height that its blades have.
    pub fn risen(&self, now: RenderClock) -> f32 {
        let frames = self.waited_in.map_or(RISING_FRAMES, |waited| now.frames - waited);
        (frames as f32 / RISING_FRAMES as f32).min(1.0)
    }

    /// How many blades have been made.
    pub fn len(&self) -> usize {
        self.rank_codes.len()
    }

    /// How many blades show at this share of the field, in octaves.
    pub fn blades_at(&self, share: f32) -> usize {
        let hidden_from = rank_code(share);
        self.rank_codes.partition_point(|code| *code < hidden_from)
    }

    fn empty(&mut self, pool: &mut TexturePool) {
        (self.scanned, self.rank_codes, self.materials, self.material_key) = Default::default();
        self.blades
            .take()
            .into_iter()
            .chain(self.tints.take())
            .chain(self.soils.take())
            .chain(self.states.take().map(|states| states.texture))
            .for_each(|texture| pool.put_back(texture));
    }
}

#[derive(Default)]
pub(super) struct Chunks {
    by_cell: FxHashMap<Cell, Chunk>,
}

impl Chunks {
    pub fn visit(&mut self, cell: Cell, ground: &Ground, now: RenderClock) -> &mut Chunk {
        let chunk = self
            .by_cell
            .entry(cell)
            .or_insert_with(|| Chunk { is_stale: true, ..Default::default() });
        if std::mem::take(&mut chunk.is_stale) {
            chunk.heights = ground.heights_in(cell.area());
        }
        chunk.last_seen = now;
        chunk
    }

    /// Whether a camera has just shown this ground, so that leaving it out would be a blink.
    pub fn was_shown(&self, cell: &Cell, parent: &Cell, now: RenderClock) -> bool {
        let own = self.by_cell.get(cell).and_then(|it| it.drawn_in.max(it.child_drawn_in));
        let last = own.max(self.by_cell.get(parent).and_then(|parent| parent.drawn_in));
        last.is_some_and(|frame| now.frames - frame <= KEEP_FRAMES)
    }

    /// Drops the blades in these areas, but remembers that they were shown.
    pub fn forget_in(&mut self, areas: &[Area], pool: &mut TexturePool) {
        for (cell, chunk) in self.by_cell.iter_mut().take_while(|_| !areas.is_empty()) {
            if areas.iter().any(|area| area.overlaps(&cell.area())) {
                chunk.empty(pool);
                chunk.is_stale = true;
            }
        }
    }

    pub fn forget_unseen(&mut self, now: RenderClock, pool: &mut TexturePool) {
        let is_old = |then: RenderClock| {
            now.seconds - then.seconds > KEEP_SECONDS && now.frames - then.frames > KEEP_FRAMES
        };
        self.by_cell.retain(|_, chunk| {
            // A cell that has been split is still looked into, but its own blades are not drawn.
            if is_old(chunk.last_drawn) && chunk.scanned > 0 {
                chunk.empty(pool);
            }
            !is_old(chunk.last_seen)
        });
    }

    /// On the CPU and the GPU together.
    pub fn bytes(&self) -> usize {
        let bytes = |chunk: &Chunk| {
            let states = chunk.states.iter().map(|states| &states.texture);
            let textures =
                chunk.blades.iter().chain(&chunk.tints).chain(&chunk.soils).chain(states);
            let textures: usize = textures.map(|texture| texture.bytes).sum();
            2 * textures + 2 * chunk.rank_codes.capacity() + size_of::<(Cell, Chunk)>()
        };
        self.by_cell.values().map(bytes).sum()
    }
}
