//! The game's side of keeping a server's plants and its clients' alike.

use super::{node::GrassScene, runtime::Runtime};
use crate::{
    error::GrassError,
    state::{
        cells_of, checksum, Cells, ChangeCursor, ChangeOutcome, GrassChanges, GroundRect, Journal,
    },
};

impl Runtime {
    fn cells_of(&self, region: Option<GroundRect>) -> Result<Cells, GrassError> {
        region.map_or(Ok(None), |it| it.in_level(self.origin_shift).map(cells_of))
    }
}

impl GrassScene {
    /// On a server: what a client lacks that has got as far as `cursor`. With a `region`, which is widened to whole
    /// squares of 64 m, that is only what lies there. It may differ from call to call.
    ///
    /// A default cursor gets a snapshot, as does one from another run or over 65,536 changes ago. Fails on a client,
    /// and as [`state`](Self::state) does.
    pub fn changes_since(
        &mut self,
        cursor: ChangeCursor,
        region: Option<GroundRect>,
    ) -> Result<GrassChanges, GrassError> {
        let runtime = self.runtime_mut();
        if runtime.sharing.replica.is_some() {
            return Err(GrassError::new("This scene is a client, so it has no changes to give. To make it a server, apply its own state to it."));
        }
        let cells = runtime.cells_of(region)?;
        runtime.follow_changes();
        let (mut world, sharing) = runtime.world();
        sharing
            .journal
            .get_or_insert_with(|| Journal::new(&mut world))
            .changes_since(&mut world, cursor, cells)
    }

    /// Makes the scene as a server has said, and keeps its time near the server's. Changes may come late or twice.
    ///
    /// From the first snapshot on, the scene is a client. Whatever it does to its own plants shows at once, and after
    /// two seconds gives way to what the server has said.
    pub fn apply_changes(&mut self, changes: &GrassChanges) -> ChangeOutcome {
        let runtime = self.runtime_mut();
        let (mut world, sharing) = runtime.world();
        if sharing.replica.is_none() && !changes.is_snapshot() {
            return ChangeOutcome::Gap;
        }
        sharing.journal = None;
        let outcome = sharing.replica.get_or_insert_default().apply(&mut world, changes);
        runtime.take_up_state();
        outcome
    }

    /// On a client: how far it has got, for the server's [`changes_since`](Self::changes_since).
    pub fn cursor(&self) -> ChangeCursor {
        self.runtime().sharing.replica.as_ref().map(|it| it.cursor).unwrap_or_default()
    }

    /// A hash of all that is shared, which is the same on every platform. A client's is of what the server has said,
    /// so it equals the one that the server had when it gave the last changes. Fails for a region that is no rectangle.
    pub fn checksum(&mut self, region: Option<GroundRect>) -> Result<u32, GrassError> {
        let runtime = self.runtime_mut();
        let (cells, (mut world, sharing)) = (runtime.cells_of(region)?, runtime.world());
        Ok(match &mut sharing.replica {
            Some(replica) => checksum(&mut replica.confirmed, cells),
            None => checksum(&mut world, cells),
        })
    }
}
