//! Places the overlay and the menu, so that they never overlap.

use crate::{menu::Menu, overlay::Overlay, prelude::*};
use fyrox::core::algebra::Matrix3;
use fyrox_ui::{widget::WidgetMessage, UserInterface};

const MARGIN: f32 = 12.0;
/// A narrower window cannot hold both panels side by side, so the menu folds into its button.
const WIDE: f32 = 900.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Layout {
    /// The window's, in logical pixels.
    pub width: f32,
    /// Physical pixels to a logical one.
    pub scale: f32,
    pub is_unfolded: bool,
}

impl Layout {
    pub fn is_narrow(&self) -> bool {
        self.width < WIDE
    }

    pub fn apply(&self, ui: &UserInterface, overlay: &mut Overlay, menu: &Menu) {
        ui.send(ui.root(), WidgetMessage::RenderTransform(Matrix3::new_scaling(self.scale)));
        let shows_rows = self.is_unfolded || !self.is_narrow();
        let menu_width = menu.show(ui, self.is_narrow(), shows_rows);
        let left = self.width - MARGIN - menu_width;
        ui.send(menu.panel, WidgetMessage::DesiredPosition(Vector2::new(left, MARGIN)));
        ui.send(overlay.panel, WidgetMessage::DesiredPosition(Vector2::repeat(MARGIN)));
        ui.send(overlay.panel, WidgetMessage::Visibility(!(self.is_narrow() && shows_rows)));
        overlay.fit(ui, left - 2.0 * MARGIN, self.is_narrow());
    }
}
