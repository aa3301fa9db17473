//! Exports the demo from the command line, as the editor's Export window does.

use fyroxed_base::fyrox::engine::executor::Executor;

fn main() {
    let executor = Executor::new(None);
    fyrox_build_tools::export::cli_export(executor.resource_manager.clone());
}
