//! Finds the WebAssembly module, which a plain build of the program lacks.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, bail};
use dobutsu_solver::site::MODULE_STAMP;

use crate::cli::common::exit::BadInput;
use crate::cli::web::assets;

/// Its place in a site, and among the page's files in the source.
pub const PATH: &str = "site/dobutsu.wasm";

const CURE: &str = "in the source of this release, run `rustup target add wasm32-unknown-unknown \
                    && scripts/build_web_module.sh`, and give the file that it names to --module";

/// Far more than the module takes.
const LARGEST: u64 = 32 << 20;

/// The file that is named, or else the module built in, or one built since in the same source.
pub fn find(named: Option<&Path>) -> Result<Vec<u8>> {
    if let Some(path) = named {
        let name = path.display();
        return match read(path) {
            Ok(module) if fits(&module) => Ok(module),
            Ok(_) => bail!(BadInput(format!("{name} is not this release's module; {CURE}"))),
            Err(cause) => bail!(BadInput(format!("cannot read {name}: {cause}"))),
        };
    }
    let built_in = assets::of_a_site().find(|(path, _)| path == PATH).map(|(_, bytes)| bytes);
    let in_source = read(&Path::new(assets::SOURCE).join(PATH)).ok();
    let found = built_in.into_iter().chain(in_source).find(|module| fits(module));
    Ok(found.ok_or(BadInput(format!("the site's WebAssembly module is not built; {CURE}")))?)
}

fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(LARGEST).read_to_end(&mut bytes).map(|_| bytes)
}

fn fits(module: &[u8]) -> bool {
    let stamp = MODULE_STAMP.as_bytes();
    module.starts_with(b"\0asm") && module.windows(stamp.len()).any(|text| text == stamp)
}
