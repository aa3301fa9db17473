//! Tries a user's shader on the driver. The engine would compile a broken one for every draw.

use fyrox::{
    graphics::server::{GraphicsServer, SharedGraphicsServer},
    material::shader::Shader,
    renderer::cache::shader::RenderPassContainer,
};
use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
};

thread_local! {
    /// A graphics context belongs to its thread, and a node must be free to leave it.
    static SERVER: RefCell<Option<Weak<dyn GraphicsServer>>> = const { RefCell::new(None) };
    static CONTEXTS: Cell<u32> = const { Cell::new(0) };
}

pub(crate) fn compile_with(server: &SharedGraphicsServer) {
    let earlier = SERVER.replace(Some(Rc::downgrade(server)));
    if earlier.is_some_and(|it| !it.ptr_eq(&Rc::downgrade(server))) {
        CONTEXTS.set(CONTEXTS.get() + 1);
    }
}

/// Changes when a new graphics context takes the place of the last, as when a game is resumed.
pub(super) fn context_number() -> u32 {
    CONTEXTS.get()
}

/// `None` while no renderer is known.
pub(crate) fn try_to_compile(shader: &Shader) -> Option<Result<(), String>> {
    let server = SERVER.with_borrow(|server| server.as_ref()?.upgrade())?;
    Some(RenderPassContainer::new(&*server, shader).map(drop).map_err(|error| {
        let message = error.to_string();
        let words: Vec<_> = message.split_whitespace().take(60).collect();
        words.join(" ")
    }))
}
