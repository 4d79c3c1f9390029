//! The compiler notices a change to a file of the page, but not a new one.

fn main() {
    println!("cargo::rerun-if-changed=src/cli/web/assets");
}
