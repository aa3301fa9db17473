//! What a server sends a client, and how far that client has got.

use super::{
    envelope::{sealed, Kind},
    region::Cells,
    stored::{check, FieldState},
};
use crate::error::GrassError;
use fyrox_grass_core::layers::time_of;
use serde::{Deserialize, Serialize};

/// How much of a server's world a client has. The default is none, for which the server gives a snapshot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChangeCursor {
    /// Tells the server's journal from earlier ones. It is never all zeros.
    pub(super) journal: [u8; 3],
    /// How many changes that had had.
    pub(super) revision: u64,
    pub(super) tick: i64,
    pub(super) cells: Cells,
}

/// Where a delta starts.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Start {
    /// Before its end.
    pub revisions: u64,
    /// `None` if they are those of its end.
    pub cells: Option<Cells>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Content {
    pub end: ChangeCursor,
    /// `None` for a snapshot.
    pub start: Option<Start>,
    pub fields: Vec<FieldState>,
}

impl Content {
    fn check(&self) -> Result<(), &'static str> {
        check(&self.fields, self.end.tick)
    }
}

/// What has changed on a server since a cursor, or a snapshot, from
/// [`GrassScene::changes_since`](crate::GrassScene::changes_since).
#[derive(Clone, PartialEq)]
pub struct GrassChanges {
    pub(super) content: Content,
}

sealed!(GrassChanges, Kind::Changes);

impl GrassChanges {
    pub(super) fn new(content: Content) -> Result<Self, GrassError> {
        Self { content }.checked()
    }

    /// The cursor that a client has once it has applied this.
    pub fn cursor(&self) -> ChangeCursor {
        self.content.end
    }

    /// The server's [time](crate::GrassScene::time), in seconds.
    pub fn time(&self) -> f64 {
        time_of(self.content.end.tick)
    }

    /// Whether it holds all of its region, and so needs nothing before it.
    pub fn is_snapshot(&self) -> bool {
        self.content.start.is_none()
    }

    /// Whether it tells only the time. It need not be sent, if its cursor is not used either.
    pub fn is_empty(&self) -> bool {
        self.content.fields.is_empty() && self.content.start.is_some_and(|it| it.cells.is_none())
    }
}

/// What [`GrassScene::apply_changes`](crate::GrassScene::apply_changes) has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub enum ChangeOutcome {
    /// The scene has the changes now.
    Applied,
    /// It had them, or later ones, already.
    Outdated,
    /// It lacks changes that come before these, and is as it was. Ask the server again, with the scene's
    /// [`cursor`](crate::GrassScene::cursor).
    Gap,
}
