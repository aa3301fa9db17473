//! What the scripts do when a game runs them: they keep the scene's grass node alive.

use super::GrassPlugin;
use crate::{
    scene::GrassScene,
    scripts::{
        Foliage2d, GrassActor, GrassArea, GrassAtmosphere, GrassClimate, GrassField, GrassIvy,
        GrassWind, GroundRipple, Squishable,
    },
};
use fyrox::{
    plugin::error::GameResult,
    script::{ScriptContext, ScriptTrait},
};

impl ScriptTrait for GrassField {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        self.settle_on(&mut ctx.scene.graph, ctx.handle);
        self.has_had_ground |= self.has_surfaces();
        GrassScene::identify(self, ctx);
        GrassScene::notice_script(ctx);
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        self.has_had_ground = self.has_had_ground || self.has_surfaces();
        GrassScene::run_in_game(ctx);
        GrassPlugin::add_render_passes(ctx.graphics_context);
        Ok(())
    }
}

impl ScriptTrait for Squishable {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        GrassScene::notice_script(ctx);
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        GrassScene::run_in_game(ctx);
        Ok(())
    }
}

impl ScriptTrait for GrassIvy {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        GrassScene::notice_script(ctx);
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        GrassScene::run_in_game(ctx);
        Ok(())
    }
}

impl ScriptTrait for Foliage2d {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        GrassScene::notice_script(ctx);
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        GrassScene::run_in_game(ctx);
        Ok(())
    }
}

impl ScriptTrait for GroundRipple {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        GrassScene::notice_script(ctx);
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        GrassScene::run_in_game(ctx);
        GrassPlugin::add_render_passes(ctx.graphics_context);
        Ok(())
    }
}

impl ScriptTrait for GrassAtmosphere {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        GrassScene::notice_script(ctx);
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        GrassScene::run_in_game(ctx);
        GrassPlugin::add_render_passes(ctx.graphics_context);
        Ok(())
    }
}

impl ScriptTrait for GrassClimate {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        GrassScene::notice_script(ctx);
        Ok(())
    }
}

impl ScriptTrait for GrassActor {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        GrassScene::notice_script(ctx);
        Ok(())
    }
}

impl ScriptTrait for GrassWind {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        GrassScene::notice_script(ctx);
        Ok(())
    }
}

impl ScriptTrait for GrassArea {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        GrassScene::notice_script(ctx);
        Ok(())
    }
}
